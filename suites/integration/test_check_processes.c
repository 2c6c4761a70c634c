/* What a Check suite's processes do besides its tests: exit handlers, redirected output, runners of
 * their own, and leaks. */
#include "runtime/platform/reaper.h"
#include "suites/integration/test_check.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const char exiting[] = CHECK_SOURCE(
    static int is_lost, is_broken;
    static void audit(void) { if (is_lost) { abort(); } }
    static void verify(void) { ck_abort_msg("never called"); }
    __attribute__((destructor)) static void unload(void) { ck_assert(!is_broken); }
    static void leave(void) { _exit(0); }
    START_TEST(test_quiet) { if (_i) { atexit(leave); } }
    START_TEST(test_registers) { atexit(verify); }
    START_TEST(test_loses) { is_lost = 1; }
    START_TEST(test_breaks) { is_broken = 1; }
    START_TEST(test_forks) { pid_t pid = check_fork(); is_lost = pid > 0; check_waitpid_and_exit(pid); }
    int main(void) {
        atexit(audit);
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_in(suite, "C");
        tcase_add_loop_test(tcase, test_quiet, 0, 2);
        tcase_add_loop_test(tcase, test_registers, 0, 2);
        tcase_add_test(tcase, test_loses);
        tcase_add_test_raise_signal(tcase, test_loses, SIGABRT);
        tcase_add_test(tcase, test_breaks);
        tcase_add_test(tcase, test_forks);
        int failed = run(suite);
        is_broken = getenv("BREAK") != NULL;
        return failed;
    });

/* The suite itself has no handler and no destructor. */
static const char auditing_library[] = SOURCE(
    int balance;
    struct auditor { ~auditor() { if (balance != 0) { abort(); } } } auditor;);

static const char audited[] = CHECK_SOURCE(
    extern int balance;
    START_TEST(test_spends) { balance -= _i; }
    int main(void) {
        Suite *suite = suite_create("S");
        tcase_add_loop_test(tcase_in(suite, "C"), test_spends, -1, 2);
        return run(suite);
    });

static const char redirecting[] = CHECK_SOURCE(
    static int saved;
    static void redirect(void) { saved = dup(2); ck_assert(freopen("errors", "w", stderr)); }
    static void restore(void) { dup2(saved, 2); close(saved); }
    static void close_it(void) { close(2); }
    START_TEST(test_is_silent) {
        fputs(_i ? "a complaint" : "", stderr);
        fflush(stderr);
        ck_assert_int_eq(fgetc(fopen("errors", "r")), EOF);
    }
    START_TEST(test_says_why) { dprintf(2, "the reason is %d", 6 * 7); ck_abort(); }
    START_TEST(test_passes) {}
    int main(void) {
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_in(suite, "Redirected");
        tcase_add_unchecked_fixture(tcase, redirect, restore);
        tcase_add_loop_test(tcase, test_is_silent, 0, 2);
        tcase_add_test(tcase_in(suite, "Restored"), test_says_why);
        tcase = tcase_in(suite, "Closed");
        tcase_add_unchecked_fixture(tcase, close_it, NULL);
        tcase_add_test(tcase, test_passes);
        return run(suite);
    });

static const char nesting[] = CHECK_SOURCE(
    static int depth;
    static void go_down(void) { depth++; }
    static void refuse(void) { ck_abort_msg("not ready"); }
    START_TEST(inner_rows) { ck_assert_int_eq(_i, depth); ck_assert_str_eq(tcase_name(), "inner_rows"); }
    START_TEST(inner_crashes) { raise(SIGSEGV); }
    START_TEST(inner_exits) { exit(3); }
    START_TEST(inner_hangs) { pause(); }
    static int run_inner(enum fork_status forking) {
        Suite *suite = suite_create("Inner");
        TCase *tcase = tcase_in(suite, "Rows");
        tcase_add_unchecked_fixture(tcase, go_down, NULL);
        tcase_add_loop_test(tcase, inner_rows, 0, 2);
        tcase = tcase_in(suite, "Unready");
        tcase_add_checked_fixture(tcase, refuse, NULL);
        tcase_add_test(tcase, inner_rows);
        if (forking == CK_FORK) {
            tcase = tcase_in(suite, "Violent");
            tcase_add_test(tcase, inner_crashes);
            tcase_add_test_raise_signal(tcase, inner_crashes, SIGSEGV);
            tcase_add_test(tcase, inner_exits);
            tcase_add_exit_test(tcase, inner_exits, 3);
            tcase = tcase_in(suite, "Late");
            tcase_set_timeout(tcase, 0.02);
            tcase_add_test(tcase, inner_hangs);
        }
        SRunner *runner = srunner_create(suite);
        srunner_set_fork_status(runner, forking);
        srunner_set_log(runner, forking == CK_FORK ? "forked" : "unforked");
        srunner_run_all(runner, CK_SILENT);
        int failed = srunner_ntests_failed(runner);
        srunner_free(runner);
        return failed;
    }
    static void run_first(void) { ck_assert_int_eq(run_inner(CK_NOFORK), 2); depth = 0; }
    START_TEST(test_counts) { ck_assert_int_eq(run_inner(CK_FORK), 5 + _i); }
    int main(void) {
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_in(suite, "C");
        tcase_add_unchecked_fixture(tcase, run_first, NULL);
        tcase_add_loop_test(tcase, test_counts, 0, 2);
        return run(suite);
    });

