/* A sweep whose runs the test ends in ways of its own. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const char library[] = "#include <stdlib.h>\n"
    "char **pair_new(int leaks) {\n"
    "    char **pair = malloc(16);\n"
    "    if (pair && !(*pair = malloc(8))) { if (!leaks) free(pair); return NULL; }\n"
    "    return pair;\n"
    "}\n"
    "char **pair_or_exit(void) { char **pair = pair_new(1); if (!pair) exit(1); return pair; }\n"
    "void pair_free(char **pair) { free(*pair); free(pair); }\n";

static const char tests[] = SOURCE(
    char **pair_new(int leaks);
    void pair_free(char **pair);
    char **pair_or_exit(void);
    PARAMS(int, leaks, 0, 1);
    TEST(exits, leaks) { char **pair = pair_new(leaks); if (!pair) { exit(1); } pair_free(pair); }
    TEST(crashes, leaks) { char **pair = pair_new(leaks); **pair = 0; pair_free(pair); }
    TEST(is_left) { pair_free(pair_or_exit()); }
    MARK(waits, timeout(0.3));
    TEST(waits) { char **pair = pair_new(1); if (!pair) { pause(); } pair_free(pair); });
/* clang-format on */

TEST(test_a_sweep_that_the_test_cuts_short_does_not_pass, project) {
    project_write(project, "pair.c", library);
    project_build(project, "test_a.so", tests, .flags = "pair.c");
    const struct run *run = RUNNER(project, "-v", "--fail-allocations", "-k", "waits", "-j1");
    ASSERT_OUTPUT_MATCHES(run, "waits SKIPPED .*ended at call 1 of 2");
}

/* clang-format off */
TEST(test_a_marked_run_that_skips_is_no_pass, project) {
    project_write(project, "pair.c", library);
    project_build(project, "test_a.so", SOURCE(
        char **pair_new(int leaks);
        void pair_free(char **pair);
        MARK(skips, fail_allocations);
        TEST(skips) { char **pair = pair_new(1); if (!pair) { SKIP("no memory"); } pair_free(pair); }),
        .flags = "pair.c");
    ASSERT_OUTPUT(RUNNER(project, "-v"), "skips SKIPPED (SKIP ended 2 of its runs");
}
/* clang-format on */

TEST(test_a_run_that_fails_no_call_says_so, project) {
    project_write(project, "pair.c", library);
    project_build(project, "test_a.so", tests, .flags = "pair.c");
    ASSERT_OUTPUT(RUNNER(project, "--fail-io", "-k", "is_left"), "the sweep made no call fail");
    ASSERT_NO_OUTPUT(RUNNER(project, "--fail-allocations", "-k", "is_left"), "no call fail");
}

PARAMS(const char *, flags, "-O0", "-O2", "-fsanitize=address");

TEST(test_leaks_are_found_after_the_test_exits_or_crashes, project, flags) {
    project_write(project, "pair.c", library);
    project_build(project, "test_a.so", tests, .flags = formatted("pair.c %s", flags));
    const struct run *run = RUNNER(project, "--fail-allocations", "-k", "not waits");
    ASSERT_SUMMARY(run, "2 failed, 3 passed, 1 deselected");
    ASSERT_OUTPUT_MATCHES(run, "^FAILED .*exits.1. - .*16 byte");
    ASSERT_OUTPUT_MATCHES(run, "^FAILED .*crashes.1. - .*16 byte");
}
