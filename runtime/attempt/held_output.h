/* Output that a wide fixture holds back in memory until its teardown, as a gzFile does. What a case
 * adds to that is in the case's copy, and is lost. Tine knows no such buffer, but it can rehearse
 * the teardown: if that would write something else after a case than before it, the case is
 * refused.
 */
#ifndef RUNTIME_ATTEMPT_HELD_OUTPUT_H
#define RUNTIME_ATTEMPT_HELD_OUTPUT_H

#include <stdbool.h>

/* In a stage that is ready, once its files are noted. Returns false if its teardown may write, and
 * cannot be rehearsed. */
bool held_output_note(void);

/* After the teardown of a case or a stage: fails it if it has added to what a stage above holds. */
void held_output_check(void);

#endif
