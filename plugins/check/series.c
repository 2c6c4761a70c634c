#include "plugins/check/series.h"

#include "plugins/check/inside.h"
#include "plugins/check/logs.h"
#include "plugins/check/nested.h"
#include "plugins/check/results.h"

enum {
    MOST_CASES = 5000000
};

static bool is_in_series;
static const char *running_name;

void series_add(struct check_series *series, size_t suite, const TCase *tcase) {
    if (tcase->unchecked.count > 0) {
        series->owner = tcase;
        series->owner_suite = suite;
    }
    for (size_t i = 0; i < tcase->tests.count; i++) {
        const struct added_test *added = &tcase->tests.items[i];
        if ((int64_t)added->end - added->start > MOST_CASES - (int64_t)series->cases.count) {
            tine_adapter_fail(added->test->file, added->test->line,
                              "this test takes the suite past 5000000 cases");
        }
        for (int iteration = added->start; iteration < added->end; iteration++) {
            LIST_ADD(&series->arena, &series->cases, {tcase, suite, i, iteration});
        }
    }
}

static const struct added_test *added_of(const struct check_case *test) {
    return &test->tcase->tests.items[test->index];
}

static void describe(void *context, size_t index, struct tine_description *out) {
    const struct check_series *series = context;
    const struct check_case *test = &series->cases.items[index];
    const struct added_test *added = added_of(test);
    *out = (struct tine_description){
        .groups = {series->runner->suites.items[test->suite]->name, test->tcase->name},
        .name = added->test->name,
        .has_row = added->start != 0 || added->end != 1,
        .row = test->iteration,
        .labels = test->tcase->tags,
        .place = {added->test->file, added->test->line},
        /* Check keeps no deadlines unless it forks. */
        .timeout = series->is_in_process ? -1 : test->tcase->timeout,
        .has_own_timeout = test->tcase->has_own_timeout,
    };
}

static void call_setups(const fixture_list *fixtures) {
    for (size_t i = 0; i < fixtures->count; i++) {
        if (fixtures->items[i].setup) {
            fixtures->items[i].setup();
        }
    }
}

static void call_teardowns(const fixture_list *fixtures) {
    for (size_t i = fixtures->count; i-- > 0;) {
        if (fixtures->items[i].teardown) {
            fixtures->items[i].teardown();
        }
    }
}

static void set_up_series(void *context) {
    const TCase *owner = ((const struct check_series *)context)->owner;
    size_t listed = owner->tests.count;
    call_setups(&owner->unchecked);
    if (owner->tests.count != listed) {
        tine_adapter_fail("", 0, "an unchecked fixture added tests, too late for them to be run");
    }
}

static void tear_down_series(void *context) {
    call_teardowns(&((const struct check_series *)context)->owner->unchecked);
}

static void set_up_case(void *test) {
    call_setups(&((const struct check_case *)test)->tcase->checked);
}

static void tear_down_case(void *test) {
    call_teardowns(&((const struct check_case *)test)->tcase->checked);
}

static void call_test(void *context) {
    const struct check_case *test = context;
    const struct added_test *added = added_of(test);
    (nested_mark ? nested_expect : tine_adapter_expect)(&added->ending);
    inside_mark(added->test->file, added->test->line);
    added->test->fn(test->iteration);
}

/* One of Tine's own assertions stops the outer case, and leaves a nested runner unfinished. */
static bool call(enum tine_phase phase, void (*function)(void *), struct check_case *test) {
    if (nested_mark) {
        return nested_call(phase, function, test);
    }
    bool has_returned =
        tine_adapter_call(phase, phase == TINE_BODY ? NULL : test->tcase->name, function, test);
    if (!has_returned) {
        nested_mark = NULL;
    }
    return has_returned;
}

/* A failed assertion ends a test of Check's with its process, so then there is no teardown. */
static void run_case(void *context, size_t index) {
    const struct check_series *series = context;
    struct check_case *test = &series->cases.items[index];
    running_name = added_of(test)->test->name;
    if (test->tcase->checked.count == 0) {
        call(TINE_BODY, call_test, test);
    } else if (call(TINE_SETUP, set_up_case, test) &&
               (call(TINE_BODY, call_test, test) || series->is_in_process)) {
        call(TINE_TEARDOWN, tear_down_case, test);
    }
    running_name = NULL;
}

static void take_fixture_failure(const struct check_series *series,
                                 const struct tine_account *account) {
    TestResult result = {
        .suite = series->owner_suite,
        .tcase = series->owner->name,
        .name = account->phase == TINE_TEARDOWN ? "unchecked_teardown" : "unchecked_setup",
        .place = {"", 0},
    };
    results_add(series->runner, result, account, 0);
}

static void take(void *context, size_t index, const struct tine_account *account) {
    const struct check_series *series = context;
    if (index == TINE_SERIES_ITSELF) {
        take_fixture_failure(series, account);
        return;
    }
    const struct check_case *test = &series->cases.items[index];
    const struct added_test *added = added_of(test);
    bool is_named_for_setup = series->is_in_process && account->phase == TINE_SETUP;
    TestResult result = {
        .suite = test->suite,
        .tcase = test->tcase->name,
        .name = is_named_for_setup ? "checked_setup" : added->test->name,
        .iteration = is_named_for_setup ? 0 : test->iteration,
        .place = {added->test->file, added->test->line},
    };
    results_add(series->runner, result, account, added->ending.signal);
}

const char *series_running_name(void) {
    return running_name;
}

void series_run(struct check_series *series) {
    bool is_nested = is_in_series;
    const char *outer_name = running_name;
    is_in_series = true;
    (is_nested ? nested_run : tine_series_run)(&(struct tine_series){
        .name = series->owner ? series->owner->name : "",
        .count = series->cases.count,
        .is_in_process = series->is_in_process,
        .is_divisible =
            !series->owner && !series->is_in_process && !logs_are_wanted(series->runner),
        .context = series,
        .describe = describe,
        .set_up = series->owner ? set_up_series : NULL,
        .tear_down = series->owner ? tear_down_series : NULL,
        .run = run_case,
        .take = take,
    });
    is_in_series = is_nested;
    running_name = outer_name;
    nested_mark = is_nested ? nested_mark : NULL;
    arena_dispose(&series->arena);
    *series =
        (struct check_series){.runner = series->runner, .is_in_process = series->is_in_process};
}
