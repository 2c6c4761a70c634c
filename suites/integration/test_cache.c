/* --lf, --ff and --changed, and the state that they rest on. */
#include "suites/integration/project.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

/* A case fails for as long as there is a file with its name. */
#define SWITCHED(name) "TEST(" name ") { ASSERT_NE(access(\"" name "\", F_OK), 0); }\n"
#define SUITE_A SOURCE() SWITCHED("test_one") SWITCHED("test_two")
#define SUITE_B SOURCE() SWITCHED("test_three") SWITCHED("test_four")

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", SUITE_A);
    project_build(made, "test_b.so", SUITE_B);
    ASSERT_STATUS(RUN(made, "rm", "test_a.c", "test_b.c"), 0);
    return made;
}

FIXTURE(struct project *, pair, function, built) {
    return project_copy(built);
}

static void fail_once(const struct project *pair, const char *name) {
    project_write(pair, name, "");
    ASSERT_STATUS(RUNNER(pair), 1);
}

static void mend(const struct project *pair, const char *name) {
    ASSERT_STATUS(RUN(pair, "rm", name), 0);
}

TEST(test_lf_reruns_the_failures_until_they_pass, pair) {
    fail_once(pair, "test_three");
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "1 failed, 3 deselected");
    mend(pair, "test_three");
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "1 passed, 3 deselected");
    const struct run *run = RUNNER(pair, "--lf");
    ASSERT_SUMMARY(run, "4 passed");
    ASSERT_OUTPUT(run, "none of these cases failed before");
}

TEST(test_ff_puts_the_failures_first, pair) {
    fail_once(pair, "test_four");
    const struct run *run = RUNNER(pair, "--ff", "-v");
    ASSERT_SUMMARY(run, "1 failed, 3 passed");
    ASSERT_OUTPUT_MATCHES(run, "test_four FAILED.*\n.*test_one PASSED.*\n.*test_two PASSED");
}

TEST(test_a_partial_run_keeps_the_other_failures, pair) {
    project_write(pair, "test_one", "");
    fail_once(pair, "test_three");
    ASSERT_STATUS(RUNNER(pair, "test_a.so::test_two"), 0);
    ASSERT_STATUS(RUNNER(pair, "-k", "four"), 0);
    ASSERT_STATUS(RUNNER(pair, "-x"), 1);
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "2 failed, 2 deselected");
}

TEST(test_failures_are_known_from_any_folder, pair) {
    project_write(pair, "tine.ini", "[tine]\n");
    project_write(pair, "sub/test_two", "");
    ASSERT_STATUS(project_shell(pair, "cd sub && runner .."), 1);
    ASSERT_VERDICT(RUNNER(pair, "--lf", "-v"), "test_a.so::test_two", "PASSED");
}

TEST(test_a_renamed_test_is_not_hidden, pair) {
    project_write(pair, "test_one", "");
    fail_once(pair, "test_three");
    mend(pair, "test_three");
    project_build(pair, "test_a.so", SOURCE(TEST(test_renamed) { FAIL("still"); }));
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "1 failed, 1 passed, 1 deselected");
}

TEST(test_a_renamed_suite_is_not_hidden, pair) {
    project_write(pair, "test_one", "");
    fail_once(pair, "test_three");
    mend(pair, "test_three");
    ASSERT_STATUS(RUN(pair, "mv", "test_a.so", "test_c.so"), 0);
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "1 failed, 3 passed");
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "1 failed, 3 deselected");
}

TEST(test_a_collection_error_counts_as_a_failure_of_the_suite, pair) {
    fail_once(pair, "test_three");
    ASSERT_STATUS(project_shell(pair, "mv test_a.so saved && echo junk >test_a.so"), 0);
    ASSERT_STATUS(RUNNER(pair, "--lf"), 2);
    ASSERT_STATUS(RUN(pair, "mv", "saved", "test_a.so"), 0);
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "1 failed, 2 passed, 1 deselected");
}

TEST(test_a_later_repeat_does_not_clear_a_failure, project) {
    project_build(
        project, "test_a.so",
        SOURCE(TEST(test_first_time) { ASSERT_NE(unlink("once"), 0);
                  } TEST(test_fine){}));
    project_write(project, "once", "");
    ASSERT_STATUS(RUNNER(project, "--repeat=2", "-j1"), 1);
    ASSERT_SUMMARY(RUNNER(project, "--lf"), "1 passed, 1 deselected");
}

