/* What a suite needs because of the tools that built it. `make matrix` gives `cc` other meanings.
 */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

struct misdeed {
    const char *id;
    const char *statement;
    const char *finding;
};

PARAMS(struct misdeed, misdeed,
       {.id = "address",
        "char *p = malloc(1); free(p); number = *(volatile char *)p",
        "heap-use-after-free"},
       {.id = "undefined", "number = 2147483647; call(raise_it)", "signed integer overflow"},
       {.id = "thread",
        "pthread_t t; pthread_create(&t, NULL, raise_it, NULL); usleep(50000); call(raise_it); "
        "pthread_join(t, NULL)",
        "data race"});

TEST(test_a_suite_gets_the_sanitizer_runtime_of_its_compiler, project, misdeed) {
    skip_if_sanitized("its runtime is the only one that a host can have");
    project_build(project, "test_a.so",
                  formatted("#include <pthread.h>\n" SOURCE(
                                int number; void *raise_it(void *p) { number++; return p; }
                                void call(void *(*function)(void *)) { function(NULL); }
                                TEST(test_good) { call(raise_it); }
                                TEST(test_bad) { %s; }),
                            misdeed.statement),
                  .flags = formatted("-fsanitize=%s", misdeed.id));
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT(run, misdeed.finding);
    ASSERT_OUTPUT(run, "1 failed, 1 passed");
}

TEST(test_a_missing_runtime_is_named_and_that_of_cc_is_found, project) {
    skip_if_sanitized("its runtime is the only one that a host can have");
    project_build(project, "test_a.so",
                  SOURCE(__asm__(".ident \"clang version 99.1\""); int n; TEST(test_a) { n++; }),
                         .compiler = "clang", .flags = "-fsanitize=undefined");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "clang-99 and libclang-rt-99-dev");

    project_write_script(project, "my-cc", "[ $1 = -dumpversion ] && echo 99.1 || clang \"$@\"");
    project_setenv(project, "CC", project_path(project, "my-cc"));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

/* gcc puts code on the stack for a nested function that uses its parent's variables. */
TEST(test_a_suite_or_its_library_may_need_an_executable_stack, project) {
    static const char nested[] =
        "int apply(int (*function)(void)) { return function(); }\n"
        "int same(int n) { int get(void) { return n; } return apply(get); }\n";
    static const char tests[] =
        SOURCE(int same(int); PARAMS(int, n, 1, 2, 3); TEST(test_a, n) {
            ASSERT_EQ(same(n), n);
            ASSERT(!getenv("GLIBC_TUNABLES"));
        });
    project_setenv(project, "GLIBC_TUNABLES", NULL);
    project_build(project, "libsame.so", nested, .compiler = "gcc", .flags = "-z execstack");
    project_build(project, "test_a.so", tests, .flags = "-L. -lsame '-Wl,-rpath,$ORIGIN'");
    project_build(project, "test_b.so", tests, .compiler = "gcc",
                  .flags = "libsame.c -z execstack");
    ASSERT_SUMMARY(RUNNER(project, "test_a.so", "test_b.so"), "6 passed");
}
