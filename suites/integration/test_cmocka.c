/* cmocka's programs, and through them what all executables with an adapter have in common. */
#include "suites/integration/test_frameworks.h"

/* clang-format off */
static const char every_fate[] = CMOCKA_SOURCE(
    static int shared;
    int __wrap_rand(void) { return (int)mock(); }
    static void first(void **state) { (void)state; shared = 1; fclose(fopen("ran", "w")); }
    static void leans(void **state) { (void)state; assert_int_equal(shared, 1); }
    static void mocks(void **state) { (void)state; will_return(__wrap_rand, 4); assert_int_equal(rand(), 4); }
    static void fails(void **state) { (void)state; assert_int_equal(1, 2); }
    static void forgets(void **state) { (void)state; will_return(__wrap_rand, 4); }
    static void skips(void **state) { (void)state; skip(); }
    static void aborts(void **state) { (void)state; abort(); }
    static void leaves(void **state) { (void)state; exit(0); }
    static int refuse(void **state) { (void)state; return 1; }
    static int give(void **state) { *state = test_malloc(1); return 0; }
    static int take(void **state) { test_free(*state); return 0; }
    static void has_state(void **state) { assert_non_null(*state); }
    int main(void) {
        const struct CMUnitTest plain[] = {
            cmocka_unit_test(first), cmocka_unit_test(leans), cmocka_unit_test(mocks),
            cmocka_unit_test(fails), cmocka_unit_test(forgets), cmocka_unit_test(skips),
            cmocka_unit_test(aborts), cmocka_unit_test(leaves),
            cmocka_unit_test_setup(has_state, refuse)};
        const struct CMUnitTest stateful[] = {cmocka_unit_test(has_state), cmocka_unit_test(mocks)};
        int failed = cmocka_run_group_tests(plain, NULL, NULL);
        failed += cmocka_run_group_tests_name("broken", stateful, refuse, NULL);
        return failed + cmocka_run_group_tests(stateful, give, take);
    });

static const char one_test[] = CMOCKA_SOURCE(
    static void holds(void **state) { (void)state; assert_true(1); }
    int main(void) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(holds)};
        return cmocka_run_group_tests(tests, NULL, NULL) + (getenv("SPOIL") != NULL);
    });
/* clang-format on */

#define FLAGS "-Wl,--wrap=rand -lcmocka"
#define FATES "4 failed, 5 passed, 1 skipped, 3 errors"

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    build_executable(made, "build/tests/fates", every_fate, FLAGS);
    build_executable(made, "build/tests/one", one_test, "-lcmocka");
    return made;
}

TEST(test_cmocka_judges_each_case, built) {
    const struct run *run = RUNNER(project_copy(built), "-v", "build/tests/fates");
    ASSERT_VERDICT(run, "build/tests/fates::plain::leans", "PASSED");
    ASSERT_VERDICT(run, "build/tests/fates::plain::mocks", "PASSED");
    ASSERT_VERDICT(run, "build/tests/fates::plain::fails", "FAILED");
    ASSERT_VERDICT(run, "build/tests/fates::plain::forgets", "FAILED");
    ASSERT_VERDICT(run, "build/tests/fates::plain::skips", "SKIPPED");
    ASSERT_VERDICT(run, "build/tests/fates::plain::aborts", "FAILED");
    ASSERT_VERDICT(run, "build/tests/fates::plain::leaves", "FAILED");
    ASSERT_VERDICT(run, "build/tests/fates::plain::has_state", "ERROR");
    ASSERT_VERDICT(run, "build/tests/fates::broken::mocks", "ERROR");
    ASSERT_VERDICT(run, "build/tests/fates::stateful::has_state", "PASSED");
    ASSERT_OUTPUT_MATCHES(run, "::fails - (0x)?1 != (0x)?2");
    ASSERT_OUTPUT(run, "aborts at ");
    ASSERT_SUMMARY(run, FATES);
}

