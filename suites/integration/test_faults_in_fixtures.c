/* Faults outside a test's body: in fixtures of each scope, in teardown and while loading. */
#include "suites/integration/faults.h"

#include <string.h>

MARK_FILE(integration, slow);

/* clang-format off */
static const struct fault in_fixtures[] = {
    FAULT_WITH(after_a_failure, "ERROR", "failing.*E   no luck",
        static void note(void *word) { trace(word); }
        FIXTURE(int, sound, SCOPE) { return 1; }
        FIXTURE(int, failing, SCOPE, sound) { tine_defer(note, "failing"); FAIL("no %s", "luck"); }
        TEST(after_a_failure, failing) { trace("body"); }),
    FAULT_WITH(after_the_same_failure, "ERROR", "failing.*E   no luck",
        TEST(after_the_same_failure, failing) { trace("body"); }),
    FAULT_WITH(after_a_skip, "SKIPPED", "",
        FIXTURE(int, skipping, SCOPE) { tine_defer(note, "skipping"); SKIP("not here"); }
        TEST(after_a_skip, skipping) { trace("body"); }),
    FAULT_WITH(after_a_crash, "ERROR", "crashing.*SIGSEGV.*#0 crashing at test_a.c",
        FIXTURE(int, crashing, SCOPE) { tine_defer(note, "crashing"); return *(volatile int *)0; }
        TEST(after_a_crash, crashing) { trace("body"); }),
    FAULT_WITH(after_an_exit, "ERROR", "exiting.*ended before it finished",
        FIXTURE(int, exiting, SCOPE) { exit(0); }
        TEST(after_an_exit, exiting) { trace("body"); }),
    FAULT_WITH(after_a_hang, "ERROR", "hanging.*timed out",
        FIXTURE(int, hanging, SCOPE) { return sleep(100); }
        MARK(after_a_hang, timeout(0.2)); TEST(after_a_hang, hanging) { trace("body"); }),
    FAULT_WITH(expects_a_failure_elsewhere, "ERROR", "no luck",
        MARK(expects_a_failure_elsewhere, xfail("why", match = "luck"));
        TEST(expects_a_failure_elsewhere, failing) {}),
    FAULT_WITH(is_unaffected, "PASSED", "", TEST(is_unaffected, sound) { ASSERT_EQ(sound, 1); }),
};

static const struct fault in_teardown[] = {
    FAULT_WITH(fails_in_both, "FAILED", "E   in the body.*E   in the teardown",
        static void fail(void *unused) { FAIL("in the %s", "teardown"); }
        TEST(fails_in_both) { tine_defer(fail, NULL); FAIL("in the %s", "body"); }),
    FAULT_WITH(crashes_later, "ERROR", "SIGABRT",
        static void crash(void *unused) { abort(); }
        TEST(crashes_later) { tine_defer(crash, NULL); }),
    FAULT_WITH(exits_later, "ERROR", "ended before it finished",
        static void leave(void *unused) { _exit(0); }
        TEST(exits_later) { tine_defer(leave, NULL); }),
    FAULT_WITH(hangs_later, "ERROR", "timed out",
        static void hang(void *unused) { sleep(100); }
        MARK(hangs_later, timeout(0.2)); TEST(hangs_later) { tine_defer(hang, NULL); }),
    FAULT_WITH(wide_teardown_hangs, "PASSED", "",
        FIXTURE(int, lingering, module) { tine_defer(hang, NULL); return 0; }
        MARK(wide_teardown_hangs, timeout(0.3)); TEST(wide_teardown_hangs, lingering) {}),
};

static const struct fault with_a_server[] = {
    FAULT_WITH(crashes, "FAILED", "SIGABRT",
        static void stop(void *server) {
            trace(waitpid((pid_t)(intptr_t)server, NULL, WNOHANG) == 0 ? "alive" : "dead");
        }
        FIXTURE(pid_t, server, session) {
            pid_t child = fork(); if (child == 0) { sleep(100); _exit(0); }
            tine_defer(stop, (void *)(intptr_t)child); return child;
        }
        TEST(crashes, server, tmp_path) { abort(); }),
    FAULT_WITH(times_out, "FAILED", "timed out",
        MARK(times_out, timeout(0.2)); TEST(times_out, server, tmp_path) { sleep(100); }),
    FAULT_WITH(signals_its_group, "FAILED", "SIGKILL", TEST(signals_its_group, server) { kill(0, SIGKILL); }),
    FAULT_WITH(reaches_it, "PASSED", "", TEST(reaches_it, server, tmp_path) { ASSERT_EQ(kill(server, 0), 0); }),
};
/* clang-format on */

static const struct run *check_suite(struct project *project, const struct fault *faults,
                                     size_t count, const char *flags) {
    faults_adopt_orphans();
    project_build(project, "test_a.so", faults_source(faults, count), .flags = flags);
    const struct run *run = RUNNER(project, "-v");
    faults_check(run, "test_a.so", faults, count);
    ASSERT_STATUS(run, 1);
    faults_check_no_orphans();
    return run;
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    return at ? formatted("%.*s%s%s", (int)(at - text), text, new,
                          replaced(at + strlen(old), old, new))
              : text;
}