static const char leaking[] = CHECK_SOURCE(
    static void leak_in(const char *where) {
        if (strcmp(getenv("LEAK"), where) == 0) { ck_assert(malloc(33)); }
    }
    static void set_up(void) {
        leak_in("setup");
        if (strcmp(getenv("LEAK"), "failed setup") == 0) { ck_assert(!malloc(33)); }
    }
    static void tear_down(void) { leak_in("teardown"); }
    START_TEST(test_plain) {}
    START_TEST(test_forks) {
        void *volatile held = malloc(44);
        leak_in("fork");
        check_waitpid_and_exit(check_fork());
    }
    START_TEST(test_exits) { leak_in("exit"); exit(3); }
    int main(void) {
        leak_in("start");
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_in(suite, "Wide");
        tcase_add_unchecked_fixture(tcase, set_up, tear_down);
        tcase_add_loop_test(tcase, test_plain, 0, 2);
        tcase = tcase_in(suite, "Later");
        tcase_add_test(tcase, test_forks);
        tcase_add_exit_test(tcase, test_exits, 3);
        tcase_add_test(tcase, test_plain);
        void *volatile held = malloc(44);
        int failed = run(suite);
        leak_in("end");
        exit(failed);
    });

static const char detaching[] = CHECK_SOURCE(
    START_TEST(test_detaches) {
        int gone[2];
        ck_assert_int_eq(pipe(gone), 0);
        if (fork() == 0) { setsid(); close(gone[1]); usleep(5000); ck_abort(); }
        close(gone[1]);
        ck_assert_int_eq(read(gone[0], gone, 1), 0);
    }
    START_TEST(test_lingers) { if (fork() == 0) { setsid(); sleep(100); } }
    static int server[2];
    START_TEST(test_bystander) { usleep(50000); ck_assert_int_eq(write(server[1], "", 1), 1); }
    int main(void) {
        if (pipe(server) != 0) { return 1; }
        if (getenv("SERVER") && fork() == 0) {
            close(server[1]);
            if (fork() == 0) { while (read(server[0], server + 1, 1) > 0) {} }
            _exit(0);
        } else if (getenv("SERVER")) {
            close(server[0]);
        }
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_in(suite, "C");
        tcase_add_test(tcase, test_detaches);
        tcase_add_test(tcase, test_lingers);
        tcase_add_test(tcase, test_bystander);
        return run(suite);
    });

static const char aborting[] = CHECK_SOURCE()
    "static int runs;\n"
    "__attribute__((destructor)) static void once(void) { if (runs++) { _exit(7); } }\n"
    "START_TEST(test_aborts) {\n"
    "    abort(); }\n"
    "START_TEST(test_returns) {\n"
    "    ck_assert(1); }\n"
    "int main(void) {\n"
    "    Suite *suite = suite_create(\"S\");\n"
    "    TCase *tcase = tcase_in(suite, \"C\");\n"
    "    tcase_add_loop_test_raise_signal(tcase, test_aborts, SIGABRT, 0, 2);\n"
    "    tcase_add_loop_test(tcase, test_returns, 0, 3);\n"
    "    return run(suite); }\n";
/* clang-format on */

/* Runs the suite both ways, and requires the same text in `files`. */
static const struct run *run_beside_check(struct project *project, const char *files) {
    check_build_natively(project);
    project_setenv(project, "CK_LOG_FILE_NAME", "log");
    ASSERT_NE(RUN(project, "./native")->status, 0);
    const char *natively = project_shell(project, "cat %s && rm %s", files, files)->out;
    ASSERT_MATCHES(natively, "^Results for all suites run");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_EQ(project_shell(project, "cat %s", files)->out, natively);
    return run;
}

FIXTURE(struct project *, with_handlers, module) {
    return check_project(exiting);
}

TEST(test_exit_handlers_and_destructors_run_after_each_test, with_handlers) {
    const struct run *run = run_beside_check(project_copy(with_handlers), "log");
    ASSERT_SUMMARY(run, "5 failed, 3 passed");
    ASSERT_OUTPUT(run, "test_registers[1] - never called");
}

