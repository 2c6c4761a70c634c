/* Whole programs as cases, what is started unasked, and adapters from outside. */
#include "suites/integration/test_frameworks.h"

MARK_FILE(slow);

TEST(test_a_program_is_judged_by_its_status, project) {
    project_write_script(project, "t_passes", "true");
    project_write_script(project, "t_skips", "exit 77");
    project_write_script(project, "t_fails", "echo no luck; exit 3");
    project_write_script(project, "t_is_killed", "kill -TERM $$");
    project_write(project, "tine.ini", "[tine]\nprograms = t_*\n");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "t_skips::main", "SKIPPED");
    ASSERT_OUTPUT(run, "t_fails::main - ended with status 3");
    ASSERT_OUTPUT(run, "no luck");
    ASSERT_SUMMARY(run, "2 failed, 1 passed, 1 skipped");
    ASSERT_SUMMARY(RUNNER(project, "--changed", "t_passes"), "1 passed");
}

/* clang-format off */
TEST(test_a_sanitizers_report_fails_a_program, project) {
    const char *source = PLAIN_SOURCE(
        int main(int count, char **words) { int large = 2147483647; large += count; return 0; });
    build_executable(project, "t_overflows", source, "-fsanitize=undefined --coverage");
    project_write_script(project, "t_script", "./t_overflows");
    const struct run *run = RUNNER(project, "t_overflows", "t_script");
    ASSERT_SUMMARY(run, "2 failed");
    ASSERT_OUTPUT(run, "signed integer overflow");
    project_setenv(project, "UBSAN_OPTIONS", "halt_on_error=0:exitcode=0");
    run = RUNNER(project, "--cov", "t_overflows", "t_script");
    ASSERT_OUTPUT(run, "2 failed");
    ASSERT_NO_OUTPUT(run, "count nothing");
}
/* clang-format on */

TEST(test_a_pattern_may_not_lose_programs, project) {
    project_write(project, "t_a", "#!/bin/sh\nexit 1\n");
    project_write(project, "tine.ini", "[tine]\nprograms = t_* other/*\n");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "t_a is under `programs`, but is not executable");
    ASSERT_OUTPUT(run, "'other/*' under `programs` matches no executable file");
}

TEST(test_nothing_else_is_started_unasked, project) {
    const char *source = CMOCKA_SOURCE(int main(void) {
        fclose(fopen("ran", "w"));
        return _cmocka_run_group_tests("none", NULL, 0, NULL, NULL);
    });
    build_executable(project, "bin/tool", source, "-lcmocka");
    build_executable(project, "tests/plain",
                     PLAIN_SOURCE(int main(void) { return !fopen("ran", "w"); }), "");
    project_write_script(project, "tests/script", "touch ran");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 5);
    ASSERT_OUTPUT(run, "not started, for want of a known framework: tests/plain;");
    ASSERT_STATUS(RUNNER(project, "--collect-only", "tests/plain", "tests/script"), 0);
    ASSERT(!project_has(project, "ran"));
    ASSERT_SUMMARY(RUNNER(project, "tests/plain"), "1 passed");
    ASSERT(project_has(project, "ran"));
}

TEST(test_another_builds_sources_make_nothing_stale, project) {
    const char *source =
        "int generated(void) { return 0; }\nint main(void) { return generated(); }\n";
    project_write(project, "a/CMakeCache.txt", "");
    project_write(project, "b/CMakeCache.txt", "");
    project_write(project, "a/made.c", source);
    project_write(project, "b/made.c", source);
    project_write(project, "tine.ini", "[tine]\nprograms = a/t\n");
    ASSERT_STATUS(project_shell(project, "cc a/made.c -o a/t && touch -d '2 minutes ago' a/made.c "
                                         "&& touch -d '1 minute ago' a/t"),
                  0);
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    project_write(project, "a/made.c", source);
    ASSERT_OUTPUT(RUNNER(project), "a/t is older than a/made.c");
}

TEST(test_a_library_that_hangs_at_the_start_times_out, project) {
    project_build(project, "libslow.so",
                  PLAIN_SOURCE(__attribute__((constructor)) static void hang(void) { pause(); }),
                  .packages = "");
    const char *source = CMOCKA_SOURCE(
        int main(void) { return _cmocka_run_group_tests("none", NULL, 0, NULL, NULL); });
    build_executable(project, "test_a", source,
                     "-Wl,--no-as-needed,-rpath,$PWD -L. -lslow -lcmocka");
    ASSERT_OUTPUT(RUNNER(project, "--timeout=0.2", "test_a"), "test_a::main - timed out");
}

