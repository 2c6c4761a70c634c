/* The descriptors that a case's body has opened, with where. */
#ifndef RUNTIME_CHECKERS_OPENINGS_H
#define RUNTIME_CHECKERS_OPENINGS_H

#include <stdbool.h>

/* With the caller's backtrace. `function` must last. A negative descriptor is no opening. */
void openings_note(int descriptor, const char *function);

/* Whether it is open, and someone other than the body has to close it. */
bool openings_is_others(int descriptor);

/* After the teardown: returns whether any is still open, and forgets them all. If they are charged,
 * each fails the case. */
bool openings_conclude(bool is_charged);

#endif
