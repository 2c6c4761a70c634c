/* Listing an executable, which must run none of its tests. */
#include "suites/integration/test_frameworks.h"

MARK_FILE(integration, slow);

#define MARKS "static void marks(void) { fputs(\"x\", fopen(\"ran\", \"a\")); fflush(NULL); }\n"

static void check_runs_once(const struct project *project, const char *why) {
    ASSERT_OUTPUT(RUNNER(project, "--collect-only"), why);
    ASSERT(!project_has(project, "ran"));
    ASSERT_SUMMARY(RUNNER(project), "1 passed, 1 warning");
    ASSERT_STR_EQ(project_read(project, "ran"), "x");
}

struct borrower {
    const char *id;
    const char *start;
    const char *statement;
    const char *flags;
};

PARAMS(struct borrower, borrower,
       {.id = "cmocka", "#include <cmocka.h>", "assert_true(1)", "-lcmocka"},
       {.id = "glib",
        "#include <glib.h>",
        "g_test_add_func(\"/a\", marks)",
        "$(pkg-config --cflags --libs glib-2.0)"},
       {.id = "like_check",
        "void srunner_run_all(void (*test)(void)) { test(); }",
        "return srunner_run_all(marks), 0",
        ""});

TEST(test_a_program_that_starts_no_runner_is_not_listed, project, borrower) {
    build_executable(project, "test_a",
                     formatted(LIBC_HEADERS MARKS "%s\nint main(void) { %s; marks(); }\n",
                               borrower.start, borrower.statement),
                     borrower.flags);
    check_runs_once(project, "nothing in it calls");
}

TEST(test_nor_is_one_that_has_its_own_copy_of_the_framework, project) {
    project_write(project, "a.cc",
                  "#include <gtest/gtest.h>\n" MARKS "int main() { EXPECT_EQ(1, 1); marks(); }\n");
    ASSERT_STATUS(project_shell(project, "c++ a.cc -o test_a -lgtest -pthread"), 0);
    check_runs_once(project, "nothing in it calls RUN_ALL_TESTS");
}

static void build_launcher(const struct project *project, const char *launch) {
    build_executable(
        project, "test_a",
        formatted(CMOCKA_SOURCE() "#include <spawn.h>\n#include <sys/wait.h>\n" MARKS
                                  "static void a(void **state) { marks(); }\n"
                                  "int main(int count, char **words) {\n"
                                  "    const struct CMUnitTest tests[] = {cmocka_unit_test(a)};\n"
                                  "    char *again[] = {words[0], \"child\", NULL};\n"
                                  "    pid_t pid;\n"
                                  "    if (count == 1) { %s; }\n"
                                  "    return cmocka_run_group_tests(tests, NULL, NULL);\n}\n",
                  launch),
        "-lcmocka");
}

PARAMS(const char *, launch, "execv(*words, again)",
       "execlp(\"env\", \"env\", *words, \"1\", NULL)",
       "if (!vfork()) execl(\"/proc/self/exe\", \"a\", \"1\", NULL); wait(NULL); return 0",
       "posix_spawn(&pid, *words, NULL, NULL, again, NULL); wait(NULL); return 0",
       "return system(\"true;./test_a child\")", "return pclose(popen(\"./test_a 1\", \"w\"))");

TEST(test_a_main_that_starts_its_program_again_is_stopped, project, launch) {
    build_launcher(project, launch);
    check_runs_once(project, "its main starts the program again");
}

TEST(test_a_main_may_start_other_programs, project) {
    build_launcher(project, "if (!fork()) execl(\"/bin/sh\", \"sh\", \"-c\", \">made\", NULL); "
                            "wait(NULL); if (system(\"rm made\")) return 1");
    ASSERT_VERDICT(RUNNER(project, "-v"), "test_a::tests::a", "PASSED");
}

TEST(test_a_large_program_is_listed_under_valgrind, project) {
    skip_if_sanitized("valgrind cannot run it");
    build_launcher(project, "static const char large[4 << 20] = {1}; puts(large)");
    ASSERT_VERDICT(RUNNER(project, "-v", "--valgrind"), "test_a::tests::a", "PASSED");
}

#define STUB_OF(name) "long " #name "() { calls++; return 42; }\n"

static const char stubs[] = "int calls;\n" STUB_OF(write) STUB_OF(read) STUB_OF(close) STUB_OF(fork)
    STUB_OF(poll) STUB_OF(clock_gettime) STUB_OF(exit) STUB_OF(fnmatch)
        STUB_OF(system) "char *getenv() { return 0; }\n";

/* clang-format off */
static const char uses_stubs[] = PLAIN_SOURCE(
    extern int calls;
    struct test { const char *name; void (*body)(void **); void *rest[3]; };
    int _cmocka_run_group_tests(const char *, const struct test *, size_t, void *, void *);
    void _assert_true(unsigned long, const char *, const char *, int);
    static void is_stubbed(void **state) { calls = 0; _assert_true(close(9) == 42 && calls == 1, "", "", 1); }
    static void fails(void **state) { _assert_true(0, "", "", 2); }
    int main(void) {
        const struct test tests[] = {{"is_stubbed", is_stubbed}, {"fails", fails}};
        return system("touch ran") != 42 || _cmocka_run_group_tests("a", tests, 2, NULL, NULL);
    });
/* clang-format on */

PARAMS(const char *, stubs_in, "stubs.c", "-L. -lstubs -Wl,-rpath,$PWD");

TEST(test_tine_goes_past_stubs_for_libc, project, stubs_in) {
    skip_if_sanitized("the sanitizer comes before the stubs");
    project_write(project, "stubs.c", stubs);
    ASSERT_STATUS(project_shell(project, "cc -w -shared -fPIC stubs.c -o libstubs.so"), 0);
    build_executable(project, "test_a", uses_stubs, formatted("-w %s -lcmocka", stubs_in));
    const struct run *run = RUNNER(project, "-v", "test_a");
    ASSERT_VERDICT(run, "test_a::a::is_stubbed", "PASSED");
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
    ASSERT(!project_has(project, "ran"));
}

PARAMS(const char *, sanitizer, "address", "thread");

TEST(test_clangs_interceptors_are_no_stubs, project, sanitizer) {
    skip_if_sanitized("two runtimes cannot share a process");
    build_launcher(project, "");
    ASSERT_STATUS(project_shell(project, "clang -fsanitize=%s .sources/test_a.c -o test_a -lcmocka",
                                sanitizer),
                  0);
    ASSERT_VERDICT(RUNNER(project, "-v"), "test_a::tests::a", "PASSED");
}
