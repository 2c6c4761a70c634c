/* Tests and checks that were written but would not run. Each is a collection error. */
#ifndef HARNESS_COLLECT_OMISSIONS_H
#define HARNESS_COLLECT_OMISSIONS_H

#include "harness/collect/reading.h"

/* Follows the reading of all tests. */
void omissions_refuse(struct reading *reading);

/* The same for a program that runs as one case, and has no framework to fail its tests. */
void omissions_refuse_in_program(struct reading *reading);

/* In a framework's program, lost asserts count only where they were all that some test checked. */
void omissions_refuse_in_framework(struct reading *reading);

#endif
