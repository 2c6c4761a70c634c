/* What the cases of a program stand on. Above the suite's loading comes a stage that runs `main`,
 * and then one for each round, which borrows its process. Where all the cases ask to run in that
 * process, the first stage does nothing, and their one worker runs `main`. */
#ifndef HARNESS_PLAN_PROGRAMS_H
#define HARNESS_PLAN_PROGRAMS_H

#include "harness/plan/planner.h"

const struct resource *resource_for_main(struct planner *planner, const struct home *home);

/* Adds those resources to the setup of a round. */
void programs_add_resources(struct planner *planner, struct setup *setup,
                            const struct round *round);

/* A `main` cannot go back, so where cases were reordered, each program's rounds are put back in
 * order among the places that its cases have. */
void programs_restore_order(const struct tine_run *run);

#endif
