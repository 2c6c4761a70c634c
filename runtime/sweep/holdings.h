/* A test that does not expect a call to fail may stop without freeing what it holds. A copy of its
 * frames and registers, where the leak checker finds it, keeps that from being called lost. */
#ifndef RUNTIME_SWEEP_HOLDINGS_H
#define RUNTIME_SWEEP_HOLDINGS_H

#include <stdbool.h>
#include <stddef.h>

/* The body's frames will lie below `top`. */
void holdings_begin(const void *top);

/* In the failing call: copies what lies beyond that many frames of users' code. */
void holdings_take(size_t library_depth);

/* After that: has the same frames copied again, with the library's result, at the moment when it
 * returns to them. The process cannot be rewound then. Returns 0, or -1 with errno set. */
int holdings_take_again_on_return(void);
bool holdings_saw_return(void);

/* Whether that result is known to be a block of memory. */
bool holdings_have_result(void);

/* After the body, which the library may have left without returning. */
void holdings_end(void);

/* In a handler of a signal or of exit(): wipes the frames that lie between it and the test's, where
 * dead pointers show through, and calls the function in their place. Returns only if it cannot find
 * them. */
void holdings_go_on_below_test(void (*function)(void));

#endif
