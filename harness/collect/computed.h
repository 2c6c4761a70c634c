/* The plain tests that a program reaches by a name that it puts together: with `test_##name` in a
 * macro, or from a string for dlsym(). */
#ifndef HARNESS_COLLECT_COMPUTED_H
#define HARNESS_COLLECT_COMPUTED_H

#include "harness/collect/reading.h"

/* Its keys are those names, without their prefix. It lasts for the reading. */
struct map computed_names(struct reading *reading);

#endif
