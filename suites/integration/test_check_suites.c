/* Suites written for Check: their ids, their main, how they link, and where Tine is stricter. */
#include "suites/integration/test_check.h"

#include <string.h>

MARK_FILE(integration, slow);

/* clang-format off */
static const char named[] = CHECK_SOURCE(
    static int is_ready;
    int test_bit(int bit) { return 1 << bit; }
    void test_helper(void) { is_ready = 1; }
    void test_forgotten(void) { abort(); }
    START_TEST(test_ready) { ck_assert(is_ready); is_ready = 0; }
    START_TEST(test_rows) { ck_assert_int_ne(test_bit(_i), 4); }
    START_TEST(test_leaves) { exit(0); }
    int main(int argc, char **argv) {
        if (argc != 1 || !strstr(argv[0], "/check_a.so")) { return 9; }
        test_helper();
        Suite *suite = suite_create("My suite");
        tcase_add_test(tcase_in(suite, "a/b"), test_ready);
        tcase_add_test(tcase_in(suite, "a/b"), test_ready);
        TCase *tagged = tcase_in(suite, "new\nline");
        tcase_set_tags(tagged, "slow gpu skip timeout");
        tcase_add_loop_test(tagged, test_rows, 1, 3);
        tcase_add_test(tcase_in(suite, "Exit"), test_leaves);
        return run(suite);
    });

static const char troubled[] = "#include <sys/wait.h>\n" CHECK_SOURCE(
    static int is(const char *trouble) { return strcmp(getenv("TROUBLE"), trouble) == 0; }
    static void set_up(void) {
        ck_assert_msg(!is("setup fails"), "no database");
        if (is("setup crashes")) { abort(); }
        if (is("setup exits")) { exit(0); }
        if (is("setup leaves")) { check_waitpid_and_exit(0); }
    }
    static void tear_down(void) { ck_assert_msg(!is("teardown fails"), "still open"); }
    START_TEST(test_one) { if (is("test crashes")) { abort(); } ck_assert(!is("stops early")); }
    START_TEST(test_two) { if (is("test leaves") && !fopen("left", "r") && fopen("left", "w")) { _exit(0); } }
    int main(void) {
        int is_listing = fopen("listed", "wx") != NULL;
        if (is("crashes")) { abort(); }
        if (is("hangs")) { pause(); }
        if (is("idles")) { return 0; }
        Suite *suite = suite_create("First");
        TCase *tcase = tcase_in(suite, "Wide");
        tcase_add_unchecked_fixture(tcase, set_up, tear_down);
        tcase_add_test(tcase, test_one);
        tcase_add_test(tcase, test_two);
        if (is("forks") && fork() > 0) { wait(NULL); return 0; }
        int failed = run(suite);
        if (failed && is("stops early")) { return 1; }
        suite = suite_create("Second");
        tcase_add_loop_test(tcase_in(suite, is("renames") && !is_listing ? "Other" : "Plain"),
                            test_two, 0, 1 + (is("grows") && !is_listing));
        SRunner *second = srunner_create(suite);
        if (getenv("MIXED")) { srunner_set_fork_status(second, CK_FORK); }
        srunner_run_all(second, CK_SILENT);
        if (is("crashes late")) { abort(); }
        srunner_free(second);
        printf("main counted %d\n", failed);
        if (is("leaves at once")) { _exit(0); }
        if (is("complains at once")) { _Exit(4); }
        return failed + is("complains");
    });

static const char lenient[] = CHECK_SOURCE(
    static void raise_early(void) { raise(SIGFPE); }
    static void leave_early(void) { check_waitpid_and_exit(check_fork()); }
    START_TEST(test_exits) { exit(0); }
    START_TEST(test_returns) {}
    START_TEST(test_asserts) { ck_assert(0); }
    START_TEST(test_child) { if (check_fork() == 0) { ck_abort(); } usleep(1000); }
    int main(void) {
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_in(suite, "C");
        tcase_add_test(tcase, test_exits);
        tcase_add_exit_test(tcase, test_returns, 0);
        tcase_add_exit_test(tcase, test_asserts, 1);
        tcase_add_test(tcase, test_child);
        tcase = tcase_in(suite, "Early");
        tcase_add_checked_fixture(tcase, raise_early, NULL);
        tcase_add_test_raise_signal(tcase, test_returns, SIGFPE);
        tcase = tcase_in(suite, "Left");
        tcase_add_checked_fixture(tcase, leave_early, NULL);
        tcase_add_test(tcase, test_asserts);
        return run(suite);
    });

