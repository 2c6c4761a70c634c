/* Calls that come by an unusual way are counted, or the count is refused. */
#include "runtime/support/text.h"
#include "suites/integration/specimen.h"

MARK_FILE(integration, slow);

#define LINKS_CODE "-L. -lcode -Wl,-rpath,'$ORIGIN'"
#define HEADERS "#include <dlfcn.h>\n#include <sys/wait.h>\n#include <time.h>\n"
#define USER(...) HEADERS "long now(void), later(void);\nvoid init(void);\n" SOURCE(__VA_ARGS__)

/* clang-format off */
static const struct specimen specimens[] = {
    FAILS(stored_before, "getppid was called", hook = getppid; STUB(getppid, never); hook();),
    FAILS(stored_on_the_heap, "getppid was called", pid_t (**table)(void) = tine_alloc(sizeof *table);
          *table = getppid; STUB(getppid, never); (*table)();),
    FAILS(stored_by_a_constructor, "getuid was called", STUB(getuid, never); early_hook();),
    PASSES((stored_by_a_fixture, hooked), STUB(getppid, returns(7)); ASSERT_EQ(hook(), 7); ASSERT_CALL_COUNT(getppid, 1);),
    PASSES(stored_and_compared, hook = getppid; STUB(getppid, optional); ASSERT(hook == getppid);),
    PASSES(stored_and_not_mocked, hook = getppid; ASSERT_EQ(hook(), getppid()); ASSERT_GT(hook(), 0);),
    PASSES(counts_a_child, MOCK(getppid, getppid); getppid(); in_child(getppid); ASSERT_EQ(MOCK_CALLS(getppid), 2);),
    FAILS(miscounts_a_child, "had 2 calls, not 1", STUB(getppid); getppid(); in_child(getppid); ASSERT_CALL_COUNT(getppid, 1);),
    FAILS(lists_no_child, "a forked child has called getppid", STUB(getppid); getppid(); in_child(getppid); ASSERT_CALLS(getppid);),
    FAILS(child_takes_a_value, "values for 2 calls, but had 3", STUB(getppid, returns(1, 2)); getppid(); in_child(getppid); getppid();),
    FAILS(forbids_a_child, "getppid was called", STUB(getppid, never); in_child(getppid);),
    PASSES((wide_counts_a_child, spied), in_child(getpgrp); ASSERT_CALL_COUNT(getpgrp, 2);),
    PASSES((wide_counts_each_case, spied), getpgrp(); ASSERT_CALL_COUNT(getpgrp, 2);),
    PASSES((wide_counts_each_case_again, spied), getpgrp(); getpgrp(); ASSERT_CALL_COUNT(getpgrp, 3);),
    PASSES((count, hooked), STUB(getpgrp, optional); ASSERT_CALL_COUNT(getpgrp, 0);),
    FAILS(long_text, "keeps only 1024 bytes", char *a = filled('a'), *b = filled('b'); STUB(puts); puts(a); ASSERT_CALLED(puts, b);),
    FAILS(longer_text, "none with these", char *a = filled('a'), *b = filled('a'); b[1023] = 0; STUB(puts); puts(a); ASSERT_CALLED(puts, b);),
    FAILS(long_array, "keeps only 1024 bytes", char a[2000] = "", b[2000] = ""; memset(a, 1, 2000); memset(b, 1, 1999); b[1999] = 2;
          STUB(write); write(9, a, 2000); ASSERT_CALLED(write, 9, b, _);),
    FAILS(bytes_past_a_nul, "only as far as its first NUL", char wanted[] = {1, 0, 5}; STUB(write); write(9, "\1\0\7", 3);
          ASSERT_CALLED(write, 9, wanted, 3);),
    PASSES(bytes_or_text, char bytes[] = {0, 1, 5}, text[9] = "ab"; STUB(write); write(9, "\0\1\5", 3); write(8, "abc", 2);
           ASSERT_CALLED(write, 9, bytes, 3); ASSERT_CALLED(write, 8, (char *)text, 2);),
    FAILS(flexible_member, "how long data is", struct packet { int size; char data[]; } *a = tine_alloc(9), *b = tine_alloc(9);
          b->data[0] = 1; ASSERT_STRUCT_EQ(*a, *b);),
    FAILS(large_struct, "over 1024 bytes", struct { char bytes[2000]; } a = {0}, b = {0}; b.bytes[1999] = 1;
          STUB(write); write(9, &a, 2000); ASSERT_CALLED(write, 9, b, _);),
};