TEST(test_a_listing_runs_no_body, built) {
    struct project *project = project_copy(built);
    const struct run *run = RUNNER(project, "--collect-only", "-q", "build");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT(run, "build/tests/fates::plain::first\n");
    ASSERT_OUTPUT(run, "build/tests/one::tests::holds\n");
    ASSERT(!project_has(project, "ran"));
}

TEST(test_cases_share_a_process_unless_they_are_parted, built) {
    struct project *project = project_copy(built);
    ASSERT_SUMMARY(RUNNER(project, "--shuffle=3", "-k", "first or leans"),
                   "2 passed, 12 deselected");
    const struct run *run = RUNNER(project, "-v", "--isolate=case", "build/tests/fates");
    ASSERT_VERDICT(run, "build/tests/fates::plain::leans", "FAILED");
    ASSERT_SUMMARY(run, "5 failed, 4 passed, 1 skipped, 3 errors");
}

TEST(test_the_status_of_main_is_not_lost, built) {
    struct project *project = project_copy(built);
    project_setenv(project, "SPOIL", "1");
    const struct run *run = RUNNER(project, "build/tests/one");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "ended with status 1, though no case failed");
}

TEST(test_changed_follows_what_an_executable_reads, built) {
    struct project *project = project_copy(built);
    skip_if_sanitized("its runtime is loaded first");
    ASSERT_SUMMARY(RUNNER(project, "build/tests/one"), "1 passed");
    ASSERT_NO_OUTPUT(RUNNER(project, "--changed", "build/tests/one"), "1 passed");
    project_setenv(project, "SPOIL", "1");
    ASSERT_STATUS(RUNNER(project, "--changed", "build/tests/one"), 1);
}

PARAMS(const char *, way, "-O2 -no-pie -fno-pie", "-s", "-shared -fPIC", "-fsanitize=undefined");

MARK(test_it_may_be_built_in_any_way, slow);
TEST(test_it_may_be_built_in_any_way, project, way) {
    const char *name = strstr(way, "-shared") ? "test_fates.so" : "test_fates";
    build_executable(project, name, every_fate, formatted("%s " FLAGS, way));
    ASSERT_SUMMARY(RUNNER(project), FATES);
}

PARAMS(const char *, compiler, "gcc", "clang");

MARK(test_a_sanitizer_reports_to_the_right_case, slow);
TEST(test_a_sanitizer_reports_to_the_right_case, project, compiler) {
    skip_if_sanitized("two runtimes cannot share a process");
    /* clang-format off */
    project_write(project, "a.c", CMOCKA_SOURCE(
        static void sound(void **state) { (void)state; free(strdup("x")); }
        static void leaks(void **state) { (void)state; assert_true(strdup("x") != NULL); }
        static void overflows(void **state) { char *p = malloc(1); p[1 + !state] = 0; free(p); }
        int main(void) {
            const struct CMUnitTest tests[] = {cmocka_unit_test(sound), cmocka_unit_test(leaks),
                cmocka_unit_test(overflows), cmocka_unit_test(sound)};
            return cmocka_run_group_tests(tests, NULL, NULL);
        }));
    /* clang-format on */
    ASSERT_STATUS(
        project_shell(project, "%s -g -fsanitize=address a.c -o test_a -lcmocka", compiler), 0);
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT_MATCHES(run, "::leaks - .*leaked");
    ASSERT_OUTPUT_MATCHES(run, "::overflows - .*heap-buffer-overflow");
    ASSERT_SUMMARY(run, "2 failed, 2 passed");
}

TEST(test_one_file_mixes_old_tests_and_new, project) {
    const char *source =
        formatted("%s#include <tine.h>\nTEST(test_new) { ASSERT_EQ(1, 2); }\n", one_test);
    build_executable(project, "test_program", source,
                     "-lcmocka $(pkg-config --cflags --libs tine)");
    project_build(project, "test_object.so", source, .flags = "-lcmocka");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_program::test_new", "FAILED");
    ASSERT_VERDICT(run, "test_object.so::tests::holds", "PASSED");
    ASSERT_SUMMARY(run, "2 failed, 2 passed");
}

