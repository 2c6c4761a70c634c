/* Checks that only note a failure in a tally, which nothing turns into a verdict. The file may have
 * other ways to fail, so only its sources show them. Each function makes a collection error of the
 * first such check. */
#ifndef HARNESS_COLLECT_COUNTING_CHECKS_H
#define HARNESS_COLLECT_COUNTING_CHECKS_H

#include "harness/collect/outline.h"

/* For tests that Tine calls itself, and so without the driver that would read the tally. */
void counting_checks_refuse_in_tests(struct reading *reading, const source_list *sources);

/* For a `main` that is judged by its status, but at most prints the tally. */
void counting_checks_refuse_in_program(struct reading *reading, const source_list *sources);

#endif
