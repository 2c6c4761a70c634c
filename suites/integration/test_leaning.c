/* Tests that share their program's process, and so lean on those before them, for good or ill. */
#include "suites/integration/test_frameworks.h"

/* clang-format off */
static const char chain[] = CMOCKA_SOURCE(
    static int step;
    static void opens(void **state) { (void)state; assert_int_equal(step++, 0); }
    static void writes(void **state) { (void)state; assert_int_equal(step++, 1); }
    static void stumbles(void **state) {
        (void)state;
        assert_int_equal(step++, 2);
        assert_false(getenv("ONCE") && fopen("stumbled", "wx"));
    }
    static void closes(void **state) { (void)state; assert_false(getenv("SPOILED") && step > 0); }
    int main(void) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(opens), cmocka_unit_test(writes),
                                           cmocka_unit_test(stumbles), cmocka_unit_test(closes)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    });
/* clang-format on */

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    build_executable(made, "test_a", chain, "-lcmocka");
    ASSERT_STATUS(project_shell(made, "cp test_a test_b"), 0);
    return made;
}

TEST(test_a_program_stays_in_one_shard, built) {
    struct project *project = project_copy(built);
    ASSERT_SUMMARY(RUNNER(project, "--shard=1/2"), "4 passed, 4 deselected");
    project_setenv(project, "SPOILED", "1");
    const struct run *run = RUNNER(project, "--shard=2/2", "-v");
    ASSERT_VERDICT(run, "test_b::tests::closes", "FAILED");
    ASSERT_SUMMARY(run, "1 failed, 3 passed, 4 deselected");
}

TEST(test_cases_that_are_kept_apart_are_dealt_singly, built) {
    const struct run *run = RUNNER(project_copy(built), "test_a", "--isolate=case", "--shard=1/4");
    ASSERT_SUMMARY(run, "1 passed, 3 deselected");
}

TEST(test_each_repeat_is_a_whole_run_of_the_program, built) {
    ASSERT_SUMMARY(RUNNER(project_copy(built), "--repeat=3"), "24 passed");
}

TEST(test_a_retry_does_not_hide_what_earlier_tests_spoil, built) {
    struct project *project = project_copy(built);
    project_setenv(project, "SPOILED", "1");
    ASSERT_SUMMARY(RUNNER(project, "test_a", "--retries=2"), "1 failed, 3 passed");
    ASSERT_SUMMARY(RUNNER(project, "test_a", "--retries=1", "--repeat=2"), "2 failed, 6 passed");
    ASSERT_SUMMARY(RUNNER(project, "test_a", "--retries=1", "-x"), "1 failed, 3 passed");
}

PARAMS(const char *, limit, "--maxfail=1", "--maxfail=9");

TEST(test_a_retry_finds_what_earlier_tests_prepare, built, limit) {
    struct project *project = project_copy(built);
    project_setenv(project, "ONCE", "1");
    const struct run *run = RUNNER(project, "test_a", "--retries=1", limit, "-v");
    ASSERT_VERDICT(run, "test_a::tests::stumbles", "FLAKY");
    ASSERT_STATUS(run, 0);
}

TEST(test_a_retry_hides_nothing_under_isolate_suite_either, project) {
    /* clang-format off */
    project_build(project, "test_a.so", SOURCE(
        static int is_spoiled;
        TEST(test_spoils) { is_spoiled = 1; }
        TEST(test_suffers) { ASSERT(!is_spoiled); }));
    /* clang-format on */
    ASSERT_SUMMARY(RUNNER(project, "--isolate=suite", "--retries=1"), "1 failed, 1 passed");
}
