/* Tiny projects for the integration tests: write files, build suites, run the real programs.
 *
 *     TEST(test_a_failure_is_reported, project) {
 *         project_build(project, "test_a.so", SOURCE(TEST(test_sum) { ASSERT_EQ(1 + 1, 3); }));
 *         const struct run *run = RUNNER(project, "-v");
 *         ASSERT_STATUS(run, 1);
 *         ASSERT_VERDICT(run, "test_a.so::test_sum", "FAILED");
 *     }
 *
 * Compiling is the dear part, so build once where several tests can share the result:
 *
 *     FIXTURE(struct project *, built, module) {
 *         struct project *made = project_new();
 *         project_build(made, "test_a.so", SOURCE(...));
 *         return made;
 *     }
 *
 * Cases run side by side; one that changes files or needs its own cache takes project_copy(built).
 * Whatever goes wrong here fails the case. Nothing that is returned needs to be freed. */
#ifndef SUITES_INTEGRATION_PROJECT_H
#define SUITES_INTEGRATION_PROJECT_H

#include "runtime/support/arena.h"

#include <stdbool.h>
#include <sys/types.h>
#include <tine.h>

struct project {
    const char *folder; /* absolute; programs start here */
    const char *tmp;    /* their TMPDIR, beside the folder */
    double deadline;    /* seconds that a program may take; 30 at first */
    LIST(char *) environment;
};

/* An empty project for one case. */
DECLARE_FIXTURE(struct project *, project);

/* Its programs have the build's bin/ first in PATH and its pkg-config files in reach. They inherit
 * nothing from CI, make or the runner that is running this test. */
struct project *project_new(void);
struct project *project_copy(const struct project *original);

/* A NULL value unsets the variable. */
void project_setenv(struct project *project, const char *name, const char *value);

/* Files, named relative to the project; folders are made as needed. */
const char *project_path(const struct project *project, const char *name);
void project_write(const struct project *project, const char *name, const char *text);
void project_write_bytes(const struct project *project, const char *name, const void *bytes,
                         size_t size);
void project_write_script(const struct project *project, const char *name, const char *commands);
const char *project_read(const struct project *project, const char *name);
bool project_has(const struct project *project, const char *name);

/* Absolute paths in the build folder ("bin/runner") and in the checkout ("docs/running.md"). */
const char *built_path(const char *name);
const char *checkout_path(const char *name);

/* For what cannot work when Tine itself is built with ASan. */
void skip_if_sanitized(const char *why);

/* For what needs a processor and a kernel that can rewind. */
void skip_unless_rewinding(void);

TINE_PRINTF(1) const char *formatted(const char *format, ...);

/* C code as a string, after <tine.h> and the common headers. It becomes one line; use a string
 * literal where lines or directives matter. */
#define SOURCE(...)                                                                       \
    "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n" \
    "#include <tine.h>\n#include <unistd.h>\n" #__VA_ARGS__ "\n"

struct build {
    const char *output;
    const char *source;
    const char *compiler; /* "cc" if absent; with "++" in its name, the source is C++ */
    const char *flags;    /* for a shell, after the source: "-O2 other.c -lm" */
    const char *packages; /* for pkg-config; "tine" if absent, and "" for none */
};

/* project_build(project, "dir/test_a.so", source, .flags = "-O2") writes dir/test_a.c and builds it
 * as the README says to. project_try_build() leaves the compiler's verdict to the caller. */
#define project_build(project, name, ...) \
    ASSERT_STATUS(project_try_build(project, name, __VA_ARGS__), 0)
#define project_try_build(project, name, ...) \
    project_compile(project, (struct build){.output = (name), .source = __VA_ARGS__})
const struct run *project_compile(const struct project *project, struct build build);

/* A program, in a session of its own, with /dev/null for input. It is killed when the scope ends.
 */
struct run {
    const char *command;
    pid_t pid;  /* 0 once it has ended */
    int status; /* as a shell has it: 128 + N after signal N */
    const char *out;
    const char *err;
    const char *output; /* both, one after the other */
    int out_fd;
    int err_fd;
    int64_t deadline;
};

/* RUNNER(project, "-v", "test_a.so") and RUN(project, "tine-audio", "--help") wait for the end;
 * START does not. The arguments end at the first NULL. */
#define START(project, ...) project_start(project, (const char *const[]){__VA_ARGS__, NULL})
#define RUN(project, ...) run_wait(START(project, __VA_ARGS__))
#define RUNNER(...) RUNNER_WITH(__VA_ARGS__, NULL)
#define RUNNER_WITH(project, ...) RUN(project, "runner", __VA_ARGS__)

struct run *project_start(const struct project *project, const char *const *argv);

/* Runs a command of sh to its end. */
TINE_PRINTF(2)
const struct run *project_shell(const struct project *project, const char *format, ...);

const struct run *run_wait(struct run *run);
void run_wait_for_output(struct run *run, const char *text);
void run_wait_for_file(struct run *run, const char *path);

/* To the program alone, or to its whole group as a terminal would. */
void run_signal(const struct run *run, int signal);
void run_signal_group(const struct run *run, int signal);

/* How often the output holds the text. */
size_t run_count(const struct run *run, const char *text);

/* Each of these shows the command and all of its output when it fails. */
#define ASSERT_STATUS(run, status) \
    run_check_status(TINE_SITE(TINE_ASSERTS, "ASSERT_STATUS", #run ", " #status), run, status)
#define ASSERT_OUTPUT(run, text) \
    run_check_output(TINE_SITE(TINE_ASSERTS, "ASSERT_OUTPUT", #run ", " #text), run, text, true)
#define ASSERT_NO_OUTPUT(run, text) \
    run_check_output(TINE_SITE(TINE_ASSERTS, "ASSERT_NO_OUTPUT", #run ", " #text), run, text, false)

/* POSIX extended; ^ and $ hold at each line, and . stops at a newline. */
#define ASSERT_OUTPUT_MATCHES(run, regex) \
    run_check_match(TINE_SITE(TINE_ASSERTS, "ASSERT_OUTPUT_MATCHES", #run ", " #regex), run, regex)

/* The case's line under -v: ASSERT_VERDICT(run, "test_a.so::test_sum", "PASSED"). */
#define ASSERT_VERDICT(run, id, verdict)                                                           \
    run_check_verdict(TINE_SITE(TINE_ASSERTS, "ASSERT_VERDICT", #run ", " #id ", " #verdict), run, \
                      id, verdict)

/* All the counts of the last line: ASSERT_SUMMARY(run, "1 failed, 2 passed"). */
#define ASSERT_SUMMARY(run, counts) \
    run_check_summary(TINE_SITE(TINE_ASSERTS, "ASSERT_SUMMARY", #run ", " #counts), run, counts)

void run_check_status(tine_site site, const struct run *run, int status);
void run_check_output(tine_site site, const struct run *run, const char *text, bool is_wanted);
void run_check_match(tine_site site, const struct run *run, const char *regex);
void run_check_verdict(tine_site site, const struct run *run, const char *id, const char *verdict);
void run_check_summary(tine_site site, const struct run *run, const char *counts);

#endif
