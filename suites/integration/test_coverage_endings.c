/* Counts of functions and processes that do not come to their end. */
#include "suites/integration/project.h"

#include <string.h>

MARK_FILE(integration, slow);

struct build_way {
    const char *id;
    const char *compiler;
    const char *flags;
};

PARAMS(struct build_way, way, {.id = "gcc", "gcc", ""}, {.id = "gcc-O2", "gcc", "-O2"},
       {.id = "clang", "clang", ""}, {.id = "clang-O2", "clang", "-O2"});

PARAMS(const char *, isolation, "--isolate=case", "--isolate=fork");

/* Each line that a test looks at has a tag in a comment. */
static const char code[] = "#include <stdlib.h>\n"
                           "#include <unistd.h>\n"
                           "volatile int steps;\n"
                           "void finishes(void) {\n"
                           "    steps++; /* finished */\n"
                           "}\n"
                           "void calls(void (*back)(void)) {\n"
                           "    if (steps > 1000) {\n"
                           "        steps = 7; /* never */\n"
                           "    } else {\n"
                           "        back();\n"
                           "    }\n"
                           "    steps++; /* never */\n"
                           "    for (int i = 0; i < 3; i++) { /* never */\n"
                           "        steps++; /* never */\n"
                           "    }\n"
                           "}\n"
                           "void stores(volatile int *place) {\n"
                           "    if (steps > 1000) {\n"
                           "        steps = 1; /* never */\n"
                           "    }\n"
                           "    *place = 1;\n"
                           "    if (steps > 1000) { /* never */\n"
                           "        steps = 2; /* never */\n"
                           "    } else {\n"
                           "        steps = 3; /* never */\n"
                           "    }\n"
                           "}\n"
                           "void aborts(void) {\n"
                           "    abort(); /* aborted */\n"
                           "}\n"
                           "void exits(void) {\n"
                           "    exit(1); /* exited */\n"
                           "}\n"
                           "void quits(void) {\n"
                           "    _exit(1); /* quit */\n"
                           "}\n";

static void expect_hits(const struct project *project, const char *tag, long hits) {
    const char *xml = strstr(project_read(project, "coverage.xml"), "filename=\"src/code.c\"");
    ASSERT(xml);
    ASSERT(strstr(code, tag));
    int number = 1;
    for (const char *line = code; *line; line = strchr(line, '\n') + 1, number++) {
        const char *mark = strstr(line, formatted("/* %s */", tag));
        if (mark && mark < strchr(line, '\n')) {
            const char *start = formatted("<line number=\"%d\" hits=\"", number);
            ASSERT(strstr(xml, start), "line %d", number);
            EXPECT_EQ(strtol(strstr(xml, start) + strlen(start), NULL, 10), hits, "line %d",
                      number);
        }
    }
}

static void build_code(const struct project *project, const struct build_way *how) {
    project_write(project, "src/code.c", code);
    ASSERT_STATUS(
        project_shell(project, "%s %s --coverage -fPIC -c src/code.c", how->compiler, how->flags),
        0);
}

#define DECLARATIONS \
    "void finishes(void), calls(void (*)(void)), stores(int *), aborts(), exits(), quits();\n"

TEST(test_lines_past_an_early_end_are_not_shown_as_run, project, way, isolation) {
    build_code(project, &way);
    project_build(project, "test_a.so",
                  SOURCE() DECLARATIONS
                         "static void fail(void) { ASSERT_EQ(1, 2); }\n"
                         "static void skip(void) { SKIP(\"no\"); }\n"
                         "static void hang(void) { pause(); }\n"
                         "TEST(test_passes) { finishes(); }\n"
                         "MARK(test_fails, xfail(\"known\"));\n"
                         "TEST(test_fails) { finishes(); calls(fail); }\n"
                         "TEST(test_skips) { finishes(); calls(skip); }\n"
                         "TEST(test_crashes) { finishes(); stores(NULL); }\n"
                         "MARK(test_hangs, timeout(0.3));\n"
                         "TEST(test_hangs) { calls(hang); }\n"
                         "TEST(test_child_crashes) { ASSERT_DIES(stores(NULL), SIGSEGV, \"\"); }\n"
                         "TEST(test_aborts) { ASSERT_DIES(calls(aborts), SIGABRT, \"\"); }\n"
                         "TEST(test_exits) { ASSERT_EXITS(calls(exits), 1, \"\"); }\n"
                         "TEST(test_quits) { ASSERT_EXITS(calls(quits), 1, \"\"); }\n",
                         .compiler = way.compiler, .flags = "code.o --coverage");
    const struct run *run = RUNNER(project, "--cov=src", "--cov-report=xml", isolation);
    ASSERT_SUMMARY(run, "2 failed, 5 passed, 1 skipped, 1 xfailed");
    expect_hits(project, "never", 0);
#ifdef __x86_64__
    expect_hits(project, "finished", 4);
    expect_hits(project, "aborted", 1);
    expect_hits(project, "exited", 1);
    expect_hits(project, "quit", 1);
#endif
}

