/* <tine/run.h>, called from here and from the program in its manual. */
#include "suites/integration/project.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <tine/run.h>
#include <unistd.h>

#define OPTIONS(project, ...) (&(struct tine_run_options){.folder = (project)->folder, __VA_ARGS__})

MARK_FILE(integration);

FIXTURE(struct project *, tree, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", SOURCE(
        MARK(test_passes, smoke);
        TEST(test_passes) { puts("hello"); ASSERT(1); }
        MARK(test_fails, level(5));
        TEST(test_fails) { ASSERT_EQ(1 + 1, 3); }));
    project_build(made, "./-part/test_b.so", SOURCE(TEST(test_skips) { SKIP("not here"); }));
    return made;
}

static void free_report(void *report) {
    tine_report_free(report);
}

static const struct tine_report *kept(struct tine_report *report) {
    tine_defer(free_report, report);
    return report;
}

TEST(test_collects_without_running, tree) {
    const struct tine_report *report = kept(tine_run_collect(OPTIONS(tree, .keywords = "test_a")));
    ASSERT_EQ(report->status, TINE_EXIT_PASSED);
    ASSERT_EQ(report->problem, NULL);
    ASSERT_EQ(report->result_count, 0);
    ASSERT_EQ(report->deselected, 1);
    ASSERT_EQ(report->case_count, 2);
    ASSERT_EQ(report->cases[0]->id, "test_a.so::test_passes");
    ASSERT_EQ(report->cases[0]->marker_count, 1);
    ASSERT_EQ(report->cases[0]->markers[0]->name, "smoke");
}

TEST(test_gives_the_whole_tree_as_data, tree) {
    ASSERT_EQ(chdir(tree->folder), 0);
    const struct tine_report *report = kept(tine_run_tests(NULL));
    ASSERT_EQ(report->status, TINE_EXIT_FAILED);
    ASSERT_EQ(report->problem, NULL);
    ASSERT_EQ(report->result_count, 3);
    ASSERT_EQ(report->outcomes[TINE_FAILED], 1);
    ASSERT_EQ(report->results[0].reason, "not here");
    ASSERT_EQ(report->results[1].out.bytes, "hello\n");
    ASSERT_EQ(report->results[2].findings[0].kind, TINE_ASSERTION);
    ASSERT_MATCHES(report->results[2].findings[0].text.bytes, "1 \\+ 1");
}

TEST(test_the_callers_own_json_report_is_written_too, tree, project) {
    const char *option = formatted("--json=%s", project_path(project, "own.json"));
    const struct tine_report *report =
        kept(tine_run_tests(OPTIONS(tree, .arguments = WORDS(option))));
    ASSERT_EQ(report->problem, NULL);
    ASSERT_EQ(report->result_count, 3);
    ASSERT_SUMMARY(RUN(project, "tine-report", "merge", "own.json"),
                   "1 failed, 1 passed, 1 skipped");
}

TEST(test_selects_a_module_a_level_or_a_marker, tree) {
    const struct tine_report *module =
        kept(tine_run_tests(OPTIONS(tree, .targets = WORDS("-part"))));
    ASSERT_EQ(module->result_count, 1);
    ASSERT_EQ(module->outcomes[TINE_SKIPPED], 1);

    const struct tine_report *level = kept(tine_run_tests(OPTIONS(tree, .level = 4, .jobs = 1)));
    ASSERT_EQ(level->status, TINE_EXIT_PASSED);
    ASSERT_EQ(level->result_count, 2);

    ASSERT_EQ(kept(tine_run_tests(OPTIONS(tree, .markers = "slow")))->status,
              TINE_EXIT_NOTHING_SELECTED);
}

TEST(test_says_why_nothing_ran, tree, project) {
    const struct tine_report *report = kept(tine_run_tests(OPTIONS(tree, .level = 11)));
    ASSERT_EQ(report->status, TINE_EXIT_USAGE);
    ASSERT_MATCHES(report->problem, "--level needs .* not '11'$");

    report =
        kept(tine_run_tests(&(struct tine_run_options){.folder = project_path(project, "no")}));
    ASSERT_EQ(report->status, TINE_EXIT_INTERNAL);
    ASSERT_MATCHES(report->problem, "/no: No such file");

    project_write(project, "test_broken.so", "no ELF file");
    report = kept(tine_run_collect(OPTIONS(project)));
    ASSERT_EQ(report->status, TINE_EXIT_INTERRUPTED);
    ASSERT_EQ(report->notice_count, 1);
    ASSERT_EQ(report->notices[0].kind, TINE_NOTICE_COLLECTION_ERROR);
}

