/* One name in two groups, and a marker for one combination of tables. */
#include "suites/integration/project.h"

MARK_FILE(integration);

/* clang-format off */
TEST(test_two_groups_share_a_name, project) {
    project_build(project, "test_a.so", SOURCE(
        PARAMS(int, size, 1);
        TEST(test_empty) {}
        GROUP(Ring); TEST(test_empty, size) { abort(); } END_GROUP;
        GROUP(Stack); MARK(test_empty, skip("later")); TEST(test_empty) {} END_GROUP;), .flags = "-g");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a.so::test_empty", "PASSED");
    ASSERT_VERDICT(run, "test_a.so::Ring::test_empty[1]", "FAILED");
    ASSERT_VERDICT(run, "test_a.so::Stack::test_empty", "SKIPPED");
    ASSERT_OUTPUT(run, " test_empty at test_a.c");
}

TEST(test_no_name_clashes_with_a_function_of_tines, project) {
    project_build(project, "test_a.so", SOURCE(TEST(failed, tmp_path) { ASSERT(!tine_call_failed()); }));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_one_combination_is_marked, project) {
    project_build(project, "test_a.so", SOURCE(
        PARAMS(int, rate, 8, 16); PARAMS(int, bits, 1, 2);
        MARK_ROW(test_both, "16-1", xfail("known"));
        TEST(test_both, rate, bits) { ASSERT(rate != 16 || bits != 1); }));
    ASSERT_SUMMARY(RUNNER(project), "3 passed, 1 xfailed");
}

struct mistake {
    const char *id;
    const char *source;
    const char *message;
};

PARAMS(struct mistake, mistake,
    {.id = "twice", SOURCE(GROUP(A); TEST(t) {} TEST(t) {} END_GROUP;), "two tests named 'A::t'"},
    {.id = "unclear", SOURCE(MARK(t, slow); GROUP(A); TEST(t) {} END_GROUP; GROUP(B); TEST(t) {} END_GROUP;), "several groups have a test 't'"},
    {.id = "no_case", SOURCE(PARAMS(int, n, 1); MARK_ROW(t, "2", slow); TEST(t, n) {}), "has no case [2]"});
/* clang-format on */

TEST(test_a_mistake_is_refused, project, mistake) {
    project_build(project, "test_a.so", mistake.source);
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, mistake.message);
}
