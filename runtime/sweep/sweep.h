/* One run of a sweep: counts the body's calls, fails the one that the driver names, and says what
 * may be charged to the run afterwards. runtime/protocol/sweep.h has the words. */
#ifndef RUNTIME_SWEEP_SWEEP_H
#define RUNTIME_SWEEP_SWEEP_H

#include "runtime/protocol/sweep.h"

#include <stdbool.h>

/* In the order of an attempt. All do nothing unless its order is part of a sweep. */
void sweep_begin(void); /* before its function fixtures */
void sweep_begin_body(void);
void sweep_end_body(void);
void sweep_conclude(void); /* after its teardown */

/* In the handler of a crash, which is also how assert() stops a test. If the run can be searched
 * for leaks, this does so and goes on to `end`, which must end the process. Otherwise it returns.
 */
void sweep_conclude_crash(void (*end)(void));

struct event {
    uint32_t number; /* 0 outside a sweep's body */
    uint32_t call;   /* 0 unless it may be failed */
    uint32_t path;
    uint16_t error; /* an errno, if it is to fail */
    uint8_t function;
    bool is_recorded;
};

/* For the wrappers. `io_error` is what the function fails with as I/O. */
struct event sweep_count(enum swept_function function, int io_error, uintptr_t caller);
void sweep_note_failure(const struct event *event);
void sweep_record(const struct event *event, intptr_t taken, intptr_t given);

#endif
