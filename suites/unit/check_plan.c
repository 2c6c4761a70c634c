/* Planning and scheduling, on a suite that is only data. Fixtures are the letters a to d. */
#include "harness/events/events.h"
#include "harness/plan/plan.h"
#include "harness/run/queue.h"
#include "suites/unit/unit.h"

#include <ctype.h>

enum {
    FIXTURES = 4
};

static const struct tine_marker once = {.name = "once"};

struct example {
    const char *tests; /* the fixtures of each, or "-" for none; a capital marks it `once` */
    int jobs;
    const char *selected; /* the tests' numbers; NULL for all */
    const char *groups;   /* for each, its stage's fixtures and its tests */
};

static struct test *new_test(struct module *suite, const char *letters, size_t count) {
    struct recipe *recipe = ARENA_NEW(lasting, struct recipe);
    for (size_t i = 0; i < count && letters[i] != '-'; i++) {
        struct fixture *fixture = suite->fixtures.items[tolower(letters[i]) - 'a'];
        if (isupper(letters[i])) {
            LIST_ADD(lasting, &fixture->markers, &once);
        }
        LIST_ADD(lasting, &recipe->needs, {.fixture = fixture});
    }
    struct test *test = ARENA_NEW(lasting, struct test);
    *test = (struct test){
        .name = arena_format(lasting, "%zu", suite->tests.count), .suite = suite, .recipe = recipe};
    return test;
}

static struct module *new_suite(const char *tests) {
    struct module *suite = ARENA_NEW(lasting, struct module);
    *suite = (struct module){.path = "/test_a.so", .shown = "test_a.so"};
    for (int i = 0; i < FIXTURES; i++) {
        struct fixture *fixture = ARENA_NEW(lasting, struct fixture);
        *fixture = (struct fixture){.declared.name = arena_format(lasting, "%c", 'a' + i),
                                    .module = suite,
                                    .scope = tine_scope_module};
        LIST_ADD(lasting, &suite->fixtures, fixture);
    }
    while (*tests) {
        size_t size = strcspn(tests, " ");
        LIST_ADD(lasting, &suite->tests, new_test(suite, tests, size));
        tests += size + (tests[size] == ' ');
    }
    return suite;
}

static struct settings settings_with(int jobs) {
    return (struct settings){.jobs = jobs, .repeat = 1, .timeout = 60};
}

static struct plan plan_of(struct settings settings, const char *tests, const char *selected,
                           const double *seconds) {
    const struct module *suite = new_suite(tests);
    LIST(const struct tine_case *) cases = {0};
    for (size_t i = 0; i < suite->tests.count; i++) {
        if (!selected || strstr(selected, suite->tests.items[i]->name)) {
            struct test_case *test = ARENA_NEW(lasting, struct test_case);
            test->test = suite->tests.items[i];
            LIST_ADD(lasting, &cases, &test->public);
        }
    }
    return plan_make(&settings, (struct selection){cases.items, cases.count, seconds});
}

static const char *path_of(const struct stage *stage) {
    if (!stage->resource->fixture) {
        return "";
    }
    return arena_format(lasting, "%s%s", path_of(stage->parent), stage->resource->name);
}

static const char *groups_of(const struct plan *plan) {
    const char *text = "";
    for (size_t i = 0; i < plan->groups.count; i++) {
        const struct group *group = plan->groups.items[i];
        text = arena_format(lasting, "%s%s%s:", text, i > 0 ? " " : "", path_of(group->stage));
        for (size_t j = 0; j < group->jobs.count; j++) {
            text = arena_format(lasting, "%s%s", text, group->jobs.items[j]->test->test->name);
        }
    }
    return text;
}

static const struct example examples[] = {
    {"- a b", 2, NULL, ":0 a:1 b:2"},
    /* The most used comes first, whether or not its other users are selected. */
    {"cba ba a", 2, NULL, "abc:0 ab:1 a:2"},
    {"cba ba a", 2, "0", "abc:0"},
    /* Among equals, the first that the suite names. */
    {"ba ab", 2, NULL, "ba:01"},
    {"ba ab", 2, "1", "ba:1"},
    /* One lane keeps the order; more lanes get larger groups. */
    {"a - a", 1, NULL, "a:0 :1 a:2"},
    {"a - a", 2, NULL, "a:02 :1"},
    /* All that needs the first build of b runs before its second. */
    {"ab b abc a a", 1, NULL, "ab:0 abc:2 b:1 a:34"},
    {"aB a a -", 2, NULL, "ba:012 b:3"},
    {"aB a a -", 2, "13", "a:1 :3"},
};

