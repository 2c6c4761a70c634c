/* The tests that go to Tine as one series, and how each is run. */
#ifndef PLUGINS_CHECK_ROUND_H
#define PLUGINS_CHECK_ROUND_H

#include "plugins/check/model.h"

/* A test, or one iteration of a loop test. */
struct check_case {
    const TCase *tcase;
    size_t suite; /* its index in the runner */
    size_t index; /* its index in the test case */
    int iteration;
};

/* One test case that has unchecked fixtures, or any number in a row that have none. */
struct check_series {
    struct arena arena;
    SRunner *runner;
    bool is_in_process;
    const TCase *owner; /* of the unchecked fixtures, or NULL */
    size_t owner_suite;
    LIST(struct check_case) cases;
};

void series_add(struct check_series *series, size_t suite, const TCase *tcase);

/* Adds the results to the runner, and empties the series. */
void series_run(struct check_series *series);

/* The name of the test that this process is running, or NULL. */
const char *series_running_name(void);

#endif