TEST_SPECIMENS(specimens, .flags = "-g", .source = HEADERS SOURCE(
    static pid_t (*hook)(void);
    static uid_t (*early_hook)(void);
    __attribute__((constructor)) static void start(void) { early_hook = getuid; }
    static void in_child(pid_t (*function)(void)) { if (fork() == 0) { function(); _exit(0); } wait(NULL); }
    static char *filled(char last) { char *text = memset(tine_alloc(2001), 'a', 2000); text[1999] = last; return text; }
    FIXTURE(int, hooked, module) { hook = getppid; return 0; }
    FIXTURE(int, spied, module) { STUB(getpgrp); getpgrp(); return 0; }));
/* clang-format on */

PARAMS(const char *, isolation, "--isolate=fork", "--isolate=case");

TEST(test_cases_do_not_count_each_others_calls, built, isolation) {
    ASSERT_OUTPUT(RUNNER(built, isolation, "-j1", "--repeat=3", "-k", "wide_"), "9 passed");
}

TEST(test_cases_with_mocks_are_rewound, built) {
    skip_unless_rewinding();
    const struct run *run =
        RUNNER(built, "-vv", "-j1", "--repeat=20", "-k", "each_case or stored_by_a_fixture");
    ASSERT_OUTPUT(run, "60 passed");
    ASSERT_NO_OUTPUT(run, "mmap");
}

#define NOW "#include <time.h>\nlong now(void) { return time(0); }\n"
#define LATER "long later(void) { return now() + 1; }\n"
#define HOOKED                                               \
    "long (*hook)(void);\nvoid init(void) { hook = now; }\n" \
    "long later(void) { return hook(); }\n"

static void expect_failure(struct project *project, const char *cause) {
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, cause);
}

struct way {
    const char *id;
    const char *compiler;
    const char *flags;
    const char *cause;
};

PARAMS(struct way, storing, {.id = "gcc", "gcc", "-O2", "now was called"},
       {.id = "clang", "clang", "-O2 -fno-plt", "now was called"},
       {.id = "bound", "gcc", "-Wl,-Bsymbolic-functions", "go straight to now"});

/* clang-format off */
TEST(test_an_address_that_a_conftest_has_stored, project, storing) {
    project_build(project, "libcode.so", NOW HOOKED, .compiler = storing.compiler, .flags = storing.flags);
    project_build(project, "conftest.so", USER(FIXTURE(int, ready, session) { init(); return 0; }), .flags = LINKS_CODE);
    project_build(project, "test_a.so", USER(DECLARE_FIXTURE(int, ready);
                  TEST(test_a, ready) { STUB(now, never); later(); }), .flags = LINKS_CODE);
    expect_failure(project, storing.cause);
}

PARAMS(struct way, loaded, {.id = "bound", "gcc", "-Wl,-Bsymbolic-functions", "libcode.so go straight to now"},
       {.id = "inlined", "clang", "-O2", "In libcode.so, the compiler may have inlined now"},
       {.id = "caught", "gcc", "-O2", "now was called"});

TEST(test_a_library_that_is_opened_and_closed, project, loaded) {
    project_build(project, "libcode.so", NOW LATER, .compiler = loaded.compiler, .flags = loaded.flags);
    project_build(project, "test_a.so", USER(TEST(test_a) {
        STUB(now, never);
        void *library = dlopen("./libcode.so", RTLD_LAZY);
        ((long (*)(void))dlsym(library, "later"))();
        dlclose(library);
    }));
    expect_failure(project, loaded.cause);
}

PARAMS(const char *, scope, "function", "session");

