/* srunner_run() and its kin, where Tine takes over from a suite's main. */
#include "plugins/check/logs.h"
#include "plugins/check/series.h"
#include "runtime/support/text.h"

#include <stdlib.h>

/* Linking Check's archive for its assertions alone defines srunner_create(), but no runner. */
TINE_ADAPTER("Check", "srunner_run*", "_tcase_add_test srunner_create *_ttest",
             "_mark_point _ck_assert_failed",
             "_mark_point _ck_assert_failed _tcase_add_test check_* srunner_* suite_* tcase_* tr_*",
             "Running suite(s):|CK_FORK");

/* Each is NULL to let everything through. */
struct filter {
    const char *suite;
    const char *tcase;
    const char *included_tags;
    const char *excluded_tags;
};

static bool keeps_suite(const struct filter *filter, Suite *suite) {
    return (!filter->suite || text_equal(filter->suite, suite->name)) &&
           (!filter->tcase || suite_tcase(suite, filter->tcase));
}

static bool keeps_tcase(const struct filter *filter, const TCase *tcase) {
    return (!filter->tcase || text_equal(filter->tcase, tcase->name)) &&
           (!filter->included_tags || model_tags_meet(filter->included_tags, tcase->tags)) &&
           !(filter->excluded_tags && model_tags_meet(filter->excluded_tags, tcase->tags));
}

static void add_suite(struct check_series *series, size_t index, const struct filter *filter) {
    const Suite *suite = series->runner->suites.items[index];
    for (size_t i = 0; i < suite->tcases.count; i++) {
        const TCase *tcase = suite->tcases.items[i];
        if (!keeps_tcase(filter, tcase)) {
            continue;
        }
        if (series->owner || (tcase->unchecked.count > 0 && series->cases.count > 0)) {
            series_run(series);
        }
        series_add(series, index, tcase);
    }
}

static const char *or_variable(const char *given, const char *variable) {
    return given ? given : getenv(variable);
}

void srunner_run_tagged(SRunner *runner, const char *suite, const char *tcase,
                        const char *included_tags, const char *excluded_tags,
                        enum print_output mode) {
    if (!runner) {
        return;
    }
    enum fork_status forking = srunner_fork_status(runner);
    if (mode >= CK_LAST || (forking != CK_FORK && forking != CK_NOFORK)) {
        model_refuse("a runner has no print mode %d or no fork status %d", (int)mode, (int)forking);
    }
    const struct filter filter = {
        or_variable(suite, "CK_RUN_SUITE"),
        or_variable(tcase, "CK_RUN_CASE"),
        or_variable(included_tags, "CK_INCLUDE_TAGS"),
        or_variable(excluded_tags, "CK_EXCLUDE_TAGS"),
    };
    struct logs logs;
    logs_open(&logs, runner, mode);
    struct check_series series = {.runner = runner, .is_in_process = forking == CK_NOFORK};
    for (size_t i = 0; i < runner->suites.count; i++) {
        if (keeps_suite(&filter, runner->suites.items[i])) {
            logs_add_suite(&logs, i);
            add_suite(&series, i, &filter);
        }
    }
    series_run(&series);
    logs_close(&logs);
}

void srunner_run(SRunner *runner, const char *suite, const char *tcase, enum print_output mode) {
    srunner_run_tagged(runner, suite, tcase, NULL, NULL, mode);
}

void srunner_run_all(SRunner *runner, enum print_output mode) {
    srunner_run_tagged(runner, NULL, NULL, NULL, NULL, mode);
}

/* Some projects have a small framework of their own that borrows Check's other names. */
void tine_adapter_before_listing(void) {
    tine_adapter_require_call("_tcase_add_test");
}
