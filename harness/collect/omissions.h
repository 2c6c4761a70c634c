/* Tests and checks that were written but would not run. Each is a collection error. */
#ifndef HARNESS_COLLECT_OMISSIONS_H
#define HARNESS_COLLECT_OMISSIONS_H

#include "harness/collect/reading.h"

/* Follows the reading of all tests. */
void omissions_refuse(struct reading *reading);

#endif
