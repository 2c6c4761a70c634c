/* Tests that were written but would not run. Each is a collection error. */
#ifndef HARNESS_COLLECT_OMISSIONS_H
#define HARNESS_COLLECT_OMISSIONS_H

#include "harness/collect/outline.h"

void omissions_refuse(struct reading *reading, const source_list *sources);

#endif
