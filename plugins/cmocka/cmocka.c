/* cmocka runs a group in one call, and returns how many of its tests failed. To learn of each, the
 * adapter has it run them as groups of one, from inside a group that has the real fixtures. */
#include "runtime/support/arena.h"

#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <tine/adapter.h>

#define RUN_GROUP "_cmocka_run_group_tests"
#define PRINTED_FAILURE "^\\[  ERROR   \\] --- (.+)$"
#define PRINTED_ERROR "^Could not run test: (.+)$" /* of a test's own fixture */

TINE_ADAPTER("cmocka", RUN_GROUP " _run_group_tests _run_tests", "_assert_true _assert_int_equal",
             "",
             RUN_GROUP " _run_group_tests _run_tests _run_test _skip cmocka_set_test_filter "
                       "cmocka_set_skip_filter",
             "CMOCKA_MESSAGE_OUTPUT|[  PASSED  ]");

typedef int fixture(void **state);

/* struct CMUnitTest, which has been the same since cmocka 1.0. */
struct unit_test {
    const char *name;
    void (*body)(void **state);
    fixture *set_up;
    fixture *tear_down;
    void *state;
};

typedef int group_runner(const char *name, const struct unit_test *tests, size_t count,
                         fixture *set_up, fixture *tear_down);

TINE_API group_runner _cmocka_run_group_tests;
TINE_API void _skip(const char *file, int line);
TINE_API void cmocka_set_test_filter(const char *pattern);
TINE_API void cmocka_set_skip_filter(const char *pattern);

/* cmocka passes its callbacks no context. */
static struct group {
    const char *name;
    fixture *set_up;
    fixture *tear_down;
    struct arena arena;
    LIST(const struct unit_test *) tests;
    group_runner *run; /* cmocka's own, while the group is at work */
    void *state;
    bool is_set_up;
    bool is_tearing_down;
    int failures;
} group;

static struct progress {
    const struct unit_test *test;
    enum tine_phase culprit; /* if it fails */
    bool has_begun_body;
    bool was_skipped;
    struct tine_place skip;
    int failures;
} now;

static const char *test_filter;
static const char *skip_filter;

void cmocka_set_test_filter(const char *pattern) {
    test_filter = pattern;
}

void cmocka_set_skip_filter(const char *pattern) {
    skip_filter = pattern;
}

void _skip(const char *file, int line) {
    now.was_skipped = true;
    now.skip = (struct tine_place){file, line};
    ((void (*)(const char *, int))tine_adapter_suspend("_skip"))(file, line);
}

static void report(enum tine_phase phase, const char *subject, const char *pattern) {
    tine_adapter_enter(phase, phase == TINE_BODY ? NULL : subject);
    tine_adapter_report(&(struct tine_failure){
        .message = "cmocka failed it",
        .printed_message = pattern,
        .printed_place = "\\[   LINE   \\] --- (.+):([0-9]+): error",
    });
}

static const int caught[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};
static struct sigaction usual_actions[COUNT_OF(caught)];

static void remember_handlers(void) {
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        sigaction(caught[i], NULL, &usual_actions[i]);
    }
}

static void restore_handlers(void) {
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        sigaction(caught[i], &usual_actions[i], NULL);
    }
}

/* cmocka puts signal handlers back with signal(), which loses their flags. */
static int run_keeping_handlers(const struct unit_test *test, fixture *set_up, fixture *tear_down) {
    int failures = group.run(group.name, test, 1, set_up, tear_down);
    restore_handlers();
    return failures;
}

static int set_up_test(void **state) {
    tine_adapter_enter(TINE_SETUP, now.test->name);
    return now.test->set_up(state);
}

static void call_body(void **state) {
    tine_adapter_enter(TINE_BODY, NULL);
    now.has_begun_body = true;
    now.culprit = TINE_BODY;
    if (tine_adapter_is_sweeping()) {
        restore_handlers();
    }
    if (now.test->body) {
        now.test->body(state);
    }
}

static int tear_down_test(void **state) {
    tine_adapter_enter(TINE_TEARDOWN, now.test->name);
    now.culprit = TINE_TEARDOWN;
    if (tine_adapter_is_sweeping()) {
        restore_handlers();
    }
    int status = now.test->tear_down(state);
    now.culprit = status == 0 ? TINE_BODY : TINE_TEARDOWN;
    return status;
}

static void run_alone(void *unused) {
    (void)unused;
    const struct unit_test *test = now.test;
    const struct unit_test watched = {test->name, call_body, test->set_up ? set_up_test : NULL,
                                      test->tear_down ? tear_down_test : NULL,
                                      group.state ? group.state : test->state};
    now.failures = run_keeping_handlers(&watched, NULL, NULL);
    if (now.failures != 0) {
        tine_adapter_end_failed_child();
    }
}