TEST(test_a_source_with_only_a_main_is_one_case, project) {
    project_write(project, "test_a.c", "int main(void) { return 4; }\n");
    ASSERT_OUTPUT(RUNNER(project), "test_a.c::main - ended with status 4");
}

TEST(test_a_suite_may_bring_its_own_malloc, project) {
    skip_if_sanitized("its allocator comes first");
    /* clang-format off */
    project_build(project, "with space/test_a.so", SOURCE(
        static char heap[64 << 20] __attribute__((aligned(16)));
        static size_t used;
        void *malloc(size_t size) { used += (size + 31) / 16 * 16; return heap + used - (size + 15) / 16 * 16; }
        void *calloc(size_t count, size_t size) { return malloc(count * size); }
        void *realloc(void *old, size_t size) { return old ? memmove(malloc(size), old, size) : malloc(size); }
        void free(void *block) { if (block && (size_t)((char *)block - heap) > used) abort(); }
        TEST(test_frees_what_libc_gave) { free(strdup("text")); ASSERT(!getenv("LD_PRELOAD")); }));
    /* clang-format on */
    project_setenv(project, "LD_PRELOAD", NULL);
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_an_adapter_needs_no_change_to_the_core, project) {
    ASSERT_STATUS(
        project_shell(project,
                      "sed -n '/^.. mini.c/,/^```/p' '%s' | sed '$d' >mini.c && cc -shared"
                      " -fPIC -Wall -Werror mini.c -o mini.so $(pkg-config --cflags --libs tine)",
                      checkout_path("docs/adapters.md")),
        0);
    /* clang-format off */
    build_executable(project, "test_a", PLAIN_SOURCE(
        int mini_run(const char *name, int (*test)(void)) { puts(name); return test(); }
        static int good(void) { return 0; }
        static int bad(void) { return 1; }
        int main(void) { int failed = mini_run("good", good); return failed + mini_run("bad", bad); }), "");
    /* clang-format on */
    const struct run *run = RUNNER(project, "-p", "./mini.so");
    ASSERT_OUTPUT(run, "test_a::bad - mini failed it");
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
}

TEST(test_automake_and_libtool, project) {
    project->deadline = 55;
    project_write(project, "configure.ac",
                  "AC_INIT([a], [1])\nAM_INIT_AUTOMAKE([foreign no-dependencies subdir-objects])\n"
                  "LT_INIT([disable-static])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n");
    project_write(project, "Makefile.am",
                  "lib_LTLIBRARIES = libone.la\nlibone_la_SOURCES = one.c\n"
                  "noinst_PROGRAMS = check_one\ncheck_one_LDADD = libone.la -lcmocka\n"
                  "noinst_LTLIBRARIES = test_module.la\n"
                  "test_module_la_LDFLAGS = -module -avoid-version -rpath /nowhere\n");
    project_write(project, "one.c", "int one(void) { return 1; }\n");
    project_write(project, "test_module.c", PLAIN_SOURCE(void test_a(void) { assert(getpid()); }));
    /* clang-format off */
    project_write(project, "check_one.c", CMOCKA_SOURCE(
        int one(void);
        static void is_one(void **state) { assert_int_equal(one(), 1); assert_string_equal(getenv("srcdir"), ".."); }
        int main(void) {
            const struct CMUnitTest tests[] = {cmocka_unit_test(is_one)};
            return cmocka_run_group_tests(tests, NULL, NULL);
        }));
    /* clang-format on */
    /* With the old tags, which some toolchains prefer, libtool would link the program anew. */
    project_setenv(project, "LDFLAGS", "-Wl,--enable-new-dtags");
    ASSERT_STATUS(
        project_shell(project, "autoreconf -i && mkdir b && cd b && ../configure && make"), 0);
    const struct run *run = RUNNER(project, "-v", "b");
    ASSERT_VERDICT(run, "b/check_one::tests::is_one", "PASSED");
    ASSERT_VERDICT(run, "b/.libs/test_module.so::test_a", "PASSED");
    ASSERT_SUMMARY(run, "2 passed");

    ASSERT_STATUS(
        project_shell(project, "sed -i 's/^relink_command=.*/relink_command=:/' b/check_one"), 0);
    run = RUNNER(project, "-v", "b");
    ASSERT_VERDICT(run, "b/check_one::main", "PASSED");
    ASSERT_OUTPUT(run, "libtool links it anew");
}
