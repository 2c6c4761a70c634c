/* MOCK, in the suite, in its libraries, and from wide fixtures. */
#include "suites/integration/specimen.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const struct specimen specimens[] = {
    PASSES(own_function, MOCK(one, two); ASSERT_EQ(one(), 2); ASSERT_EQ(table[0](), 2);
           ASSERT_EQ(MOCK_ORIGINAL(one)(), 1); ASSERT_EQ(MOCK_CALLS(one), 2);),
    PASSES(is_undone, ASSERT_EQ(one(), 1); ASSERT_EQ(table[0](), 1); ASSERT_NE(time(NULL), 7);),
    PASSES(nests, MOCK(one, one); ASSERT_EQ(one(), 1); MOCK(one, two); ASSERT_EQ(MOCK_CALLS(one), 0);
           ASSERT_EQ(one(), 2); MOCK(one, one); ASSERT_EQ(one(), 1);),
    PASSES(any_arguments, MOCK(snprintf, snprintf); char text[64];
           snprintf(text, 64, "%d %d %d %d %d %g", 1, 2, 3, 4, 5, 0.5); ASSERT_EQ(text, "1 2 3 4 5 0.5");
           ASSERT_EQ(MOCK_CALLS(snprintf), 1);),
    PASSES(renamed_symbol, MOCK(sscanf, sscanf); int n; ASSERT_EQ(sscanf("1", "%d", &n), 1);),
    PASSES(only_that_name, MOCK(memcpy, memcpy, .optional = 1); char a[2] = ""; volatile int n = 1;
           memmove(a, a + 1, n); ASSERT_EQ(MOCK_CALLS(memcpy), 0);),
    PASSES(kept_address, static int (*kept)(void); tine_defer(call_kept, &kept); MOCK(one, two);
           kept = one; ASSERT_EQ(kept(), 2);),
    PASSES(called_in_a_child, MOCK(malloc, no_memory); ASSERT_EXITS(exit(malloc(1) ? 1 : 9), 9, "");),
    FAILS((harness_is_spared, tmp_path, capture), "\"a.nb\" does not match \"c\"", MOCK(malloc, no_memory);
          MOCK(write, no_write); MOCK(time, seven); ASSERT_EQ(malloc(1), NULL); ASSERT_EQ(write(1, "", 0), -1);
          ASSERT_EQ(time(NULL), 7); printf("a\nb"); tine_write_file(tine_tmp_file("a"), "a");
          ASSERT_EXIT_STATUS(RUN_PROGRAM(WORDS("true")), 0); ASSERT_EQ(MOCK_CALLS(malloc), 1);
          ASSERT_MATCHES(tine_capture_read(capture).out, "c");),
    FAILS(never_called, "MOCK\\(one, two\\) was never called\n.*-fno-inline", MOCK(one, two);),
    FAILS(never_called_is_no_xfail, "never called", MOCK(one, two);),
    PASSES(hidden, MOCK(two, one); ASSERT_EQ(two(), 1);),
    PASSES(optional, MOCK(one, two, .optional = 1);),
    FAILS(optional_but_hidden, "1 == 0 is false", MOCK(two, one, .optional = 1); two();
          ASSERT_EQ(MOCK_CALLS(two), 0);),
    ENDS(skipped_first, "SKIPPED", "", MOCK(one, two); SKIP("no");),
    FAILS(not_mocked, "is not mocked", MOCK_CALLS(one);),
};

TEST_SPECIMENS(specimens, .source = "#include <time.h>\n" SOURCE(
    MARK(never_called_is_no_xfail, xfail("why", match="never"));
    int one(void) { return 1; }
    static int two(void) { return 2; }
    int (*const volatile table[])(void) = {one};
    static void call_kept(void *kept) { ASSERT_EQ((*(int (**)(void))kept)(), 1); }
    static void *no_memory(size_t size) { return NULL; }
    static ssize_t no_write(int fd, const void *bytes, size_t size) { return -1; }
    static time_t seven(time_t *out) { return 7; }));
/* clang-format on */

TEST(test_mocks_end_with_their_case_in_a_shared_process, built) {
    ASSERT_SUMMARY(RUNNER(built, "--isolate=suite", "-k", "own_function or is_undone or nests"),
                   "3 passed, 13 deselected");
}

static const char library[] = "#include <time.h>\nlong now(void) { return time(0); }\n"
                              "long later(void) { return now() + 1; }\n";

#define USER(...)                                             \
    "#include <time.h>\nlong now(void);\nlong later(void);\n" \
    "static time_t seven(time_t *out) { return 7; }\n" SOURCE(__VA_ARGS__)

static const char link_library[] = "-L. -lclock -Wl,-rpath,'$ORIGIN'";

struct toolchain {
    const char *id;
    const char *compiler;
    const char *flags;
};

PARAMS(struct toolchain, toolchain, {.id = "gcc", "gcc", "-O2 -Wl,-z,now -fno-plt"},
       {.id = "gcc_lto", "gcc", "-O3 -flto -Wl,--gc-sections"},
       {.id = "clang", "clang", "-O2 -fsemantic-interposition -fno-plt"});