TEST(test_a_child_of_vfork_leaves_the_counts_to_its_parent, project, way) {
    build_code(project, &way);
    project_build(
        project, "test_a.so",
        SOURCE() DECLARATIONS
               "TEST(test_it) { finishes(); if (vfork() == 0) { _exit(0); } finishes(); }\n",
               .compiler = way.compiler, .flags = "code.o --coverage");
    ASSERT_SUMMARY(RUNNER(project, "--cov=src", "--cov-report=xml"), "1 passed");
    expect_hits(project, "finished", 2);
}

TEST(test_exit_is_counted_from_a_plain_suite_and_can_be_mocked, project) {
    build_code(project, &(struct build_way){.compiler = "gcc", .flags = ""});
    ASSERT_STATUS(project_shell(project, "gcc --coverage -shared code.o -o libcode.so"), 0);
    project_build(project, "test_a.so",
                  SOURCE() DECLARATIONS
                         "static void skip(int status) { SKIP(\"caught\"); }\n"
                         "TEST(test_mock) { MOCK(_exit, skip); quits(); }\n"
                         "TEST(test_child) { ASSERT_EXITS((finishes(), _Exit(3)), 3, \"\"); }\n",
                         .flags = "./libcode.so");
    ASSERT_SUMMARY(RUNNER(project, "--cov=src", "--cov-report=xml"), "1 passed, 1 skipped");
    expect_hits(project, "finished", 1);
}

/* The code lies in the executable itself, or in a library of its. */
PARAMS(const char *, linked, "start.c code.o", "./libcode.so");

/* `main` runs once to list the cases, and once to run them. So do its own constructors, and
 * a library's run once. */
TEST(test_the_cases_of_an_executable_are_counted_once, project, way, isolation, linked) {
    build_code(project, &way);
    project_write(project, "start.c",
                  DECLARATIONS "__attribute__((constructor)) void start(void) { finishes(); }\n"
                               "__attribute__((destructor)) void wind_up(void) {}\n");
    project_write(project, "test_a.c",
                  "#include <check.h>\n" DECLARATIONS
                  "START_TEST(passes) { finishes(); } END_TEST\n"
                  "START_TEST(fails) { finishes(); ck_assert(0); } END_TEST\n"
                  "START_TEST(dies) { calls(aborts); } END_TEST\n"
                  "int main(void) {\n"
                  "    finishes();\n"
                  "    Suite *suite = suite_create(\"s\");\n"
                  "    TCase *group = tcase_create(\"t\");\n"
                  "    tcase_add_loop_test(group, passes, 0, 10);\n"
                  "    tcase_add_test(group, fails);\n"
                  "    tcase_add_test(group, dies);\n"
                  "    suite_add_tcase(suite, group);\n"
                  "    srunner_run_all(srunner_create(suite), CK_SILENT);\n"
                  "}\n");
    ASSERT_STATUS(project_shell(project,
                                "%1$s --coverage -shared -fPIC start.c code.o -o libcode.so && "
                                "%1$s -g --coverage test_a.c %2$s -o test_a "
                                "$(pkg-config --cflags --libs check)",
                                way.compiler, linked),
                  0);
    const struct run *run =
        RUNNER(project, "--cov", "--cov-report=xml", "-j1", isolation, "test_a");
    ASSERT_SUMMARY(run, "2 failed, 10 passed");
    expect_hits(project, "never", 0);
#ifdef __x86_64__
    expect_hits(project, "finished", (*linked == '.' ? 1 : 2) + 2 + 10 + 1);
    expect_hits(project, "aborted", 1);
#endif
}
