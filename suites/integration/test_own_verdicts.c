/* Programs that are unusual in how they come to their own verdict. */
#include "suites/integration/test_frameworks.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const char unusual[] = CMOCKA_SOURCE(
    int wait(int *status);
    static int calls;
    static void counts(void **state) { calls++; }
    static void skips(void **state) { skip(); }
    static void dawdles(void **state) { usleep(getenv("DAWDLE") ? 200 * 1000 : 0); }
    static void forks(void **state) {
        int status = 0;
        if (fork() == 0) { assert_null(getenv("SPOIL")); _exit(0); }
        wait(&status);
        assert_int_equal(status, 0);
    }
    int main(void) {
        const struct CMUnitTest first[] = {cmocka_unit_test(counts), cmocka_unit_test(forks)};
        const struct CMUnitTest second[] = {{"a", dawdles}, {"b", dawdles}, {"c", dawdles}};
        int failures = cmocka_run_group_tests(first, NULL, NULL);
        if (getenv("LEAN") && calls == 0) return 1;
        if (getenv("STATUS")) {
            const struct CMUnitTest skipped[] = {cmocka_unit_test(skips)};
            return cmocka_run_group_tests(skipped, NULL, NULL) + atoi(getenv("STATUS"));
        }
        return failures + cmocka_run_group_tests(second, NULL, NULL);
    });

static const char with_subprocess[] = "#include <glib.h>\n" PLAIN_SOURCE(
    static void survives(void) {
        if (g_test_subprocess()) return;
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_failed();
    }
    int main(int count, char **words) {
        g_test_init(&count, &words, NULL);
        g_test_add_func("/survives", survives);
        return g_test_run();
    });
/* clang-format on */

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    build_executable(made, "b/test_a", unusual, "-lcmocka");
    return made;
}

TEST(test_a_failed_child_does_not_end_well, built) {
    struct project *project = project_copy(built);
    ASSERT_SUMMARY(RUNNER(project), "5 passed");
    project_setenv(project, "SPOIL", "1");
    ASSERT_VERDICT(RUNNER(project, "-v"), "b/test_a::first::forks", "FAILED");
}

TEST(test_a_main_that_leans_on_its_tests_can_be_one_case, built) {
    struct project *project = project_copy(built);
    project_setenv(project, "LEAN", "1");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "under `one_case`");
    project_write(project, "tine.ini", "[tine]\none_case = b/test_*\n");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    project_setenv(project, "SPOIL", "1");
    ASSERT_SUMMARY(RUNNER(project), "1 failed");
}

TEST(test_a_declared_limit_binds_the_cases_together, built) {
    struct project *project = project_copy(built);
    project_write(project, "b/CTestTestfile.cmake",
                  "add_test(a ./test_a)\nset_tests_properties(a PROPERTIES TIMEOUT 0.55)\n");
    project_setenv(project, "DAWDLE", "1");
    const struct run *run = RUNNER(project, "--from-build", "b");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "in all, and its build allows it 0.55 s");
}

TEST(test_only_the_declared_status_tells_of_a_skip, built) {
    struct project *project = project_copy(built);
    project_write(project, "b/CTestTestfile.cmake",
                  "add_test(a ./test_a)\nset_tests_properties(a PROPERTIES SKIP_RETURN_CODE 3)\n");
    project_setenv(project, "STATUS", "3");
    ASSERT_STATUS(RUNNER(project, "--from-build", "b"), 0);
    project_setenv(project, "STATUS", "77");
    ASSERT_STATUS(RUNNER(project, "--from-build", "b"), 1);
    ASSERT_STATUS(RUNNER(project, "b"), 0);
}

TEST(test_assertions_that_cannot_be_seen_are_not_assumed, built) {
    struct project *project = project_copy(built);
    project_write_script(project, "script", "true");
    const struct run *run = RUNNER(project, "--require-assertions", "b", "script");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "--require-assertions cannot see the assertions");
    ASSERT_OUTPUT(run, "6 skipped");
    project_setenv(project, "SPOIL", "1");
    ASSERT_SUMMARY(RUNNER(project, "--require-assertions"), "1 failed, 4 skipped");
}

TEST(test_a_shared_object_cannot_be_started_again, project) {
    project_build(project, "test_a.so", with_subprocess, .packages = "glib-2.0");
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT(run, "link it as an executable");
    ASSERT_SUMMARY(run, "1 failed");
}

#define ASSERTING(checks)                                                            \
    LIBC_HEADERS "#include <cmocka.h>\n"                                             \
                 "static void test_a(void **state) { " checks " }\n"                 \
                 "int main(void) {\n"                                                \
                 "    const struct CMUnitTest all[] = {cmocka_unit_test(test_a)};\n" \
                 "    return cmocka_run_group_tests(all, NULL, NULL);\n}\n"

static const struct run *run_built_with(struct project *project, const char *flags) {
    ASSERT_STATUS(project_shell(project, "cc -g %s test_a.c -o test_a -lcmocka", flags), 0);
    return RUNNER(project, "test_a");
}

TEST(test_ndebug_may_not_leave_a_test_without_checks, project) {
    project_write(project, "test_a.c", ASSERTING("assert(getenv(\"UNSET\"));"));
    ASSERT_SUMMARY(run_built_with(project, ""), "1 failed");
    const struct run *run = run_built_with(project, "-DNDEBUG");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "NDEBUG seems to have turned `assert` off");
    project_write(project, "test_a.c", ASSERTING("assert(state); assert_non_null(state);"));
    ASSERT_SUMMARY(run_built_with(project, "-DNDEBUG"), "1 passed");
}