TEST(test_a_conftests_stub_and_the_suites_library, project, scope, loaded) {
    project_build(project, "libcode.so", NOW LATER, .compiler = loaded.compiler, .flags = loaded.flags);
    project_build(project, "conftest.so",
                  formatted("%sFIXTURE(int, sealed, %s) { STUB(now, never); return 0; }", USER(), scope));
    project_build(project, "test_a.so", USER(DECLARE_FIXTURE(int, sealed); TEST(test_a, sealed) { later(); }),
                  .flags = LINKS_CODE);
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, text_equal(loaded.id, "caught") ? "libcode.so calls another function" : loaded.cause);
}

TEST(test_a_conftests_stub_and_the_suites_builtin, project, scope) {
    project_build(project, "conftest.so",
                  formatted("%sFIXTURE(int, quiet, %s) { STUB(printf, never); return 0; }", USER(), scope));
    project_build(project, "test_a.so", USER(DECLARE_FIXTURE(int, quiet); TEST(test_a, quiet) { printf("a\n"); }),
                  .compiler = "gcc");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "In test_a.so, the compiler has replaced or removed calls to printf");
}

TEST(test_a_count_in_a_wide_fixture_or_in_a_child, project) {
    project_build(project, "libcode.so", NOW LATER, .flags = "-Wl,-Bsymbolic-functions");
    project_build(project, "test_a.so", USER(
        FIXTURE(int, counted, module) { MOCK(now, now); now(); later(); ASSERT_EQ(MOCK_CALLS(now), 1); return 0; }
        TEST(test_fixture, counted) {}
        TEST(test_child) { ASSERT_EXITS({ STUB(now, never); later(); exit(0); }, 0, ""); }), .flags = LINKS_CODE);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a.so::test_fixture", "ERROR");
    ASSERT_VERDICT(run, "test_a.so::test_child", "FAILED");
    ASSERT_OUTPUT(run, "go straight to now");
}

TEST(test_a_pointer_that_was_changed_stays, project) {
    project_build(project, "test_a.so", SOURCE(
        int (*compare)(const char *, const char *) = strcmp;
        TEST(test_a) {
            compare = strcasecmp;
            MOCK(strcmp, strcmp, .optional = 1);
            ASSERT(compare == strcasecmp); ASSERT_EQ(compare("a", "A"), 0);
        }));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

PARAMS(const char *, optimiser, "gcc", "clang", "g++");

TEST(test_a_replacements_own_count_is_read_anew, project, optimiser) {
    project_build(project, "test_a.so", HEADERS SOURCE(
        static int calls;
        static time_t counts(time_t *out) { return ++calls; }
        static void *counts_blocks(size_t size) { calls++; return NULL; }
        void *volatile kept;
        TEST(test_time) { MOCK(time, counts); ASSERT_EQ(calls, 0); time(0); ASSERT_EQ(calls, 0); }
        TEST(test_truth) { MOCK(time, counts); ASSERT(!calls); time(0); ASSERT(!calls); }
        TEST(test_malloc) { MOCK(malloc, counts_blocks); calls = 0; kept = malloc(1); ASSERT_EQ(calls, 0); }),
        .compiler = optimiser, .flags = "-O2");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "3 failed");
    ASSERT_NO_OUTPUT(run, "never called");
}

PARAMS(const char *, watching, "--leaks", "-q");

TEST(test_the_large_file_form_of_a_function, project, watching) {
    project_build(project, "libcode.so", SOURCE(long later(void) { return !fopen("none", "r"); }),
                  .flags = "-D_FILE_OFFSET_BITS=64");
    project_build(project, "test_a.so", USER(TEST(test_a) { STUB(fopen); later(); ASSERT_CALLS((fopen, "none", "r")); }),
                  .flags = LINKS_CODE);
    ASSERT_SUMMARY(RUNNER(project, watching), "1 passed");
}

