/* Puts the jobs in groups, and the groups in the order to start them.
 *
 * That is the order of the reports, with two exceptions. All that is under one build of a fixture
 * runs together if it has other builds, which then follow in turn; and long cases start early. */
#ifndef HARNESS_PLAN_GROUPS_H
#define HARNESS_PLAN_GROUPS_H

#include "harness/plan/planner.h"

/* Fills in the plan's groups, and links the builds of each fixture. `seconds` is a selection's. */
void groups_make(struct plan *plan, struct planner *planner, const double *seconds);

#endif