TEST(test_nothing_of_the_preloading_shows, project) {
    /* clang-format off */
    build_executable(project, "test_a", CMOCKA_SOURCE(
        static int constructed;
        __attribute__((constructor)) static void construct(void) { constructed++; }
        static void is_clean(void **state) {
            (void)state;
            assert_int_equal(constructed, 1);
            assert_int_equal(system("! env | grep -E 'LD_PRELOAD|TINE_HOST|SAN_OPTIONS'"), 0);
        }
        int main(void) {
            const struct CMUnitTest tests[] = {cmocka_unit_test(is_clean)};
            return cmocka_run_group_tests(tests, NULL, NULL);
        }), "-lcmocka");
    /* clang-format on */
    static const char *const variables[] = {"LD_PRELOAD", "ASAN_OPTIONS", "LSAN_OPTIONS",
                                            "UBSAN_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        project_setenv(project, variables[i], NULL);
    }
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_a_stale_executable_is_refused, project) {
    build_executable(project, "test_a", one_test, "-lcmocka");
    ASSERT_STATUS(project_shell(project, "touch -d '1 minute ago' test_a"), 0);
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "test_a is older than .sources/test_a.c");
    ASSERT_STATUS(RUNNER(project, "--allow-stale"), 0);
}

TEST(test_progress_does_not_cut_into_what_a_program_prints, project) {
    /* clang-format off */
    build_executable(project, "test_a", CMOCKA_SOURCE(
        static void holds(void **state) { (void)state; assert_true(1); }
        static void dawdles(void **state) { (void)state; printf("one "); usleep(50000); puts("line"); }
        static void fails(void **state) { (void)state; fail(); }
        int main(void) {
            const struct CMUnitTest tests[] = {cmocka_unit_test(holds), cmocka_unit_test(fails),
                                               cmocka_unit_test(dawdles), cmocka_unit_test(dawdles)};
            return cmocka_run_group_tests(tests, NULL, NULL);
        }), "-lcmocka");
    /* clang-format on */
    const struct run *run = RUNNER(project, "-q", "-s");
    ASSERT_OUTPUT_MATCHES(run, "^\\.F\\.\\.$");
    ASSERT_EQ(run_count(run, "one line\n"), 2);
    run = RUNNER(project, "-q", "-s", "-x");
    ASSERT_NO_OUTPUT(run, "one line");
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
}

TEST(test_a_main_that_forks_for_a_group_is_one_case, project) {
    /* clang-format off */
    build_executable(project, "test_a", "#include <sys/wait.h>\n" CMOCKA_SOURCE(
        static void holds(void **state) { (void)state; assert_true(1); }
        static void may_fail(void **state) { (void)state; assert_null(getenv("SPOIL")); }
        int main(void) {
            const struct CMUnitTest here[] = {cmocka_unit_test(holds)};
            const struct CMUnitTest apart[] = {cmocka_unit_test(may_fail)};
            int status = 0;
            if (fork() == 0) exit(cmocka_run_group_tests(apart, NULL, NULL));
            wait(&status);
            return cmocka_run_group_tests(here, NULL, NULL) || status != 0;
        }), "-lcmocka");
    /* clang-format on */
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a::main", "PASSED");
    ASSERT_OUTPUT(run, "in a child process");
    project_setenv(project, "SPOIL", "1");
    ASSERT_VERDICT(RUNNER(project, "-v"), "test_a::main", "FAILED");
}

TEST(test_a_bracket_in_a_filter_is_only_that, project) {
    build_executable(project, "test_rows",
                     CMOCKA_SOURCE(
                         static void fails(void **state) {
                             (void)state;
                             fail();
                         } int main(void) {
                             const struct CMUnitTest tests[] = {{.name = "row[1]", fails},
                                                                {.name = "row1", fails}};
                             cmocka_set_test_filter("r*[1]");
                             return cmocka_run_group_tests(tests, NULL, NULL);
                         }),
                     "-lcmocka");
    const struct run *run = RUNNER(project, "test_rows");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, "FAILED test_rows::tests::row[1]");
}
