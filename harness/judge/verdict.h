/* From findings to an outcome. */
#ifndef HARNESS_JUDGE_VERDICT_H
#define HARNESS_JUDGE_VERDICT_H

#include "harness/judge/details.h"
#include "harness/plan/traits.h"

/* Also sets `details->reason`. */
enum tine_outcome verdict_of(struct details *details, const struct traits *traits);

/* Readies the findings for the reports: notes are only for failures, and so are table rows. */
void verdict_dress(struct details *details, const struct test_case *test,
                   enum tine_outcome outcome);

#endif