/* Each test waits a while for the other, so they meet only if they run side by side. */
static const char meeting[] = CHECK_SOURCE(
    START_TEST(test_meets) {
        fclose(fopen(_i ? "b" : "a", "w"));
        int turns = atoi(getenv("PATIENCE_MS"));
        while (turns-- > 0 && access(_i ? "a" : "b", F_OK) != 0) { usleep(1000); }
        ck_assert_int_eq(access(_i ? "a" : "b", F_OK), 0);
    }
    int main(void) {
        Suite *suite = suite_create("S");
        tcase_add_loop_test(tcase_in(suite, "C"), test_meets, 0, 2);
        return run(suite);
    });

static const char moving[] = "#include <tine.h>\n" CHECK_SOURCE(
    TEST(test_moved) { ck_assert_int_eq(1, 2); }
    void test_plain(void) { ck_assert_str_eq("a", "a"); }
    START_TEST(test_stays) { ASSERT_EQ(3, 4); }
    int main(void) {
        Suite *suite = suite_create("S");
        tcase_add_test(tcase_in(suite, "C"), test_stays);
        return run(suite);
    });

static const char prepared[] = "#include <pthread.h>\n#include <tine.h>\n" CHECK_SOURCE(
    static int was_forked;
    static void note_fork(void) { was_forked = 1; }
    START_TEST(test_forked) { ck_assert(was_forked); }
    int main(void) {
        pthread_atfork(NULL, NULL, note_fork);
        Suite *suite = suite_create("S");
        tcase_add_test(tcase_in(suite, "C"), test_forked);
        exit(run(suite));
    });

static const char leaking[] = CHECK_SOURCE(
    START_TEST(test_leaks) { ck_assert(malloc(77)); }
    int main(void) {
        Suite *suite = suite_create("S");
        tcase_add_test(tcase_in(suite, "C"), test_leaks);
        return run(suite) + !malloc(55);
    });

static const char overrunning[] = CHECK_SOURCE(
    START_TEST(test_overruns) { usleep(20000); }
    int main(void) {
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_in(suite, "C");
        tcase_set_timeout(tcase, 0.006);
        tcase_add_loop_test(tcase, test_overruns, 0, 20);
        return run(suite);
    });

static const char runnerless[] = CHECK_SOURCE(
    START_TEST(test_stays) { ck_abort(); }
    Suite *make_suite(void) {
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_in(suite, "C");
        tcase_add_test(tcase, test_stays);
        return suite;
    });
/* clang-format on */

FIXTURE(struct project *, with_names, module) {
    return check_project(named);
}

TEST(test_ids_are_distinct_and_can_be_given_back, with_names) {
    const struct run *run = RUNNER(with_names, "-v");
    ASSERT_SUMMARY(run, "3 failed, 3 passed");
    ASSERT_VERDICT(run, "check_a.so::My suite::a/b::test_ready0", "PASSED");
    ASSERT_VERDICT(run, "check_a.so::My suite::a/b::test_ready1", "PASSED");
    ASSERT_VERDICT(run, "check_a.so::test_forgotten", "FAILED");
    ASSERT_STATUS(RUNNER(with_names, "check_a.so::My suite::a/b::test_ready1"), 0);
    ASSERT_STATUS(RUNNER(with_names, "check_a.so::My suite::new\\x0aline::test_rows[1]"), 0);
    ASSERT_STATUS(RUNNER(with_names, "check_a.so::My suite::new\\x0aline::test_rows"), 1);
}

TEST(test_tags_are_markers, with_names) {
    ASSERT_SUMMARY(RUNNER(with_names, "-m", "gpu"), "1 failed, 1 passed, 4 deselected");
    ASSERT_SUMMARY(RUNNER(with_names, "-m", "not slow", "-k", "not leaves and not forgotten"),
                   "2 passed, 4 deselected");
    ASSERT_STATUS(RUNNER(with_names, "-m", "gpus"), 4);
}

PARAMS(const char *, link_flags, "", "-Wl,-Bsymbolic",
       "-fvisibility=hidden -Wl,--exclude-libs,ALL");

TEST(test_a_suite_linked_with_check_itself_works, project, link_flags) {
    project_build(project, "check_a.so", named, .packages = "check", .flags = link_flags);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_OUTPUT(run, strstr(link_flags, "hidden") ? "'test_forgotten' is hidden" : "3 failed");
    project_write(project, "tine.ini", "[tine]\nnot_tests = test_forgotten\n");
    run = RUNNER(project, "-v");
    ASSERT_OUTPUT(run, "2 failed, 3 passed");
    ASSERT_OUTPUT(run, "Assertion 'test_bit(_i) != 4' failed");
    ASSERT_VERDICT(run, "check_a.so::My suite::Exit::test_leaves", "FAILED");
    ASSERT_OUTPUT(run, "compile with `pkg-config --cflags tine-check`");
}

