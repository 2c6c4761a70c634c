/* Tells a `main` that runs tests of its own from one that is part of the code under test. */
#ifndef HARNESS_COLLECT_DRIVERS_H
#define HARNESS_COLLECT_DRIVERS_H

#include "harness/collect/reading.h"

/* Whether the file's tests are driven by its `main` or by another framework, so that its plain
 * test_* functions are no tests of Tine's. Such a file is refused, since calling them would lose
 * their set-up, their verdicts and the tests that only `main` knows. Follows programs_read(). */
bool driver_takes_over(struct reading *reading);

#endif