static void run_case(void *unused, size_t index) {
    (void)unused;
    now = (struct progress){.test = group.tests.items[index], .culprit = TINE_SETUP};
    bool has_returned = tine_adapter_call(TINE_BODY, NULL, run_alone, NULL);
    group.failures += now.failures;
    if (now.was_skipped) {
        tine_adapter_resume("_skip");
    }
    if (has_returned && (now.failures != 0 || !now.has_begun_body)) {
        report(now.culprit, now.test->name,
               now.culprit == TINE_BODY ? PRINTED_FAILURE : PRINTED_ERROR);
    } else if (now.was_skipped) {
        tine_adapter_skip(
            arena_format(&group.arena, "skip() at %s:%d", now.skip.file, now.skip.line));
    }
}

static void run_cases(void **state) {
    group.state = *state;
    group.is_set_up = true;
    tine_series_run_cases();
}

/* cmocka tells of a failure here, but does not count it. */
static int tear_down_group(void **state) {
    group.is_tearing_down = true;
    int status = group.tear_down(state);
    group.is_tearing_down = status != 0;
    return status;
}

static void run_group(void) {
    group.run = (group_runner *)tine_adapter_suspend(RUN_GROUP);
    remember_handlers();
    if (group.set_up || group.tear_down) {
        const struct unit_test all = {group.tests.items[0]->name, .body = run_cases};
        int failures =
            run_keeping_handlers(&all, group.set_up, group.tear_down ? tear_down_group : NULL);
        if (!group.is_set_up || group.is_tearing_down || failures != 0) {
            report(group.is_set_up ? TINE_TEARDOWN : TINE_SETUP, group.name, PRINTED_FAILURE);
        }
        group.failures += failures;
    } else {
        tine_series_run_cases();
    }
    tine_adapter_resume(RUN_GROUP);
}

static void describe(void *unused, size_t index, struct tine_description *out) {
    (void)unused;
    const char *name = group.tests.items[index]->name;
    *out = (struct tine_description){
        .groups = {group.name}, .name = name, .function = name, .timeout = -1};
}

/* Only * and ? are special to cmocka. */
static const char *with_plain_brackets(const char *pattern) {
    struct buffer glob = {0};
    for (; *pattern; pattern++) {
        buffer_add(&glob, *pattern == '[' ? "[[]" : pattern, *pattern == '[' ? strlen("[[]") : 1);
    }
    return arena_take(&group.arena, &glob);
}

static bool matches(const char *variable, const char *pattern, const char *name, bool if_none) {
    pattern = getenv(variable) ? getenv(variable) : pattern;
    return pattern ? fnmatch(with_plain_brackets(pattern), name, FNM_NOESCAPE) == 0 : if_none;
}

static bool is_admitted(const struct unit_test *test) {
    return test->name && (test->body || test->set_up || test->tear_down) &&
           matches("CMOCKA_TEST_FILTER", test_filter, test->name, true) &&
           !matches("CMOCKA_SKIP_FILTER", skip_filter, test->name, false);
}

int _cmocka_run_group_tests(const char *name, const struct unit_test *tests, size_t count,
                            fixture *set_up, fixture *tear_down) {
    if (group.run) {
        return group.run(name, tests, count, set_up, tear_down); /* for a test, as its data */
    }
    group = (struct group){.name = name, .set_up = set_up, .tear_down = tear_down};
    for (size_t i = 0; i < count; i++) {
        if (is_admitted(&tests[i])) {
            LIST_ADD(&group.arena, &group.tests, &tests[i]);
        }
    }
    const struct tine_series series = {.name = name ? name : "",
                                       .count = group.tests.count,
                                       .is_in_process = true,
                                       .describe = describe,
                                       .keeps_order = true,
                                       .run = run_case};
    if (tine_series_open(&series)) {
        run_group();
        tine_series_close();
    }
    arena_dispose(&group.arena);
    group.run = NULL;
    return group.failures;
}

static void refuse_old_interface(void) {
    tine_adapter_give_up("it calls run_tests() or its kin, which cmocka 1.0 has replaced");
}

void tine_adapter_before_listing(void) {
    tine_adapter_require_call(RUN_GROUP);
}

void tine_adapter_start(void) {
    tine_adapter_replace("_run_test", refuse_old_interface);
    tine_adapter_replace("_run_tests", refuse_old_interface);
    tine_adapter_replace("_run_group_tests", refuse_old_interface);
}