START_TEST(jobs_stand_on_their_own_fixtures) {
    const struct example *example = &examples[_i];
    struct plan plan =
        plan_of(settings_with(example->jobs), example->tests, example->selected, NULL);
    ck_assert_str_eq(groups_of(&plan), example->groups);
}
END_TEST

START_TEST(builds_of_a_fixture_follow_each_other) {
    struct plan plan = plan_of(settings_with(2), "ab b a a", NULL, NULL);
    const struct stage *first = plan.jobs[0].setup->stage;
    const struct stage *second = plan.jobs[1].setup->stage;
    ck_assert_ptr_null(first->previous_build);
    ck_assert_ptr_eq(first->next_build, second);
    ck_assert_ptr_eq(second->previous_build, first);
    ck_assert_ptr_null(second->next_build);
    ck_assert_ptr_null(first->parent->next_build);
    ck_assert_uint_eq(first->parent->dependents, 3);
    ck_assert_ptr_eq(first->parent->last_job, &plan.jobs[3]);
}
END_TEST

START_TEST(long_cases_start_first_unless_the_order_matters) {
    const double seconds[] = {0, 2, 0, 5};
    struct settings settings = settings_with(2);
    struct plan plan = plan_of(settings, "- - - -", NULL, seconds);
    ck_assert_str_eq(groups_of(&plan), ":3 :1 :02");

    plan = plan_of(settings, "ab a a b", NULL, seconds);
    ck_assert_str_eq(groups_of(&plan), "a:1 ab:0 a:2 b:3");

    settings.maxfail = 1;
    plan = plan_of(settings, "- - - -", NULL, seconds);
    ck_assert_str_eq(groups_of(&plan), ":0123");
}
END_TEST

START_TEST(cases_that_share_a_process_share_their_fixtures) {
    struct settings settings = settings_with(2);
    settings.isolation = ISOLATE_SUITE;
    struct plan plan = plan_of(settings, "a - b", NULL, NULL);
    ck_assert_str_eq(groups_of(&plan), "ab:012");
}
END_TEST

START_TEST(a_job_that_is_put_back_reopens_its_group) {
    struct settings settings = settings_with(2);
    struct plan plan = plan_of(settings, "a - a", NULL, NULL);
    struct results results = results_open(&settings, &plan);
    struct queue queue = queue_open(&results);
    struct job_run *first = queue_take(&queue, &queue.groups[0]);
    ck_assert_ptr_eq(first->planned, &plan.jobs[0]);
    ck_assert_ptr_eq(queue_take(&queue, &queue.groups[0])->planned, &plan.jobs[2]);
    ck_assert_uint_eq(queue.first_open, 1);

    queue_put_back(&queue, &queue.groups[0], first);
    ck_assert_uint_eq(queue.first_open, 0);
    ck_assert_uint_eq(queue.waiting, 2);
    ck_assert_uint_eq(queue_open(&results).waiting, 3);
}
END_TEST

START_TEST(maxfail_stops_only_the_jobs_after_the_failure) {
    struct settings settings = settings_with(2);
    settings.maxfail = 1;
    struct plan plan = plan_of(settings, "- - -", NULL, NULL);
    struct results results = results_open(&settings, &plan);
    events_open(&settings, (const struct tine_plugin *const[]){NULL});
    struct details *failure = details_keep(details_new());
    details_add(failure, TINE_CRASH, TINE_SETUP, "", "lost");
    results_impose(&results, &results.jobs[1], failure);
    ck_assert_int_eq(results.jobs[1].outcome, TINE_ERROR);
    ck_assert(!results_are_past(&results, &results.jobs[0]));
    ck_assert(results_are_past(&results, &results.jobs[2]));
    details_free(results.jobs[1].details);
}
END_TEST

Suite *unit_suite(void) {
    Suite *suite = suite_create("plan");
    TCase *planning = tcase_create("planning");
    tcase_add_loop_test(planning, jobs_stand_on_their_own_fixtures, 0, COUNT_OF(examples));
    tcase_add_test(planning, builds_of_a_fixture_follow_each_other);
    tcase_add_test(planning, cases_that_share_a_process_share_their_fixtures);
    suite_add_tcase(suite, planning);
    TCase *scheduling = tcase_create("scheduling");
    tcase_add_test(scheduling, long_cases_start_first_unless_the_order_matters);
    tcase_add_test(scheduling, a_job_that_is_put_back_reopens_its_group);
    tcase_add_test(scheduling, maxfail_stops_only_the_jobs_after_the_failure);
    suite_add_tcase(suite, scheduling);
    return suite;
}
