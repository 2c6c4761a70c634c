/* The order of the cases of programs. */
#ifndef HARNESS_PLAN_PROGRAMS_H
#define HARNESS_PLAN_PROGRAMS_H

#include "harness/collect/model.h"

/* A `main` cannot go back, so where cases were reordered, each program's series are put back in
 * order among the places that its cases have. */
void programs_restore_order(const struct tine_run *run);

#endif
