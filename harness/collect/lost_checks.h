/* Checks that were written but could not fail a test. Each is a collection error. */
#ifndef HARNESS_COLLECT_LOST_CHECKS_H
#define HARNESS_COLLECT_LOST_CHECKS_H

#include "harness/collect/outline.h"

void lost_checks_refuse(struct reading *reading, const source_list *sources);

/* The same for a program that runs as one case, and has no framework to fail its tests. */
void lost_checks_refuse_in_program(struct reading *reading);

/* In a framework's program, lost asserts count only where they were all that some test checked. */
void lost_checks_refuse_in_framework(struct reading *reading);

#endif