TEST(test_destructors_run_after_main, with_handlers) {
    struct project *project = project_copy(with_handlers);
    ASSERT_SUMMARY(RUNNER(project, "-k", "quiet"), "2 passed, 6 deselected");
    project_setenv(project, "BREAK", "1");
    const struct run *run = RUNNER(project, "-k", "quiet");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "Assertion '!is_broken' failed");
}

TEST(test_cases_that_share_a_process_leave_its_handlers_alone, with_handlers) {
    const struct run *run =
        RUNNER(project_copy(with_handlers), "--isolate=suite", "-k", "quiet or loses0");
    ASSERT_SUMMARY(run, "3 passed, 5 deselected");
}

TEST(test_the_destructors_of_a_library_run_too, project) {
    project_build(project, "libaudit.so", auditing_library, .compiler = "c++");
    project_build(project, "check_a.so", audited, .packages = "tine-check",
                  .flags = "\"$PWD/libaudit.so\"");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_SUMMARY(run, "2 failed, 1 passed");
    ASSERT_VERDICT(run, "check_a.so::S::C::test_spends[0]", "PASSED");
}

TEST(test_tests_write_where_a_fixture_has_redirected_them) {
    const struct run *run = run_beside_check(check_project(redirecting), "log errors");
    ASSERT_SUMMARY(run, "2 failed, 2 passed");
    ASSERT_VERDICT(run, "check_a.so::S::Redirected::test_is_silent[1]", "FAILED");
    ASSERT_OUTPUT(run, "the reason is 42");
}

/* With a server, main has a child and a detached process of its own. */
PARAMS(const char *, server, NULL, "1");

TEST(test_a_detached_child_fails_its_own_test, server) {
    if (!reaper_can_adopt()) {
        SKIP("no process can adopt orphans here");
    }
    struct project *project = check_project(detaching);
    project_setenv(project, "SERVER", server);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_OUTPUT_MATCHES(run, "::test_lingers\n.*left a child process running");
    ASSERT_VERDICT(run, "check_a.so::S::C::test_detaches", "FAILED");
    ASSERT_VERDICT(run, "check_a.so::S::C::test_bystander", "PASSED");
}

TEST(test_a_test_or_fixture_can_start_a_runner) {
    const struct run *run = run_beside_check(check_project(nesting), "log forked unforked");
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
    ASSERT_VERDICT(run, "check_a.so::S::C::test_counts[0]", "PASSED");
}

FIXTURE(struct project *, with_leaks, module) {
    struct project *made = project_new();
    project_build(made, "check_a.so", leaking, .packages = "tine-check",
                  .flags = "-fsanitize=address");
    return made;
}

struct leak {
    const char *id;
    const char *summary;
    const char *report;
};

PARAMS(struct leak, leak, //
       {.id = "none", "5 passed", "::Later::test_plain PASSED"},
       {.id = "start", "5 errors", "setup of .*check_a.so::main"},
       {.id = "setup", "3 passed, 2 errors", "^ERROR .*::Wide::test_plain.1. - .* 33 byte"},
       {.id = "failed setup", "3 passed, 2 errors", "^ERROR .*::Wide::test_plain.1. - Assertion"},
       {.id = "teardown", "5 passed, 1 error", "^ERROR check_a.so - .*'Wide'.* 33 byte"},
       {.id = "fork", "1 failed, 4 passed", "^FAILED .*::test_forks - .* 33 byte"},
       {.id = "exit", "1 failed, 4 passed", "^FAILED .*::test_exits - .* 33 byte"},
       {.id = "end", "5 passed, 1 error", "teardown of .*check_a.so::main"});

PARAMS(const char *, forking, "yes", "no");

TEST(test_a_leak_is_charged_to_what_made_it, with_leaks, leak, forking) {
    struct project *project = project_copy(with_leaks);
    project_setenv(project, "LEAK", leak.id);
    project_setenv(project, "CK_FORK", forking);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_SUMMARY(run, leak.summary);
    ASSERT_OUTPUT_MATCHES(run, leak.report);
}

PARAMS(const char *, coverage_flags, "--coverage", "--coverage -s");

TEST(test_each_case_is_counted_once_however_it_ends, project, coverage_flags) {
    project_build(project, "check_a.so", aborting, .packages = "tine-check",
                  .flags = coverage_flags);
    ASSERT_SUMMARY(RUNNER(project), "5 passed");
    const struct run *run = project_shell(project, "gcov -t *.gcda");
    ASSERT_OUTPUT_MATCHES(run, "^ +2: +[0-9]+: +abort");
    ASSERT_OUTPUT_MATCHES(run, "^ +3\\*?: +[0-9]+: +ck_assert\\(1");
}
