/* What one run of a runner prints and writes, in Check's formats. */
#ifndef PLUGINS_CHECK_LOGS_H
#define PLUGINS_CHECK_LOGS_H

#include "plugins/check/model.h"

#include <stdio.h>
#include <time.h>

struct logs {
    struct arena arena;
    SRunner *runner;
    enum print_output mode;
    const char *paths[LOG_KIND_COUNT];
    FILE *files[LOG_KIND_COUNT];
    time_t date;
    int64_t began;
    size_t first_result;     /* a runner keeps those of its earlier runs */
    LIST(size_t) suites_run; /* indices in the runner */
};

/* Whether the runner writes its results to a file. */
bool logs_are_wanted(SRunner *runner);

/* Makes the files, so that none is left over from an earlier run. In a listing there are none. */
void logs_open(struct logs *logs, SRunner *runner, enum print_output mode);

void logs_add_suite(struct logs *logs, size_t suite);

/* Prints and writes it all. */
void logs_close(struct logs *logs);

#endif