/* With each of these the runner exits with status 0, and runs nothing. */
PARAMS(const char *, idle_option, "--version", "--markers", "--collect-only", "--setup-plan");

TEST(test_a_run_without_results_is_no_pass, tree, idle_option) {
    const struct tine_report *report =
        kept(tine_run_tests(OPTIONS(tree, .arguments = WORDS(idle_option))));
    ASSERT_EQ(report->status, TINE_EXIT_INTERNAL);
    ASSERT_MATCHES(report->problem, "exited with status 0, and its report");
}

PARAMS(const char *, ending, "_exit(0)", "raise(SIGKILL)");

MARK(test_a_runner_that_ends_early_is_no_pass, slow);
TEST(test_a_runner_that_ends_early_is_no_pass, tree, project, ending) {
    project_build(project, "end.so",
                  formatted("#include <signal.h>\n#include <tine/plugin.h>\n#include <unistd.h>\n"
                            "static int end(const struct tine_run *run) { %s; return 0; }\n"
                            "const struct tine_plugin tine_plugin = {1, \"end\", .finish = end};",
                            ending));
    const struct tine_report *report = kept(tine_run_tests(
        OPTIONS(tree, .level = 1, .arguments = WORDS("-p", project_path(project, "end.so")))));
    ASSERT_EQ(report->status, TINE_EXIT_INTERNAL);
    ASSERT_MATCHES(report->problem, strstr(ending, "KILL") ? "killed by signal 9" : "cut short");
}

TEST(test_a_lost_exit_status_is_no_pass, tree) {
    signal(SIGCHLD, SIG_IGN);
    const struct tine_report *report = kept(tine_run_tests(OPTIONS(tree, .level = 1)));
    ASSERT_EQ(report->status, TINE_EXIT_INTERNAL);
    ASSERT_MATCHES(report->problem, "SIGCHLD");
}

TEST(test_works_with_standard_descriptors_closed, tree) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        close(fd);
    }
    const struct tine_report *report = kept(tine_run_tests(OPTIONS(tree, .level = 1)));
    ASSERT_EQ(report->problem, NULL);
    ASSERT_EQ(report->result_count, 2);
}

static void *run_in_thread(void *options) {
    return tine_run_tests(options);
}

TEST(test_threads_get_their_own_results, tree) {
    pthread_t thread;
    ASSERT_EQ(pthread_create(&thread, NULL, run_in_thread, OPTIONS(tree, .markers = "smoke")), 0);
    const struct tine_report *own = kept(tine_run_tests(OPTIONS(tree)));
    void *other = NULL;
    ASSERT_EQ(pthread_join(thread, &other), 0);
    ASSERT_EQ(own->result_count, 3);
    ASSERT_EQ(kept(other)->result_count, 1);
}

MARK(test_the_program_in_the_manual, slow);
TEST(test_the_program_in_the_manual, tree) {
    struct project *copy = project_copy(tree);
    project_setenv(copy, "MANUAL", checkout_path("docs/embedding.md"));
    /* The library may have been built with a sanitizer, and this program is not. */
    project_setenv(copy, "ASAN_OPTIONS", "verify_asan_link_order=0");
    ASSERT_STATUS(project_shell(copy,
                                "sed -n '/^```c$/,/^```$/{/```/!p}' \"$MANUAL\" >selftest.c &&"
                                "cc -Wall -Wextra -Werror selftest.c -o selftest"
                                " $(pkg-config --cflags --libs tine-run)"),
                  0);
    const struct run *run = RUN(copy, "./selftest", "5", "0");
    ASSERT_STATUS(run, 1);
    ASSERT_MATCHES(run->output, "^test_a.so::test_fails: [^\n]*\n1 of 3 passed\n$");

    run = RUN(copy, "./selftest", "1", "3", "test_a.so");
    ASSERT_STATUS(run, 0);
    ASSERT_VERDICT(run, "test_a.so::test_passes", "PASSED");
    ASSERT_OUTPUT(run, "===\n1 of 1 passed\n");
    ASSERT_NO_OUTPUT(RUN(copy, "./selftest", "1", "1"), "test_a.so");
    ASSERT_OUTPUT(RUN(copy, "./selftest", "1", "2"), "test_a.so .");
}
