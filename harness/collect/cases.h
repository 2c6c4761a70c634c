/* Multiplies tests by their tables into cases with ids. */
#ifndef HARNESS_COLLECT_CASES_H
#define HARNESS_COLLECT_CASES_H

#include "harness/collect/model.h"

typedef LIST(const struct tine_case *) case_list;

/* Appends the test's cases. Its tables must be listed. */
void cases_expand(case_list *out, const struct test *test);

/* Why one of the recipe's tables has no rows, or NULL. Its tests have one case, which is skipped.
 */
const char *cases_skip_reason(const struct recipe *recipe);

/* Those of the test and of its fixtures, nearest first; a row may add more. */
marker_list cases_markers(const struct test *test);

#endif