PARAMS(const char *, scope, "function", "module", "session");

TEST(test_a_fixture_that_goes_wrong_is_named_and_torn_down, project, scope) {
    struct fault faults[COUNT_OF(in_fixtures)];
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        faults[i] = in_fixtures[i];
        faults[i].code = replaced(faults[i].code, "SCOPE", scope);
    }
    check_suite(project, faults, COUNT_OF(faults), "-w");
    ASSERT_EQ(project_shell(project, "sort -u trace")->out, "crashing\nfailing\nskipping\n");
}

TEST(test_a_teardown_that_goes_wrong_is_shown, project) {
    const struct run *run = check_suite(project, in_teardown, COUNT_OF(in_teardown), "-w");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so - in the teardown of 'lingering'.*timed out");
}

TEST(test_a_wide_fixture_and_its_server_outlive_any_case, project) {
    const struct run *run = check_suite(project, with_a_server, COUNT_OF(with_a_server), "-w");
    ASSERT_EQ(project_read(project, "trace"), "alive\n");

    const char *kept = project_shell(project, "ls -d \"$TMPDIR\"/*/*")->out;
    ASSERT_EQ(project_shell(project, "ls \"$TMPDIR\"/* | cut -d- -f1")->out,
              "crashes\ntimes_out\n");
    ASSERT_OUTPUT(run, formatted("%.*s", (int)strcspn(kept, "\n"), kept));
}

struct loading {
    const char *id;
    const char *code;
    const char *pattern;
};

#define AT_LOADING(code) "__attribute__((constructor)) static void start(void) { " code " }"

PARAMS(struct loading, loading, {.id = "crash", AT_LOADING("abort();"), "SIGABRT.* start at "},
       {.id = "exit", AT_LOADING("exit(0);"), "ended before it finished"},
       {.id = "hang", AT_LOADING("sleep(100);"), "timed out"},
       {.id = "symbol",
        "int __absent(void); int call(void) { return __absent(); }",
        "undefined symbol: __absent"});

TEST(test_a_suite_that_cannot_be_loaded_errors_its_own_cases, project, loading) {
    const struct fault faults[] = {
        {"first", "ERROR", formatted("test_a.so.*%s", loading.pattern),
         formatted("MARK_FILE(timeout(0.3)); %s TEST(first) {}", loading.code)},
        FAULT(second, "ERROR", "test_a.so", ),
    };
    project_build(project, "test_b.so", "void test_b(void) {}", .packages = "");
    ASSERT_SUMMARY(check_suite(project, faults, COUNT_OF(faults), ""), "1 passed, 2 errors");
}

TEST(test_a_missing_library_is_named, project) {
    project_build(project, "libgone.so", "int gone(void) { return 1; }", .packages = "");
    const struct fault faults[] = {
        FAULT(calls, "ERROR", "test_a.so: libgone.so: cannot open", int gone(void); gone();)
    };
    check_suite(project, faults, COUNT_OF(faults), "-L. -lgone");
}

PARAMS(const char *, way, "plain", "preloaded", "-fsanitize=address");

TEST(test_own_definitions_win_over_libc_and_in_shared_libraries, project, way) {
    const char *linked = formatted("-L. -ldice -Wl,-rpath,'$ORIGIN' %s", *way == '-' ? way : "");
    project_build(project, "libdice.so",
                  "long random(void); long dice(void) { return random(); }"
                  "int link(void) { return 7; } int chain(void) { return link(); }",
                  .packages = "", .flags = "-w");
    project_build(project, "conftest.so",
                  SOURCE(long dice(void); int helper(void) { return 1; }
                         FIXTURE(int, early, session) { return dice() >= 0 ? 1 : 0; }
                         FIXTURE(int, late, function, early) { return helper(); }), .flags = linked);
    project_build(
        project, "test_a.so",
        SOURCE(long dice(void); int chain(void); DECLARE_FIXTURE(int, late); static long at_start;
               long random(void) { return -4; } int helper(void) { return 2; }
               ssize_t read(int fd, void *bytes, size_t size) { return 42; }
               __attribute__((constructor)) static void start(void) { at_start = random(); }
               TEST(test_own, late) {
                   ASSERT_EQ(random() + at_start + dice(), -12);
                   ASSERT_EQ(read(0, &at_start, 1), 42);
                   ASSERT_EQ(chain(), 7);
                   ASSERT_EQ(late, 1);
                   ASSERT_EQ(helper(), 2);
               }),
        .flags = linked);
    project_build(project, "test_b.so",
                  SOURCE(long dice(void); DECLARE_FIXTURE(int, late);
                         TEST(test_usual, late) { ASSERT_GE(dice(), 0); }), .flags = linked);
    if (strcmp(way, "preloaded") == 0) {
        skip_if_sanitized("nothing may be preloaded before it");
        project_build(project, "lib/pre.so", "int getpgrp(void) { return -7; }", .packages = "");
        project_build(project, "test_c.so", SOURCE(TEST(test_pre) { ASSERT_EQ(getpgrp(), -7); }));
        project_setenv(project, "LD_PRELOAD", project_path(project, "lib/pre.so"));
    }
    ASSERT_STATUS(RUNNER(project), 0);
}
