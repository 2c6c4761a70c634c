/* Rewinding must be invisible: generated cases give the same report with it and without. */
#include "suites/integration/project.h"

#include <stdlib.h>
#include <string.h>

static struct project *project_with_subject(const char *suite, const char *file,
                                            const char *flags) {
    skip_unless_rewinding();
    if (strstr(flags, "-fsanitize=leak")) {
        skip_if_sanitized("LSan's own runtime cannot join it");
    }
    struct project *made = project_new();
    const char *path = checkout_path(formatted("suites/integration/subjects/%s", file));
    project_build(made, suite, formatted("#include \"%s\"\n", path), .flags = flags);
    return made;
}

FIXTURE(struct project *, dirty, module) {
    struct project *made = project_with_subject("test_dirty.so", "dirty.c", "-fno-builtin -lm");
    project_setenv(made, "REPLACED", "old");
    project_setenv(made, "REMOVED", "there");
    project_setenv(made, "EDITED", "whole");
    return made;
}

/* It lacks what rightly differs: times, and the option in the commands for a rerun. */
static const char *report_with(const struct project *project, const char *isolation) {
    const struct run *run = project_shell(
        project, "runner -j 1 -v -rA --isolate=%s | sed -e '/^rerun:/d' -e '$s/ in .*//'",
        isolation);
    ASSERT_NO_OUTPUT(run, "EXPECT");
    ASSERT_NO_OUTPUT(run, "ASSERT");
    return run->out;
}

static long count_processes(const struct project *project) {
    return strtol(project_read(project, "processes.txt"), NULL, 10);
}

PARAMS(int, seed, 1, 2, 3);

MARK(test_the_report_is_the_same_as_with_a_fork_for_each_case, slow);
TEST(test_the_report_is_the_same_as_with_a_fork_for_each_case, dirty, seed) {
    struct project *copy = project_copy(dirty);
    project_setenv(copy, "SEED", formatted("%d", seed));
    const char *forked = report_with(copy, "fork");
    ASSERT_MATCHES(forked, "timed out after 0.5 s");
    ASSERT_MATCHES(forked, "= [0-9]+ failed, [0-9]+ passed, [0-9]+ skipped");
    ASSERT_EQ(count_processes(copy), 300);
    ASSERT_EQ(report_with(copy, "case"), forked);
    ASSERT_LT(count_processes(copy), 150);
}

TEST(test_the_cases_do_notice_a_shared_process, dirty) {
    const struct run *run =
        RUNNER(project_copy(dirty), "test_dirty.so", "--isolate=suite", "--limit", "70");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "EXPECT_EQ(initialised, 7) failed");
    ASSERT_OUTPUT(run, "EXPECT_EQ(getenv(\"REMOVED\"), \"there\") failed");
    ASSERT_OUTPUT(run, "EXPECT_EQ(fegetround(), FE_TONEAREST) failed");
    ASSERT_OUTPUT(run, "EXPECT_LT(visit_stack(0), 100) failed");
}

PARAMS(const char *, sanitizers, "", "-fsanitize=address,undefined", "-fsanitize=leak");

FIXTURE(struct project *, calling, module, sanitizers) {
    struct project *made = project_with_subject("test_calling.so", "calling.c",
                                                formatted("-D_GNU_SOURCE %s", sanitizers));
    project_write(made, "data.txt", "0123456789abcdefghijklmnopqrstuvwxyz");
    return made;
}

MARK(test_system_calls_give_the_same_report_as_with_forks, slow);
TEST(test_system_calls_give_the_same_report_as_with_forks, calling, seed) {
    struct project *copy = project_copy(calling);
    project_setenv(copy, "SEED", formatted("%d", seed));
    const char *forked = report_with(copy, "fork");
    ASSERT_MATCHES(forked, "= 240 passed");
    ASSERT_EQ(report_with(copy, "case"), forked);
}

/* Otherwise the comparison above would hold for the wrong reason. */
MARK(test_the_deeds_that_can_be_put_back_end_no_process, slow);
TEST(test_the_deeds_that_can_be_put_back_end_no_process, calling) {
    const struct run *run = RUNNER(project_copy(calling), "-j", "1", "-vv");
    ASSERT_SUMMARY(run, "240 passed");
    ASSERT_OUTPUT_MATCHES(run, "^[0-9]+ of 240 cases rewound; forks were due to: ((the start of a "
                               "batch|processor time|many written pages) .[0-9]+.(, )?)+$");
    ASSERT_OUTPUT_MATCHES(run, "^(1[2-9].|2..) of");
}