/* clang-format off */
static const char library_user[] = USER(
    static long five(void) { return 5; }
    TEST(test_libc) { MOCK(time, seven); ASSERT_EQ(later(), 8); }
    TEST(test_loop) { MOCK(time, seven); for (int i = 0; i < 99; i++) { ASSERT_EQ(time(NULL), 7); } }
    TEST(test_own) { ASSERT_GT(now(), 5); MOCK(now, five); ASSERT_EQ(later(), 6); ASSERT_EQ(now(), 5);
                     ASSERT_EQ(MOCK_CALLS(now), 2); });
/* clang-format on */

TEST(test_reaches_into_a_library, project, toolchain) {
    project_build(project, "libclock.so", library, .compiler = toolchain.compiler,
                  .flags = toolchain.flags, .packages = "");
    project_build(project, "test_a.so", library_user, .compiler = toolchain.compiler,
                  .flags = tine_format("%s %s", toolchain.flags, link_library));
    ASSERT_SUMMARY(RUNNER(project), "3 passed");
}

PARAMS(const char *, direct_calls, "-fuse-ld=bfd -Wl,-Bsymbolic",
       "-fuse-ld=bfd -Wl,-Bsymbolic,--disable-new-dtags", "-fvisibility=protected");

TEST(test_an_optional_mock_fails_where_a_library_calls_past_it, project, direct_calls) {
    project_build(project, "libclock.so", library, .flags = direct_calls, .packages = "");
    project_build(project, "test_a.so", USER(TEST(test_a) {
                      MOCK(now, now, .optional = 1);
                      later();
                      ASSERT_EQ(MOCK_CALLS(now), 0);
                  }),
                  .flags = link_library);
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, "Calls within libclock.so go straight to now");
}

TEST(test_an_optional_mock_fails_where_calls_are_fortified, project) {
    project_build(project, "test_a.so", SOURCE(volatile size_t size = 1; TEST(test_a) {
                      char byte[4];
                      MOCK(read, read, .optional = 1);
                      ASSERT_EQ(read(-1, byte, size), -1);
                      ASSERT_EQ(MOCK_CALLS(read), 0);
                  }), .compiler = "gcc", .flags = "-O2 -D_FORTIFY_SOURCE=2");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, "test_a.so calls __read_chk");
}

TEST(test_reaches_a_lazily_bound_library, project) {
    project_build(project, "libclock.so", library, .flags = "-Wl,-z,lazy", .packages = "");
    project_build(project, "test_a.so", "#include <dlfcn.h>\n" USER(TEST(test_a) {
                      long (*call)(void) = dlsym(dlopen("./libclock.so", RTLD_LAZY), "now");
                      MOCK(time, seven);
                      ASSERT_EQ(call(), 7);
                  }));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

PARAMS(const char *, binding, "RTLD_LAZY", "RTLD_NOW");

TEST(test_reaches_a_library_that_is_loaded_later, project, binding) {
    project_build(project, "libclock.so", library, .flags = "-Wl,-z,lazy", .packages = "");
    project_build(project, "test_a.so", "#include <dlfcn.h>\n" USER(TEST(test_a) {
                      MOCK(time, seven);
                      long (*call)(void) = dlsym(dlopen("./libclock.so", BINDING), "now");
                      ASSERT_EQ(call(), 7);
                  }),
                  .flags = tine_format("-DBINDING=%s", binding));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_a_session_mock_covers_later_suites_and_is_judged_over_all_cases, project) {
    project_build(project, "libclock.so", library, .packages = "");
    project_build(project, "conftest.so", USER(FIXTURE(int, frozen, session) {
                      MOCK(time, seven);
                      return 0;
                  }));
    project_build(project, "test_a.so",
                  USER(
                      DECLARE_FIXTURE(int, frozen); TEST(test_calls, frozen) {
                          ASSERT_EQ(later(), 8);
                          ASSERT_EQ(time(NULL), 7);
                          ASSERT_EQ(MOCK_CALLS(time), 2);
                      } TEST(test_idle, frozen) { ASSERT_EQ(MOCK_CALLS(time), 0); }),
                  .flags = link_library);
    ASSERT_SUMMARY(RUNNER(project), "2 passed");
    const struct run *run = RUNNER(project, "-k", "idle");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "MOCK(time, seven) was never called");
}

TEST(test_coverage_is_written_past_a_mock, project) {
    project_build(project, "test_a.so", "#include <fcntl.h>\n" SOURCE(
                      static int no_open(const char *path, int flags, ...) { return -1; }
                      FIXTURE(int, sealed, function) { MOCK(open, no_open, .optional = 1); return 0; }
                      TEST(test_a, sealed) { abort(); }), .flags = "--coverage");
    const struct run *run = RUNNER(project, "-s");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_NO_OUTPUT(run, "Cannot open");
}