TEST(test_what_check_lets_through_fails) {
    struct project *project = check_project(lenient);
    check_build_natively(project);
    ASSERT_STATUS(RUN(project, "./native"), 0);
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT(run, "4 failed, 2 errors");
    ASSERT_NO_OUTPUT(run, "pkg-config");
}

FIXTURE(struct project *, with_troubles, module) {
    return check_project(troubled);
}

struct trouble {
    const char *id;
    int status;
    const char *summary;
    const char *message;
};

PARAMS(struct trouble, trouble, //
       {.id = "none", 0, "3 passed", "main counted 0"},
       {.id = "crashes", 2, "1 error", "check_a.so by running its main: crashed with SIGABRT"},
       {.id = "idles", 2, "1 error", "the main of check_a.so never starts a runner"},
       {.id = "complains", 1, "3 passed, 1 error", "main of check_a.so ended with status 1"},
       {.id = "leaves at once", 0, "3 passed", "main counted 0"},
       {.id = "complains at once", 1, "3 passed, 1 error", "check_a.so ended with status 4"},
       {.id = "test leaves", 1, "1 failed, 2 passed", "ended before it finished"},
       {.id = "crashes late", 1, "3 passed, 1 error", "SIGABRT"},
       {.id = "stops early", 1, "1 failed, 1 passed, 1 error", "ended before it came to this"},
       {.id = "setup fails", 1, "1 passed, 2 errors", "no database"},
       {.id = "setup crashes", 1, "1 passed, 2 errors", "main counted 1"},
       {.id = "setup exits", 1, "1 passed, 2 errors", "ended before it finished"},
       {.id = "teardown fails", 1, "3 passed, 1 error", "still open"},
       {.id = "test crashes", 1, "1 failed, 2 passed", "main counted 1"},
       {.id = "setup leaves", 1, "1 passed, 2 errors", "ended before it finished"},
       {.id = "forks", 2, "1 error", "only by the process of a suite's main"});

PARAMS(const char *, forking, "all", "none", "second");

TEST(test_trouble_in_main_or_a_fixture_is_told, with_troubles, trouble, forking) {
    struct project *project = project_copy(with_troubles);
    project_setenv(project, "TROUBLE", trouble.id);
    project_setenv(project, "CK_FORK", strcmp(forking, "all") == 0 ? "yes" : "no");
    project_setenv(project, "MIXED", strcmp(forking, "second") == 0 ? "1" : NULL);
    const struct run *run = RUNNER(project, "-s");
    ASSERT_STATUS(run, trouble.status);
    ASSERT_OUTPUT(run, formatted(" %s in ", trouble.summary));
    ASSERT_OUTPUT(run, trouble.message);
}

PARAMS(const char *, change, "grows", "renames");

TEST(test_a_test_that_was_not_listed_is_an_error, with_troubles, change) {
    struct project *project = project_copy(with_troubles);
    project_setenv(project, "TROUBLE", change);
    const struct run *run = RUNNER(project, "-k", "First");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "the main of check_a.so has other tests now than when it was listed");
}

TEST(test_a_main_that_hangs_is_an_error, with_troubles) {
    struct project *project = project_copy(with_troubles);
    project_setenv(project, "TROUBLE", "hangs");
    const struct run *run = RUNNER(project, "--timeout=0.05");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "check_a.so by running its main: timed out");
}

TEST(test_cases_run_side_by_side_only_if_allowed) {
    struct project *project = check_project(meeting);
    project_setenv(project, "PATIENCE_MS", "50");
    ASSERT_SUMMARY(RUNNER(project, "-j2"), "1 failed, 1 passed");
    ASSERT_STATUS(RUN(project, "rm", "a", "b"), 0);
    project_write(project, "tine.ini", "[tine]\ncheck_parallel = other.so check_?.so\n");
    project_setenv(project, "PATIENCE_MS", "3000");
    ASSERT_SUMMARY(RUNNER(project, "-j2"), "2 passed");
}

TEST(test_the_default_timeout_is_checks) {
    struct project *project = check_project(meeting);
    project_setenv(project, "PATIENCE_MS", "30000");
    const char *waiting = "check_a.so::S::C::test_meets[0]";
    project_setenv(project, "CK_TIMEOUT_MULTIPLIER", "0.005");
    ASSERT_OUTPUT(RUNNER(project, waiting), "timed out after 0.02 s");
    project_setenv(project, "CK_DEFAULT_TIMEOUT", "2");
    ASSERT_OUTPUT(RUNNER(project, waiting), "timed out after 0.01 s");
    project_setenv(project, "CK_DEFAULT_TIMEOUT", "0");
    project_setenv(project, "PATIENCE_MS", "20");
    ASSERT_OUTPUT(RUNNER(project, waiting), "Assertion 'access(");
}