TEST(test_vv_tells_what_made_cases_fork, project) {
    skip_unless_rewinding();
    project_build(project, "test_a.so", SOURCE(
        PARAMS(int, row, 1, 2, 3, 4, 5, 6);
        MARK(test_row, lock("all"));
        TEST(test_row, tmp_path, row) { if (row == 2) { getpid(); } if (row == 4) { abort(); } }));
    ASSERT_OUTPUT(RUNNER(project, "-vv"), "3 of 6 cases rewound; forks were due to: a crash or an "
                                          "exit (1), getpid (1), the start of a batch (1)");
    ASSERT_OUTPUT(RUNNER(project, "-vv", "--isolate=fork"), "0 of 6 cases rewound");
    ASSERT_NO_OUTPUT(RUNNER(project, "-v"), "rewound");
}

MARK(test_each_deed_shows_in_a_shared_process, slow);
TEST(test_each_deed_shows_in_a_shared_process, calling) {
    static const char *const signs[] = {"fcntl(HIGH_FD, F_GETFD), -1",
                                        "flock(fd, LOCK_EX | LOCK_NB), 0",
                                        "F_OFD_SETLK",
                                        "!is_readable(FAR_AWAY)",
                                        "!is_readable(wide.reserve)",
                                        "*wide.own == 'w'",
                                        "wide.heap_end, LARGE",
                                        "untouched[at], 0",
                                        "handler_of(SIGUSR1)",
                                        "handler_of(SIGUSR2)",
                                        "handler_of(SIGSEGV)",
                                        "sigprocmask(SIG_BLOCK",
                                        "getitimer(ITIMER_REAL",
                                        "getitimer(ITIMER_PROF",
                                        "getcwd(folder",
                                        "umask(022), 022",
                                        "getrlimit(RLIMIT_NOFILE"};
    const struct run *run = RUNNER(project_copy(calling), "--isolate=suite", "--limit", "18");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        ASSERT_OUTPUT(run, signs[i]);
    }
}

PARAMS(const char *, leak_checker, "-fsanitize=address,undefined", "-fsanitize=leak");

MARK(test_each_leak_is_charged_to_its_own_case, slow);
TEST(test_each_leak_is_charged_to_its_own_case, leak_checker) {
    const struct run *run =
        RUNNER(project_with_subject("test_leaking.so", "leaking.c", leak_checker), "-j", "1", "-q");
    ASSERT_SUMMARY(run, "14 failed, 46 passed");
    ASSERT_EQ(run_count(run, "FAILED test_leaking.so::test_loses_"), 14);
    ASSERT_EQ(run_count(run, "[2] - "), 14);
    ASSERT_NO_OUTPUT(run, "crashed");
}

/* UBSan tells of each place once, and ASan remembers what was freed; both in rewound memory. */
MARK(test_each_finding_is_charged_to_its_own_case, slow);
TEST(test_each_finding_is_charged_to_its_own_case, project) {
    project_build(project, "test_a.so", SOURCE(
        PARAMS(int, row, 1, 2, 3, 4, 5, 6);
        FIXTURE(char *, block, module) { char *made = malloc(8); tine_defer(free, made); return made; }
        TEST(test_sum, row) { volatile int large = 2147483647; large += row % 2 == 0; }
        TEST(test_index, block, row) { block[row % 2 ? 7 : 8] = 1; }
        TEST(test_free, block, row) { *block = 1; free(block); if (row % 2 == 0) { *block = 2; } }
    ), .flags = "-fsanitize=address,undefined");
    const struct run *run = RUNNER(project, "-j", "1", "-v");
    ASSERT_SUMMARY(run, "9 failed, 9 passed");
    ASSERT_OUTPUT_MATCHES(run, "^FAILED .*test_sum.6. - .*signed-integer-overflow");
    ASSERT_OUTPUT_MATCHES(run, "^FAILED .*test_index.6. - .*heap-buffer-overflow");
    ASSERT_OUTPUT_MATCHES(run, "^FAILED .*test_free.6. - .*heap-use-after-free");
}

FIXTURE(struct project *, unusual, module) {
    return project_with_subject("test_unusual.so", "unusual_processes.c", "-D_GNU_SOURCE");
}

/* Each runs alone, since rewinding pauses after cases that end their process. */
PARAMS(const char *, oddity, "division", "sleep", "missing", "forbidden", "unreadable",
       "processor_time", "gs_base", "robust", "schedules");

TEST(test_handlers_clocks_and_registers_do_not_show_it, unusual, oddity) {
    if (strcmp(oddity, "processor_time") == 0) {
        skip_if_sanitized("a process takes milliseconds to start");
    }
    ASSERT_SUMMARY(RUNNER(project_copy(unusual), "test_unusual.so", "-j", "1", "-k", oddity),
                   "6 passed, 48 deselected");
}

TEST(test_a_library_may_own_the_restartable_sequences, unusual) {
    struct project *copy = project_copy(unusual);
    project_setenv(copy, "GLIBC_TUNABLES", "glibc.pthread.rseq=0");
    ASSERT_SUMMARY(RUNNER(copy, "test_unusual.so", "-j", "1", "-k", "schedules"),
                   "6 passed, 48 deselected");
}
