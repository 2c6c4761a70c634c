/* Counts of code built with --coverage, and --cov. */
#include "suites/integration/project.h"

#include <stdlib.h>
#include <string.h>

/* Each function is on the line of its number. */
#define CODE                           \
    "int line_1(void) { return 1; }\n" \
    "int line_2(void) { return 2; }\n" \
    "int line_3(void) { return 3; }\n" \
    "int line_4(void) { return 4; }\n" \
    "int line_5(void) { return 5; }\n" \
    "int line_6(void) { return 6; }\n" \
    "int line_7(void) { return 7; }\n" \
    "int line_8(void) { return 8; }\n"

static const char conftest[] =
    SOURCE(int line_1(void); FIXTURE(int, wide, session) { return line_1(); });

static const char suite[] =
    SOURCE() "#include <sys/wait.h>\n"
             "int line_2(void), line_3(void), line_4(void), line_5(void), line_6(void), "
             "line_7(void);\n"
             "DECLARE_FIXTURE(int, wide);\n"
             "PARAMS(int, row, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);\n"
             "static void tear_down(void *unused) { line_2(); }\n"
             "FIXTURE(int, shared, module) { tine_defer(tear_down, NULL); return line_2(); }\n"
             "TEST(test_passes, wide, shared, row) { line_3(); }\n"
             "TEST(test_fails, shared) { ASSERT_EQ(line_4(), 0); }\n"
             "TEST(test_aborts, shared) { line_5(); abort(); }\n"
             "TEST(test_crashes, shared) { line_5(); *(volatile int *)0 = 0; }\n"
             "TEST(test_exits) { line_6(); ASSERT_DIES((line_6(), abort()), SIGABRT, \"\"); "
             "exit(0); }\n"
             "TEST(test_forks, shared) { line_7(); if (fork() == 0) { line_7(); return; } "
             "wait(NULL); }\n";

static const int right_counts[] = {1, 2, 10, 1, 2, 2, 2, 0};

struct way {
    const char *id;
    const char *compiler;
    const char *gcov;
    const char *library_flags;
    const char *suite_flags;
    const char *option;
};

PARAMS(struct way, way, {.id = "gcc", "gcc", "gcov", "", "--coverage", "-j2"},
       {.id = "clang", "clang", "llvm-cov gcov", "", "--coverage", "-j2"},
       {.id = "plain-suite", "gcc", "gcov", "-O2", "", "--isolate=case"},
       {.id = "stripped", "gcc", "gcov", "-s", "--coverage -s", "--isolate=fork"},
       {.id = "gcc-hidden", "gcc", "gcov", "-Wl,--version-script=map", "", "-j1"},
       {.id = "clang-hidden", "clang", "llvm-cov gcov", "-Wl,--version-script=map", "", "-j1"});

static void build_all(const struct project *project, const struct way *how) {
    project_write(project, "map", "{ global: line_*; local: *; };\n");
    project_write(project, "src/code.c", CODE);
    ASSERT_STATUS(project_shell(project,
                                "cd src && %s --coverage -fPIC -c code.c && cd .. && "
                                "%s --coverage -shared src/code.o -o libcode.so %s",
                                how->compiler, how->compiler, how->library_flags),
                  0);
    const char *flags = formatted("%s -L. -lcode -Wl,-rpath,'$ORIGIN'", how->suite_flags);
    project_build(project, "conftest.so", conftest, .compiler = how->compiler, .flags = flags);
    project_build(project, "test_a.so", suite, .compiler = how->compiler, .flags = flags);
}

MARK(test_counts_are_exact, slow);
TEST(test_counts_are_exact, project, way) {
    build_all(project, &way);
    ASSERT_SUMMARY(RUNNER(project, way.option), "4 failed, 11 passed");
    const struct run *gcov = project_shell(project, "cd src && %s -t code.gcda", way.gcov);
    for (size_t i = 0; i < COUNT_OF(right_counts); i++) {
        const char *count = right_counts[i] ? formatted("%d", right_counts[i]) : "#####";
        ASSERT_OUTPUT_MATCHES(gcov, formatted("^ *%s: *%zu:", count, i + 1));
    }
}

PARAMS(const char *, compiler, "gcc", "clang");

