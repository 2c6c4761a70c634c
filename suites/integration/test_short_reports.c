/* A report says each thing once, and points at users' code. */
#include "suites/integration/project.h"

MARK_FILE(integration);

/* clang-format off */
FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", SOURCE(
        FIXTURE(int, device, function) { FAIL("no %s", "device"); }
        PARAMS(int, rate, 1, 2, 3);
        TEST(test_opens, device, rate) {}
        TEST(test_differs, rate) { ASSERT_EQ(rate, 0); }
        TEST(test_prints, rate) { printf("rate %d\n", rate); ASSERT(!rate); }
        TEST(test_lines) { ASSERT_EQ(tine_format("a\n%dx\nc\n", 1), "a\nb\nc\n"); }
        TEST(test_blanks) { ASSERT_EQ("a\r\nb\n", "a\nb\n"); }
        TEST(test_flaky) { if (access("tried", F_OK) != 0) { tine_write_file("tried", ""); FAIL("once"); } }));
    return made;
}
/* clang-format on */

TEST(test_one_cause_is_shown_once, built) {
    const struct run *run = RUNNER(built, "-k", "test_opens");
    ASSERT_SUMMARY(run, "9 deselected, 3 errors");
    ASSERT_EQ(run_count(run, "E   no device"), 1);
    ASSERT_OUTPUT(run, "the same in 2 more cases:\n  test_a.so::test_opens[2]\n"
                       "  test_a.so::test_opens[3]\n");
    ASSERT_EQ(run_count(RUNNER(built, "-v", "-k", "test_opens"), "E   no device"), 3);
}

TEST(test_other_values_or_output_are_shown_apart, built) {
    const struct run *run = RUNNER(built, "-k", "test_differs or test_prints");
    ASSERT_EQ(run_count(run, "rerun: "), 6);
    ASSERT_NO_OUTPUT(run, "the same in");
}

TEST(test_a_difference_is_shown_once, built) {
    ASSERT_EQ(run_count(RUNNER(built, "-k", "test_lines"), "1x"), 1);
    ASSERT_OUTPUT(RUNNER(built, "-k", "test_blanks"), "+ \"a\\r\\nb\\n\"");
}

TEST(test_fail_on_flaky, built) {
    ASSERT_STATUS(RUNNER(project_copy(built), "-k", "test_flaky", "--retries=1"), 0);
    const struct project *copy = project_copy(built);
    const struct run *run = RUNNER(copy, "-k", "test_flaky", "--retries=1", "--fail-on-flaky");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "1 case passed only on a retry");
    ASSERT_STATUS(RUNNER(copy, "-k", "test_flaky", "--retries=1", "--fail-on-flaky"), 0);
}

PARAMS(const char *, compiler, "gcc", "clang");

MARK(test_a_sanitizer_points_at_users_code, slow);
TEST(test_a_sanitizer_points_at_users_code, project, compiler) {
    skip_if_sanitized("the suite brings a sanitizer of its own");
    project_build(project, "test_a.so",
                  "#include <string.h>\n#include <tine.h>\n"
                  "static void copy(char *to, size_t size) {\n"
                  "    memmove(to, \"abcdefghijkl\", size);\n}\n"
                  "TEST(test_copies) { copy(strdup(\"a\"), 9); }\n"
                  "TEST(test_leaks) {\n    char *volatile lost = strdup(\"x\"); lost = 0; }\n",
                  .compiler = compiler, .flags = "-g -fsanitize=address");
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT(run, "test_a.c:4: in test_copies\n>   memmove(");
    ASSERT_OUTPUT(run, "- AddressSanitizer: heap-buffer-overflow at test_a.c:4 in copy\n");
    ASSERT_OUTPUT(run, "leaked in 1 allocation(s) at test_a.c:8 in test_leaks\n");
}

MARK(test_coverage_thresholds, slow);
TEST(test_coverage_thresholds, project) {
    project_write(project, "src/sign.c",
                  "int sign(int x) { return x < 0 ? -x : x > 9 && x < 99; }\n");
    project_build(project, "test_a.so",
                  SOURCE(int sign(int); TEST(test_sign) { sign(-1); }),
                         .flags = "--coverage src/sign.c");
    ASSERT_STATUS(RUNNER(project, "--cov=src", "--cov-fail-under", "100"), 0);
    const struct run *run = RUNNER(project, "--cov=src", "--cov-branch", "--cov-fail-under=60");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT_MATCHES(run, "^File +Branches");
    ASSERT_OUTPUT(run, "coverage is 28.57%, less than 60%");
    ASSERT_STATUS(RUNNER(project, "--cov", "--cov-fail-under=101"), 4);
    ASSERT_STATUS(RUNNER(project, "--cov-fail-under=1"), 4);
}
