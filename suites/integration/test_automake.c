/* Automake's harness. Each verdict is held against that of `make check`. */
#include "suites/integration/test_frameworks.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const char wants_red[] = CMOCKA_SOURCE(
    static void is_red(void **state) { assert_string_equal(getenv("COLOUR") ? : "", "dark red"); }
    static void is_at_top(void **state) { assert_int_equal(access("Makefile", F_OK), 0); }
    int main(void) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(is_red), cmocka_unit_test(is_at_top)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    });
/* clang-format on */

FIXTURE(struct project *, configured, module) {
    struct project *made = project_new();
    project_write(made, "configure.ac",
                  "AC_INIT([a], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_AWK\n"
                  "AC_REQUIRE_AUX_FILE([tap-driver.sh])\nAC_CONFIG_FILES([Makefile sub/Makefile])\n"
                  "AC_OUTPUT\n");
    project_write(made, "Makefile.am", "SUBDIRS = . sub\n");
    project_write(made, "sub/Makefile.am",
                  "TEST_EXTENSIONS = .sh .tap\nTESTS = t/test_red ends says.tap unexecutable.sh\n"
                  "TAP_LOG_DRIVER = AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/tap-driver.sh\n");
    ASSERT_STATUS(project_shell(made, "autoreconf -i && mkdir b && cd b && ../configure && sed -i "
                                      "'/^TESTS =/d' sub/Makefile"),
                  0);
    build_executable(made, "b/sub/t/test_red", wants_red, "-lcmocka");
    project_write(made, "sub/unexecutable.sh", "exit $1$STATUS\n");
    project_write(made, "sub/more.mk", "export COLOUR = dark red\n");
    project_write_script(made, "sub/ends", "exit $STATUS");
    project_write_script(made, "sub/says.tap", "printf \"$TEXT\"");
    project_write_script(made, "sub/paint", "COLOUR=\"$1 red\" $2");
    return made;
}

static struct project *declaring(const struct project *configured, const char *lines) {
    struct project *project = project_copy(configured);
    project_write(project, "b/sub/Makefile",
                  formatted("TESTS = $(ALL:.in=)\nALL = \\\n\t$(CHOSEN) # one\n%s\n%s", lines,
                            project_read(project, "b/sub/Makefile")));
    return project;
}

struct harness {
    const char *id;
    const char *lines;
    const char *summary;
};

#define RED "CHOSEN = t/test_red.in\n"
#define DARK RED "AM_TESTS_ENVIRONMENT = "
#define ENDS(status) "CHOSEN = ends\nTESTS_ENVIRONMENT = STATUS=" #status "\n"
#define OWN_DRIVER "\nAM_TAP_LOG_DRIVER_FLAGS = --merge"
#define TAP(text) "CHOSEN = says.tap\nTESTS_ENVIRONMENT = TEXT='" text "'"

PARAMS(struct harness, harness, {.id = "bare", RED, "1 failed, 1 passed"},
       {.id = "exported", DARK "A=dark; COLOUR=\"$$A red\"; export COLOUR;", "2 passed"},
       {.id = "unexported", DARK "COLOUR='dark red';", "1 failed, 1 passed"},
       {.id = "prefix", DARK "env COLOUR=dark' '${B}\nB = red\nB ?= blue", "2 passed"},
       {.id = "by_make", RED "export COLOUR = dark red", "2 passed"},
       {.id = "xpass", DARK "COLOUR='dark red'\nXFAIL_TESTS = t/test_red", "1 xpassed"},
       {.id = "xfail", RED "XFAIL_TESTS = $(TESTS)", "1 xfailed"},
       {.id = "through_shell", DARK "COLOUR=\"`echo dark` red\"", "1 passed"},
       {.id = "through_compiler",
        RED "LOG_COMPILER = $(srcdir)/paint\nAM_LOG_FLAGS = dark",
        "1 passed"},
       {.id = "extension",
        "CHOSEN = unexecutable.sh\nSH_LOG_COMPILER = env STATUS=77 sh",
        "1 skipped"},
       {.id = "skip", ENDS(77) "XFAIL_TESTS = ends", "1 skipped"},
       {.id = "hard_error", ENDS(99) "XFAIL_TESTS = ends", "1 failed"},
       {.id = "tap", TAP("ok\\n1..1\\n"), "1 passed"},
       {.id = "tap_fails", TAP("not ok\\n1..1\\n"), "1 failed"},
       {.id = "tap_without_plan", TAP("ok\\n"), "1 failed"},
       {.id = "tap_two_plans", TAP("1..1\\nok\\n1..2\\nok\\n"), "1 failed"},
       {.id = "tap_plan_between", TAP("ok\\n1..2\\nok\\n"), "1 failed"},
       {.id = "tap_same_number", TAP("1..2\\nok 1\\nok 1\\n"), "1 failed"},
       {.id = "tap_to_do", TAP("1..1\\nnot ok \\# TODO\\n"), "1 passed"},
       {.id = "tap_no_directive", TAP("1..1\\nnot ok \\#todos\\n"), "1 failed"},
       {.id = "tap_xfail", TAP("1..1\\nnot ok\\n") "\nXFAIL_TESTS = says.tap", "1 xfailed"},
       {.id = "tap_xpass", TAP("1..2\\nok\\nnot ok\\n") "\nXFAIL_TESTS = says.tap", "1 xpassed"},
       {.id = "tap_xfail_broken", TAP("1..2\\nnot ok\\n") "\nXFAIL_TESTS = says.tap", "1 failed"},
       {.id = "included", RED "-include ../../sub/more.mk absent.mk", "2 passed"},
       {.id = "inherited",
        "CHOSEN = ends\nPATH := $(PATH):3\nAM_TESTS_ENVIRONMENT = STATUS=$${PATH\\#\\#*:}",
        "1 failed"},
       {.id = "driver_passes", TAP("1..1\\nok\\n") OWN_DRIVER, "1 passed"},
       {.id = "driver_fails", TAP("1..2\\nok\\nnot ok\\n") OWN_DRIVER, "1 failed"},
       {.id = "driver_skips", TAP("1..0\\n") OWN_DRIVER, "1 skipped"},
       {.id = "driver_is_broken", ENDS(0) "LOG_DRIVER_FLAGS = --help", "1 failed"});

