/* Arranges resources into the tree of stages.
 *
 * Each setup becomes a path: its resources, in the order to build them. Paths that begin alike
 * share those stages. Nothing is on a path that its cases do not use, but for the suite's providers
 * and what is marked `once`. */
#ifndef HARNESS_PLAN_TREE_H
#define HARNESS_PLAN_TREE_H

#include "harness/plan/planner.h"

/* Once every setup is made: gives each its stage. */
void tree_make(struct planner *planner);

#endif