TEST(test_changed_is_idle_after_a_green_run, pair) {
    ASSERT_SUMMARY(RUNNER(pair, "--changed"), "4 passed");
    ASSERT_STATUS(RUN(pair, "touch", "test_a.so"), 0);
    const struct run *run = RUNNER(pair, "--changed");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT(run, "nothing has changed; left out 2 unchanged suites");
    ASSERT_STATUS(RUNNER(pair, "--changed", "-k", "nothing"), 5);
    ASSERT_SUMMARY(RUNNER(pair, "--changed", "--require-assertions"), "4 passed");
}

PARAMS(const char *, stricter, "--leaks", "--fail-allocations", "--fail-io", "--examples=2000",
       "--seed=7", "--external");

TEST(test_green_does_not_hold_under_a_stricter_option, pair, stricter) {
    ASSERT_STATUS(RUNNER(pair), 0);
    ASSERT_OUTPUT_MATCHES(RUNNER(pair, "--changed", stricter), "= 4 passed(, 1 warning)? in ");
    ASSERT_OUTPUT(RUNNER(pair, "--changed", stricter), "nothing has changed");
}

TEST(test_only_a_whole_passing_suite_is_green, pair) {
    ASSERT_STATUS(RUNNER(pair, "test_a.so::test_one", "test_b.so"), 0);
    ASSERT_STATUS(RUNNER(pair, "-k", "two"), 0);
    ASSERT_SUMMARY(RUNNER(pair, "--changed"), "2 passed, 2 deselected");
    fail_once(pair, "test_four");
    ASSERT_SUMMARY(RUNNER(pair, "--changed"), "1 failed, 1 passed, 2 deselected");
}

TEST(test_a_case_that_was_not_run_keeps_its_suite_from_green, project) {
    project_build(project, "test_a.so",
                  SOURCE(MARK(test_far, external); TEST(test_far) { FAIL("no"); }));
    ASSERT_STATUS(RUNNER(project), 0);
    ASSERT_STATUS(RUNNER(project, "--changed", "--external"), 1);
}

MARK(test_changed_follows_libraries_and_conftests, slow);
TEST(test_changed_follows_libraries_and_conftests, pair) {
    project_build(pair, "lib/libdeep.so", "int deep(void) { return 1; }", .packages = "");
    project_build(pair, "lib/libnear.so", "int deep(void); int near(void) { return deep(); }",
                  .flags = "-Llib -ldeep -Wl,-rpath,'$ORIGIN'", .packages = "");
    project_build(pair, "sub/test_c.so",
                  SOURCE(int near(void); TEST(test_near) { ASSERT_EQ(near(), 1); }),
                         .flags = "-Llib -lnear -Wl,-rpath,'$ORIGIN/../lib'");
    ASSERT_SUMMARY(RUNNER(pair), "5 passed");
    project_build(pair, "sub/conftest.so", SOURCE(FIXTURE(int, one, function) { return 1; }));
    ASSERT_SUMMARY(RUNNER(pair, "--changed"), "1 passed, 4 deselected");
    project_build(pair, "lib/libdeep.so", "int deep(void) { return 2; }", .packages = "");
    ASSERT_SUMMARY(RUNNER(pair, "--changed"), "1 failed, 4 deselected");
}

static ino_t inode_of_results(const struct project *pair) {
    struct stat status;
    ASSERT_EQ(stat(project_path(pair, ".tine_cache/results"), &status), 0);
    return status.st_ino;
}

TEST(test_a_run_with_no_news_writes_nothing, pair) {
    ASSERT_STATUS(RUNNER(pair, "-k", "not one"), 0);
    ino_t before = inode_of_results(pair);
    ASSERT_STATUS(RUNNER(pair, "--collect-only"), 0);
    ASSERT_STATUS(RUNNER(pair, "--changed", "test_b.so"), 0);
    ASSERT_EQ(inode_of_results(pair), before);
    ASSERT(strstr(project_read(pair, ".tine_cache/.gitignore"), "\n*\n"));
}