TEST(test_the_verdict_is_that_of_make_check, configured, harness) {
    struct project *project = declaring(configured, harness.lines);
    const struct run *run = RUNNER(project, "--from-build", "b", "-v");
    ASSERT_SUMMARY(run, harness.summary);
    const struct run *make =
        project_shell(project, "make -C b/sub -o Makefile check-TESTS AM_MAKEFLAGS='-o Makefile'");
    ASSERT_EQ(run->status == 0, make->status == 0);
    if (strstr(run->out, "test_red") && !strstr(harness.id, "through")) {
        ASSERT_SUMMARY(RUNNER(project, "b"), harness.summary);
    }
}

struct refusal {
    const char *id;
    const char *lines;
    const char *message;
};

PARAMS(struct refusal, refusal,
       {.id = "compiler", RED "LOG_COMPILER = touch ran;", "which only --from-build starts"},
       {.id = "shell", DARK "A=$$(touch ran)", "which only --from-build starts"},
       {.id = "function",
        DARK "A=$(shell touch ran)",
        "$(shell touch ran), which only make can expand"},
       {.id = "list", "CHOSEN = $(wildcard t/*)", "$(wildcard t/*), which only make can expand"},
       {.id = "condition", RED "ifdef A\nexport B = 1\nendif", "$(B under a condition), which"},
       {.id = "circle", "CHOSEN = $(TESTS) $(TESTS)", "which only make can expand"},
       {.id = "driver", RED "LOG_DRIVER_FLAGS = --own", "which only --from-build starts"});

TEST(test_nothing_else_is_started_unasked, configured, refusal) {
    struct project *project = declaring(configured, refusal.lines);
    const struct run *run = RUNNER(project, "b");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, refusal.message);
    ASSERT(!project_has(project, "b/sub/ran"));
}

TEST(test_no_test_is_lost_in_silence, configured) {
    struct project *project = declaring(configured, "CHOSEN = unbuilt\ncheck-local:\n\tfalse");
    const struct run *run = RUNNER(project, "--from-build", "b", "--continue-on-collection-errors");
    ASSERT_OUTPUT(run, "`make check TESTS=` builds it");
    ASSERT_OUTPUT(run, "b/sub/Makefile::check-local - ended with status 2");
}

struct addition {
    const char *id;
    const char *lines;
    const char *failure;
};

PARAMS(struct addition, addition,
       {.id = "local", "check-local :\n\tfalse", "b/sub/Makefile::check-local - ended"},
       {.id = "rule", "check: more\nmore:\n\tfalse", "b/sub/Makefile::check - ended"},
       {.id = "variable", ENDS($$A) "ends.log: export A = 1", "b/sub/Makefile::check - ended"},
       {.id = "folder", "SUBDIRS = plain", "b/sub/plain/Makefile::check - ended"});

TEST(test_what_a_project_adds_to_make_check_runs, configured, addition) {
    struct project *project = declaring(configured, addition.lines);
    project_write(project, "b/sub/plain/Makefile", "check:\n\tfalse\n");
    ASSERT_STATUS(project_shell(project, "printf 'Makefile: ;\\n' >>b/sub/Makefile"), 0);
    const struct run *run = RUNNER(project, "--from-build", "b");
    ASSERT_OUTPUT(run, addition.failure);
    ASSERT_OUTPUT_MATCHES(run, "^false$|^FAIL: ends$");
}