TEST(test_the_large_file_form_in_a_lazily_bound_library, project) {
    project_build(project, "libcode.so", SOURCE(long later(void) { return lseek(9, 0, 0); }),
                  .flags = "-D_FILE_OFFSET_BITS=64 -Wl,-z,lazy");
    project_build(project, "test_a.so", USER(TEST(test_a) {
        STUB(lseek, never);
        ((long (*)(void))dlsym(dlopen("./libcode.so", RTLD_LAZY), "later"))();
    }));
    expect_failure(project, "lseek was called");
}

TEST(test_a_followed_function_in_a_library_that_is_opened, project, watching) {
    project_build(project, "libcode.so", SOURCE(long later(void) { return !fopen("none", "r"); }));
    project_build(project, "test_a.so", USER(TEST(test_a) {
        MOCK(fopen, fopen);
        ASSERT_EQ(((long (*)(void))dlsym(dlopen("./libcode.so", RTLD_NOW), "later"))(), 1);
        ASSERT_EQ(fopen("none", "r"), NULL);
        ASSERT_EQ(MOCK_CALLS(fopen), 2);
    }));
    ASSERT_SUMMARY(RUNNER(project, watching), "1 passed");
}

TEST(test_a_librarys_copy_of_a_function_from_a_header, project) {
    project_write(project, "pins.h", "static inline long now(void) { return 5; }\n");
    project_build(project, "libcode.so", "#include \"pins.h\"\n" LATER);
    project_build(project, "test_a.so", "#include \"pins.h\"\n" SOURCE(
                  long later(void); TEST(test_a) { STUB(now, never); later(); }), .flags = LINKS_CODE);
    expect_failure(project, "libcode.so has a copy of its own of now");
}

TEST(test_a_symbol_of_another_name, project) {
    project_build(project, "test_a.so", SOURCE(
        long now(void) __asm__("now_v2");
        TEST(test_a) { STUB(now, returns(5)); ASSERT_EQ(now(), 5); ASSERT_CALL_COUNT(now, 1); }));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_a_builtin_in_cxx, project) {
    project_build(project, "libcode.so", "#include <cstdio>\nextern \"C\" long later() { std::printf(\"a\\n\"); return 0; }\n",
                  .compiler = "g++");
    project_build(project, "test_a.so", USER(TEST(test_a) { STUB(printf, never); later(); }), .flags = LINKS_CODE);
    expect_failure(project, "replaced or removed calls to printf");
}

PARAMS(struct way, executable, {.id = "plain", "gcc", "", "now was called"},
       {.id = "exported", "gcc", "-rdynamic", "now was called"},
       {.id = "fixed", "gcc", "-no-pie -fno-pie", "now was called"},
       {.id = "optimised", "gcc", "-O2 -rdynamic", "with -O0 -g"});

static void build_executable(struct project *project, const char *source, const char *flags) {
    project_write(project, "test_a.c", source);
    ASSERT_STATUS(project_shell(project, "cc -g test_a.c %s $(pkg-config --cflags --libs tine) -o test_a", flags), 0);
}

TEST(test_a_function_of_an_executable, project, executable) {
    skip_if_sanitized("the executable would need the sanitizer too");
    build_executable(project, NOW HOOKED USER(TEST(test_a) { init(); STUB(now, never); later(); } int main(void) {}),
                     executable.flags);
    const struct run *run = RUNNER(project, "./test_a::test_a");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, executable.cause);
}

PARAMS(const char *, placement, "", "-no-pie -fno-pie");

TEST(test_the_lazily_bound_library_of_an_executable, project, placement) {
    skip_if_sanitized("the executable would need the sanitizer too");
    project_build(project, "libcode.so", NOW LATER, .flags = "-Wl,-z,lazy");
    build_executable(project, USER(
        TEST(test_own) { MOCK(now, now); later(); now(); ASSERT_EQ(MOCK_CALLS(now), 2); }
        TEST(test_libc) { time_t (*kept)(time_t *) = time; MOCK(time, time); later(); kept(0); ASSERT_EQ(MOCK_CALLS(time), 2); }
        int main(void) {}), formatted("%s " LINKS_CODE, placement));
    ASSERT_SUMMARY(RUNNER(project, "./test_a"), "3 passed");
}
/* clang-format on */