/* The cases that end abruptly lose only their own counts. */
MARK(test_rewound_cases_keep_their_counts, slow);
TEST(test_rewound_cases_keep_their_counts, project, compiler) {
    project_write(project, "code.c", CODE);
    project_write(project, "late.c", "int late(void) { return 1; }\n");
    ASSERT_STATUS(project_shell(project,
                                "%1$s --coverage -fPIC -c code.c late.c && "
                                "%1$s --coverage -shared late.o -o late.so",
                                compiler),
                  0);
    project_build(project, "test_a.so", "#include <dlfcn.h>\n" SOURCE(
        int line_1(void);
        PARAMS(int, row, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
        TEST(test_row, row) {
            if (row == 4) { raise(SIGKILL); }
            if (row == 16) { _exit(0); }
            line_1();
            if (row == 8) { exit(0); }
            if (row == 11 || row == 12) { ((int (*)(void))dlsym(dlopen("./late.so", RTLD_NOW), "late"))(); }
        }), .compiler = compiler, .flags = "code.o --coverage");
    ASSERT_SUMMARY(RUNNER(project, "-j", "1", "test_a.so"), "3 failed, 13 passed");
    const struct run *gcov = project_shell(project, "%s -t code.gcda late.gcda",
                                           *compiler == 'g' ? "gcov" : "llvm-cov gcov");
    ASSERT_OUTPUT_MATCHES(gcov, "^ *14: *1:int line_1");
    ASSERT_OUTPUT_MATCHES(gcov, "^ *2: *1:int late");
}

static void expect_hits(const char *xml, size_t line, int hits) {
    const char *start = formatted("<line number=\"%zu\" hits=\"", line);
    const char *found = strstr(xml, start);
    ASSERT(found);
    EXPECT_EQ(strtol(found + strlen(start), NULL, 10), hits);
}

PARAMS(struct way, reported, {.id = "gcc", "gcc", "", "", "--coverage", ""},
       {.id = "clang", "clang", "", "", "", ""});

MARK(test_reports_count_this_run_alone, slow);
TEST(test_reports_count_this_run_alone, project, reported) {
    build_all(project, &reported);
    ASSERT_STATUS(RUNNER(project), 1);
    const struct run *run = RUNNER(project, "--cov=src", "--cov-report=term-missing",
                                   "--cov-report=xml", "--cov-report=html:out/pages");
    ASSERT_SUMMARY(run, "4 failed, 11 passed");
    ASSERT_OUTPUT_MATCHES(run, "^src/code.c +8 +7 +87% +8$");
    ASSERT_OUTPUT_MATCHES(run, "^TOTAL +8 +7 ");
    const char *xml = project_read(project, "coverage.xml");
    for (size_t i = 0; i < COUNT_OF(right_counts); i++) {
        expect_hits(xml, i + 1, right_counts[i]);
    }
    ASSERT(strstr(project_read(project, "out/pages/index.html"), "code.c</a>"));
}

MARK(test_sources_get_the_flag_and_compilers_mix, slow);
TEST(test_sources_get_the_flag_and_compilers_mix, project) {
    project_write(project, "tine.ini", "[tine]\nextra_sources = src/code.c\n");
    project_write(project, "src/code.c", CODE);
    project_write(project, "test_a.c",
                  SOURCE(int line_1(void); TEST(test_it) { clearenv(); line_1(); }));
    project_build(project, "b.so",
                  SOURCE(int line_2(void); TEST(test_it) { line_2(); }), .compiler = "clang",
                         .flags = "--coverage src/code.c");
    const struct run *run = RUNNER(project, "--cov=src");
    ASSERT_SUMMARY(run, "2 passed");
    ASSERT_OUTPUT_MATCHES(run, "^src/code.c +8 +2 +25%$");
    ASSERT_EQ(RUN(project, "ls", "-A", project->tmp)->out, "");
}

TEST(test_a_suite_without_counters_is_told_the_flag, project) {
    project_build(project, "test_a.so", SOURCE(TEST(test_it){}));
    const struct run *run = RUNNER(project, "--cov");
    ASSERT_STATUS(run, 3);
    ASSERT_OUTPUT_MATCHES(run, "test_a.so .*--coverage");
}

TEST(test_bad_options_are_refused, project) {
    ASSERT_STATUS(RUNNER(project, "--cov=missing"), 4);
    const struct run *run = RUNNER(project, "--cov", "--cov-report=pdf");
    ASSERT_STATUS(run, 4);
    ASSERT_OUTPUT(run, "not 'pdf'");
}

/* The compiler turns the loop into one addition to each counter. */
TEST(test_a_line_may_run_billions_of_times, project) {
    project_build(project, "test_a.so",
                  SOURCE(unsigned long sum; TEST(test_it) {
 for (long i = 0; i < 4400000000; i++) { sum += 2; } }), .compiler = "gcc", .flags = "-O2 --coverage");
    const struct run *run = RUNNER(project, "--cov", "--cov-report=xml");
    ASSERT_SUMMARY(run, "1 passed");
    ASSERT_STATUS(run, 0);
    ASSERT_MATCHES(project_read(project, "coverage.xml"), "hits=\"44000000");
    ASSERT_STATUS(project_shell(project, "! ls *.gcov*"), 0);
}