PARAMS(const char *, damage, "truncate -s 40", "truncate -s 0", "sed -i s/test_one/test_two/");

TEST(test_a_damaged_store_is_an_empty_one, pair, damage) {
    fail_once(pair, "test_one");
    ASSERT_STATUS(project_shell(pair, "%s .tine_cache/results", damage), 0);
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "1 failed, 3 passed");
}

TEST(test_a_full_disk_is_a_warning_and_hides_no_failure, pair) {
    fail_once(pair, "test_one");
    mend(pair, "test_one");
    project_write(pair, "test_three", "");
    const struct run *run = project_shell(pair, "(ulimit -f 0; runner; echo status $?) | cat");
    ASSERT_OUTPUT(run, "cannot write .tine_cache/results");
    ASSERT_OUTPUT(run, "status 1");
    ASSERT_VERDICT(RUNNER(pair, "--lf", "-v"), "test_b.so::test_three", "FAILED");
}

TEST(test_a_cache_that_cannot_be_made_is_one_warning, pair) {
    project_write(pair, ".tine_cache", "in the way");
    const struct run *run = RUNNER(pair, "--lf");
    ASSERT_STATUS(run, 0);
    ASSERT_SUMMARY(run, "4 passed, 1 warning");
}

static struct run *start_waiting_run(const struct project *pair) {
    project_build(pair, "test_w.so", SOURCE(TEST(test_waits) {
                      fclose(fopen("started", "w"));
                      while (access("go", F_OK) != 0) {
                          usleep(1000);
                      }
                      FAIL("late");
                  }));
    struct run *waiting = START(pair, "runner", "test_w.so");
    run_wait_for_file(waiting, project_path(pair, "started"));
    return waiting;
}

TEST(test_two_runs_in_one_folder_both_count, pair) {
    struct run *waiting = start_waiting_run(pair);
    project_write(pair, "test_one", "");
    ASSERT_STATUS(RUNNER(pair, "test_a.so"), 1);
    project_write(pair, "go", "");
    ASSERT_STATUS(run_wait(waiting), 1);
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "2 failed, 3 deselected");
}

TEST(test_a_killed_run_leaves_the_state_whole, pair) {
    fail_once(pair, "test_one");
    struct run *waiting = start_waiting_run(pair);
    run_signal(waiting, SIGKILL);
    ASSERT_STATUS(run_wait(waiting), 128 + SIGKILL);
    ASSERT_SUMMARY(RUNNER(pair, "--lf"), "1 failed, 4 deselected");
}

TEST(test_a_library_that_is_replaced_during_the_run_is_not_taken_for_tested, project) {
    project_build(project, "libcode.so", "int code(void) { return 1; }", .packages = "");
    project_build(
        project, "test_a.so",
        SOURCE(int code(void); TEST(test_it) { ASSERT_EQ(system("cp libcode.so copy && mv copy libcode.so"), code() - 1);
                  }),
               .flags = "-L. -lcode -Wl,-rpath,'$ORIGIN'");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_SUMMARY(RUNNER(project, "--changed"), "1 passed");
}

MARK(test_a_case_that_was_long_starts_first, slow);
TEST(test_a_case_that_was_long_starts_first, project) {
    project_build(project, "test_long.so", SOURCE(
        static void note(const char *name) {
            FILE *log = fopen("order.txt", "a");
            fputs(name, log);
            fclose(log);
        }
        PARAMS(int, row, 1, 2, 3, 4, 5, 6, 7, 8);
        MARK(test_short, lock("short"));
        TEST(test_short, row) { note("s"); usleep(10000); }
        MARK(test_barrier, serial);
        TEST(test_barrier) {}
        TEST(test_long) { note("L"); usleep(400000); }));
    ASSERT_STATUS(RUNNER(project, "-j", "2"), 0);
    ASSERT_EQ(project_read(project, "order.txt"), "ssssssssL");
    project_write(project, "order.txt", "");
    const struct run *run = RUNNER(project, "-j", "2", "-v");
    ASSERT_OUTPUT_MATCHES(run, "test_barrier PASSED.*\n.*test_long PASSED");
    ASSERT_MATCHES(project_read(project, "order.txt"), "^s*Ls+$");
}
