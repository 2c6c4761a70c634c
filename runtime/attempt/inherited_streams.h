/* Standard streams that a wide fixture has led elsewhere. They stay so in its cases, although each
 * keeper leads stdout and stderr to pipes of its own. */
#ifndef RUNTIME_ATTEMPT_INHERITED_STREAMS_H
#define RUNTIME_ATTEMPT_INHERITED_STREAMS_H

#include <stdbool.h>

/* In a stage, before its step and after it. */
void inherited_streams_expect(void);
void inherited_streams_note(void);

/* Whether this stream was led elsewhere in this stage or one above it. */
bool inherited_streams_include(int fd);

/* In a new worker. Returns 0, or -1 with errno set. */
int inherited_streams_take_up(void);

/* Before a stage's teardown, which may wait for the reader of a pipe to see its end. */
void inherited_streams_release(void);

#endif
