/* Isolation without a fork: after a case, its memory, its registers and what its system calls did
 * to the process are put back. docs/rewinding.md has the argument. */
#ifndef RUNTIME_PLATFORM_REWIND_H
#define RUNTIME_PLATFORM_REWIND_H

#include <stdbool.h>
#include <stdint.h>

typedef void rewind_case(const void *context, uint32_t number);
typedef bool rewind_next(const void *context, uint32_t finished_number);

/* In a new child: calls `run` with numbers from 0, each time from the same state of the process,
 * for as long as that state can be restored and `next` returns true. Where rewinding is not
 * available, that is one call. The process is then to end.
 *
 * `next` finds private memory as the case left it, and what it writes there is put back too. It
 * may make system calls that leave no trace, and that write to no private memory. */
void rewind_repeat(rewind_case *run, rewind_next *next, const void *context);

/* Whether all that the running case has done can be put back. If so, it has made no child. */
bool rewind_is_armed(void);

/* Whether the running case has written to stdout or stderr while armed. */
bool rewind_has_printed(void);

/* Calls a function of the runtime whose system calls change nothing, and so need not count. */
void rewind_overlook(void (*function)(void *), void *argument);

/* Why this process can take no further case, in a few words; NULL if it can. */
const char *rewind_obstacle(void);

#endif
