/* Rewinding must be invisible: generated cases give the same report with it and without. */
#include "suites/integration/project.h"

#include <stdlib.h>
#include <string.h>

#ifndef __x86_64__
MARK_FILE(skip("only x86-64 rewinds"));
#endif

static struct project *project_with_subject(const char *suite, const char *file,
                                            const char *flags) {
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

struct trial {
    const char *report;
    long processes;
};

/* The report lacks what rightly differs: times, and the option in the commands for a rerun. */
static struct trial run_with(const struct project *project, const char *isolation) {
    const struct run *run = project_shell(
        project,
        "runner test_dirty.so -j 1 -v -rA --isolate=%s | sed -e '/^rerun:/d' -e '$s/ in .*//'",
        isolation);
    ASSERT_NO_OUTPUT(run, "EXPECT");
    ASSERT_NO_OUTPUT(run, "ASSERT");
    ASSERT_OUTPUT(run, "timed out after 0.5 s");
    ASSERT_OUTPUT_MATCHES(run, "^=+ [0-9]+ failed, [0-9]+ passed, [0-9]+ skipped$");
    return (struct trial){run->out, strtol(project_read(project, "processes.txt"), NULL, 10)};
}

PARAMS(int, seed, 1, 2, 3);

MARK(test_the_report_is_the_same_as_with_a_fork_for_each_case, slow);
TEST(test_the_report_is_the_same_as_with_a_fork_for_each_case, dirty, seed) {
    struct project *copy = project_copy(dirty);
    project_setenv(copy, "SEED", formatted("%d", seed));
    struct trial forked = run_with(copy, "fork");
    struct trial rewound = run_with(copy, "case");
    ASSERT_EQ(rewound.report, forked.report);
    ASSERT_EQ(forked.processes, 300);
#ifndef __SANITIZE_ADDRESS__
    ASSERT_LT(rewound.processes, 150);
#endif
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

FIXTURE(struct project *, unusual, module) {
    return project_with_subject("test_unusual.so", "unusual_processes.c", "-D_GNU_SOURCE");
}

/* Each runs alone, since rewinding pauses after cases that end their process. */
PARAMS(const char *, oddity, "division", "sleep", "missing", "forbidden", "processor_time",
       "gs_base", "robust", "schedules");

TEST(test_handlers_clocks_and_registers_do_not_show_it, unusual, oddity) {
    ASSERT_SUMMARY(RUNNER(project_copy(unusual), "test_unusual.so", "-j", "1", "-k", oddity),
                   "6 passed, 42 deselected");
}

TEST(test_a_library_may_own_the_restartable_sequences, unusual) {
    struct project *copy = project_copy(unusual);
    project_setenv(copy, "GLIBC_TUNABLES", "glibc.pthread.rseq=0");
    ASSERT_SUMMARY(RUNNER(copy, "test_unusual.so", "-j", "1", "-k", "schedules"),
                   "6 passed, 42 deselected");
}