/* On a busy machine the keeper may wake too late for some of them. */
TEST(test_a_short_timeout_is_kept) {
    ASSERT_OUTPUT(RUNNER(check_project(overrunning), "-x"), "timed out after 0.006 s");
}

PARAMS(const char *, packages, "tine-check", "tine check");

TEST(test_a_file_can_move_a_test_at_a_time, project, packages) {
    project_build(project, "check_a.so", moving, .packages = packages);
    project_build(project, "test_b.so", CHECK_SOURCE(void test_b(void) { ck_assert_int_lt(6, 5); }),
                  .packages = packages, .flags = "-O1");
    const struct run *run = RUNNER(project, "-v", "--require-assertions");
    ASSERT_SUMMARY(run, "3 failed, 1 passed");
    ASSERT_VERDICT(run, "check_a.so::test_plain", "PASSED");
    ASSERT_OUTPUT(run, "Assertion '1 == 2' failed");
    ASSERT_OUTPUT(run, "ASSERT_EQ(3, 4) failed");
    ASSERT_OUTPUT(run, "Assertion '6 < 5' failed");
}

PARAMS(const char *, compiler, "cc", "c++");

TEST(test_main_may_prepare_for_forks_and_call_exit, project, compiler) {
    project_build(project, "check_a.so", prepared, .packages = "tine-check", .compiler = compiler);
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

PARAMS(const char *, fork_wish, "yes", "no");

MARK(test_valgrind_tells_a_cases_leak_from_that_of_main, requires_program("valgrind"));
TEST(test_valgrind_tells_a_cases_leak_from_that_of_main, fork_wish) {
    skip_if_sanitized("valgrind cannot run it");
    struct project *project = check_project(leaking);
    project_setenv(project, "CK_FORK", fork_wish);
    const struct run *run = RUNNER(project, "--valgrind");
    ASSERT_OUTPUT_MATCHES(run, "^FAILED check_a.so::S::C::test_leaks - .* 77 byte");
    ASSERT_OUTPUT_MATCHES(run, "= 1 failed(, 1 warning)?(, 1 error)? in ");
    /* In one process, the first leak ends the search. */
    const char *of_main = strstr(run->out, "in the teardown of 'check_a.so::main'");
    ASSERT_EQ(of_main != NULL, strcmp(fork_wish, "yes") == 0);
    const char *leak = strstr(run->out, " 55 byte");
    ASSERT(of_main ? leak > of_main : !leak);
}

TEST(test_a_runner_without_a_main_is_an_error) {
    const struct run *run = RUNNER(check_project(CHECK_SOURCE(int go(void) { return run(NULL); })));
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "check_a.so starts a runner of Check's, but has no main");
}

struct linking {
    const char *id;
    const char *packages;
    const char *flags;
    const char *output;
};

#define HIDING "-fvisibility=hidden -Wl,--exclude-libs,ALL"

PARAMS(
    struct linking, linking, //
    {.id = "runner in a library",
     "tine-check",
     "moved.c main.c \"$PWD/librun.so\"",
     "1 failed, 1 passed"},
    {.id = "all hidden", "tine check", "moved.c main.c librun.c " HIDING, "1 failed, 1 passed"},
    {.id = "no main", "tine-check", "moved.c", "ERROR check_a.so - check_a.so adds tests"},
    {.id = "no main, Check's archive",
     "tine check",
     "moved.c",
     "ERROR check_a.so - check_a.so adds tests"},
    {.id = "nothing else", "tine-check", "", "check_a.so adds tests of Check's, but has no main"});

TEST(test_checks_tests_are_never_dropped_in_silence, project, linking) {
    project_build(project, "librun.so", CHECK_SOURCE(int go(Suite * suite) { return run(suite); }),
                  .packages = "tine-check");
    project_write(project, "moved.c", SOURCE(TEST(test_moved) {}));
    project_write(project, "main.c",
                  "void *make_suite(void); int go(void *);\n"
                  "int main(void) { return go(make_suite()); }\n");
    project_build(project, "check_a.so", runnerless, .packages = linking.packages,
                  .flags = linking.flags);
    ASSERT_OUTPUT(RUNNER(project, "--ignore", "librun.so"), linking.output);
}
