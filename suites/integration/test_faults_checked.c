/* Sanitizers, valgrind and the debugger. */
#include "suites/integration/faults.h"

#include <string.h>

MARK_FILE(integration, slow);

/* clang-format off */
static const struct fault memory_errors[] = {
    FAULT_WITH(holds_a_fixture, "PASSED", "",
        FIXTURE(char *, live, session) { return malloc(10); }
        FIXTURE(char *, freed, function) { char *made = malloc(10); tine_defer(free, made); return made; }
        TEST(holds_a_fixture, live, freed, tmp_path, request) { NOTE("%s", tmp_path); }),
    FAULT(overflows, "FAILED", "E   (AddressSanitizer: heap-buffer-overflow|valgrind: Invalid write).*test_a.c:",
        char *volatile block = malloc(4); block[4] = 1; free(block);),
    FAULT(leaks, "FAILED", "E   [^\n]*44 byte.*leaks.*test_a.c:", char *volatile block = malloc(44); *block = 1;),
    FAULT_WITH(follows_a_leak, "PASSED", "", TEST(follows_a_leak, live) { ASSERT(live); }),
    FAULT(fails_before_freeing, "FAILED", "^[^\n]*\nE   early\n\nrerun", char *block = malloc(5); FAIL("%s", "early"); free(block);),
    FAULT(skips_before_freeing, "SKIPPED", "", char *block = malloc(5); SKIP("early"); free(block);),
    FAULT(follows_a_failure, "PASSED", "",),
    FAULT(overflows_in_a_child, "FAILED", "heap-buffer-overflow|Invalid write",
        if (fork() == 0) { tine_test_overflows(); _exit(0); } wait(NULL);),
    FAULT(has_a_sound_child, "PASSED", "", if (fork() == 0) { abort(); } wait(NULL);),
    FAULT(crashes, "FAILED", "SIGSEGV", *(volatile int *)8 = 1;),
    FAULT_WITH(is_known_to_overflow, "XFAIL", "",
        MARK(is_known_to_overflow, xfail("known", match = "heap-buffer|Invalid write"));
        TEST(is_known_to_overflow) { tine_test_overflows(); }),
    FAULT_WITH(is_not_known_to_leak, "FAILED", "44 byte",
        MARK(is_not_known_to_leak, xfail("only an assertion"));
        TEST(is_not_known_to_leak) { tine_test_leaks(); }),
};

static const struct fault memory_errors_in_fixtures[] = {
    FAULT_WITH(needs_a_leaky_fixture, "ERROR", "leaky.*E   [^\n]*33 byte",
        FIXTURE(int, leaky, module) { char *volatile block = malloc(33); *block = 1; return 0; }
        TEST(needs_a_leaky_fixture, leaky) {}),
    FAULT_WITH(needs_a_stray_fixture, "ERROR", "stray.*(use-after-free|Invalid read)",
        FIXTURE(int, stray, session) { char *volatile block = malloc(3); free(block); return *block; }
        TEST(needs_a_stray_fixture, stray) {}),
    FAULT(needs_neither, "PASSED", "",),
};

static const struct fault undefined[] = {
    FAULT(wraps, "FAILED", "E   UndefinedBehaviorSanitizer.*signed integer overflow", volatile int most = INT_MAX; most++;),
    FAULT(wraps_there_again, "FAILED", "signed integer overflow", tine_test_wraps();),
    FAULT(wraps_in_a_child, "FAILED", "signed integer overflow", if (fork() == 0) { tine_test_wraps(); _exit(0); } wait(NULL);),
    FAULT(wraps_unheard, "FAILED", "signed integer overflow", closefrom(0); tine_test_wraps();),
    FAULT(wraps_then_skips, "FAILED", "signed integer overflow", tine_test_wraps(); SKIP("too late");),
    FAULT(starts_a_program, "PASSED", "", ASSERT_EQ(system("test -z \"$LD_PRELOAD\""), 0);),
};

static const struct fault races[] = {
    FAULT_WITH(races, "FAILED", "E   ThreadSanitizer: data race.*test_a.c:",
        static int count; static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; static _Atomic int turn;
        static void *add(void *is_safe) {
            if (is_safe) { pthread_mutex_lock(&lock); }
            count++;
            if (is_safe) { pthread_mutex_unlock(&lock); }
            __atomic_store_n((int *)&turn, 1, __ATOMIC_RELAXED);
            return NULL;
        }
        static void add_twice(void *is_safe) {
            pthread_t other; pthread_create(&other, NULL, add, is_safe);
            while (!__atomic_load_n((int *)&turn, __ATOMIC_RELAXED)) { usleep(100); }
            add(is_safe); pthread_join(other, NULL);
        }
        TEST(races) { add_twice(NULL); }),
    FAULT(locks, "PASSED", "", add_twice(&lock);),
    FAULT_WITH(asserts_in_threads, "PASSED", "",
        static void *check(void *unused) { ASSERT_EQ(1, 1); return unused; }
        FIXTURE(pid_t, joined, module) {
            pthread_t other; pthread_create(&other, NULL, check, NULL); check(NULL);
            pthread_join(other, NULL); return getpid();
        }
        TEST(asserts_in_threads, joined) { ASSERT_NE(joined, getpid()); }),
    FAULT(exits_its_thread, "FAILED", "ended before it finished", pthread_exit(NULL);),
    FAULT(fails, "FAILED", "E   ASSERT\\(0\\) failed\n\nrerun", ASSERT(0);),
};
/* clang-format on */

static const char *const lenient =
    "exitcode=0:halt_on_error=0:print_summary=0:leak_check_at_exit=0:log_path=log";

PARAMS(const char *, compiler, "gcc", "clang");

/* Also with options that would hide each finding from a program's exit status, in one process. */
static void check_sanitized(struct project *project, const char *compiler, const char *sanitizer,
                            const struct fault *faults, size_t count) {
    faults_adopt_orphans();
    project_build(project, "test_a.so", faults_source(faults, count), .compiler = compiler,
                  .flags = formatted("-w -fsanitize=%s", sanitizer));
    project_build(project, "test_plain.so", "void test_plain(void) {}", .packages = "");
    const struct run *run = RUNNER(project, "-v");
    faults_check(run, "test_a.so", faults, count);
    ASSERT_VERDICT(run, "test_plain.so::test_plain", "PASSED");
    ASSERT_STATUS(run, 1);
    ASSERT_NO_OUTPUT(run, "case_call");
    faults_check_no_orphans();
    faults_check_no_temporary_files(project);

    project_setenv(project, "ASAN_OPTIONS", lenient);
    project_setenv(project, "UBSAN_OPTIONS", lenient);
    project_setenv(project, "TSAN_OPTIONS", lenient);
    faults_check(RUNNER(project, "-v", "--isolate=suite"), "test_a.so", faults, count);
}

TEST(test_address_sanitizer, project, compiler) {
    check_sanitized(project, compiler, "address", memory_errors, COUNT_OF(memory_errors));
}

TEST(test_address_sanitizer_in_wide_fixtures, project) {
    check_sanitized(project, "gcc", "address,undefined", memory_errors_in_fixtures,
                    COUNT_OF(memory_errors_in_fixtures));
}

TEST(test_leak_sanitizer_alone, project, compiler) {
    skip_if_sanitized("LSan's own runtime cannot join it");
    project_build(project, "test_a.so",
                  SOURCE(TEST(test_loses) { *(volatile char *)malloc(44) = 1; } TEST(test_next) {}),
                         .compiler = compiler, .flags = "-fsanitize=leak -Wl,--gc-sections");
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT(run, "Sanitizer: 44 byte");
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
}

TEST(test_undefined_behaviour_sanitizer, project, compiler) {
    check_sanitized(project, compiler, "undefined", undefined, COUNT_OF(undefined));
}

TEST(test_thread_sanitizer, project, compiler) {
    skip_if_sanitized("TSan cannot join it");
    check_sanitized(project, compiler, "thread", races, COUNT_OF(races));
}

TEST(test_a_sanitized_library_under_a_plain_suite, project) {
    project_build(project, "lib/liblose.so",
                  "void *malloc(unsigned long); void lose(void) { *(char *)malloc(44) = 1; }",
                  .packages = "", .flags = "-fsanitize=address");
    project_build(project, "test_a.so", "void lose(void); void test_loses(void) { lose(); }",
                  .packages = "", .flags = "-Llib -llose -Wl,-rpath,'$ORIGIN/lib'");
    ASSERT_OUTPUT(RUNNER(project), "FAILED test_a.so::test_loses - AddressSanitizer: 44 byte");
}

PARAMS(const char *, command, "g++", "clang++", "clang++ -shared-libasan");

TEST(test_sound_cpp_passes_under_sanitizers, project, command) {
    if (strstr(command, "libasan")) {
        skip_if_sanitized("clang's runtime cannot join gcc's");
    }
    project_build(
        project, "test_a.so",
        "struct shape { virtual void draw() {} };"
        "extern \"C\" void test_a() { try { throw shape(); } catch (shape &s) { s.draw(); } }",
        .compiler = command, .packages = "", .flags = "-fsanitize=address,undefined");
    ASSERT_STATUS(RUNNER(project), 0);
}

TEST(test_sanitizers_that_exclude_each_other_are_an_error, project) {
    project_build(project, "conftest.so",
                  SOURCE(FIXTURE(int, one, function) { return 1; }), .flags = "-fsanitize=address");
    project_build(project, "test_a.so",
                  SOURCE(DECLARE_FIXTURE(int, one); TEST(test_a, one){}),
                                                         .flags = "-fsanitize=thread");
    ASSERT_OUTPUT(RUNNER(project), "ERROR test_a.so::test_a - ThreadSanitizer cannot share");
}

static void check_valgrind(struct project *project, const struct fault *faults, size_t count) {
    skip_if_sanitized("valgrind cannot run it");
    project->deadline = 120;
    project_build(project, "test_a.so", faults_source(faults, count), .flags = "-w");
    faults_check(RUNNER(project, "-v", "--valgrind"), "test_a.so", faults, count);
    faults_check_no_temporary_files(project);
}

TEST(test_valgrind, project) {
    check_valgrind(project, memory_errors, COUNT_OF(memory_errors));
}

TEST(test_valgrind_in_wide_fixtures, project) {
    check_valgrind(project, memory_errors_in_fixtures, COUNT_OF(memory_errors_in_fixtures));
}

#ifdef __x86_64__
TEST(test_valgrind_finds_a_leak_whose_address_is_left_in_a_register, project) {
    skip_if_sanitized("valgrind cannot run it");
    project_build(
        project, "test_a.so",
        "#include <stdlib.h>\n#include <tine.h>\n"
        "TEST(test_a) {\n"
        "    __asm__ volatile(\".irp n,8,9,10,11; mov %0, %%r\\\\n; .endr\"\n"
        "                     : : \"a\"(malloc(33)) : \"r8\", \"r9\", \"r10\", \"r11\");\n"
        "}\n");
    const struct run *run = RUNNER(project, "--valgrind");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, "33 bytes in 1 blocks are definitely lost");
}
#endif

TEST(test_valgrind_takes_a_run_path, project) {
    skip_if_sanitized("valgrind cannot run it");
    project_write(project, "one.c", "int one(void) { return 1; }\n");
    project_write(project, "a.c",
                  "#include <assert.h>\nint one(void);\nvoid test_a(void) { assert(one()); }\n");
    ASSERT_STATUS(
        project_shell(project,
                      "cc -shared -fPIC one.c -o libone.so && "
                      "cc -shared -fPIC -g a.c -o test_a.so -L. -lone -Wl,-rpath,'$ORIGIN'"),
        0);
    ASSERT_SUMMARY(RUNNER(project, "--valgrind"), "1 passed");
}

FIXTURE(struct project *, debugged, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so",
                  "#include <tine.h>\n"
                  "PARAMS(int, row, 1, 2);\n"
                  "FIXTURE(int, tenfold, function, row) { return 10 * row; }\n"
                  "MARK(test_a, timeout(0.1));\n"
                  "TEST(test_a, tenfold) {\n"
                  "    ASSERT_GT(tenfold, 0);\n"
                  "}\n");
    return made;
}

TEST(test_gdb_stops_at_the_first_line_of_that_case_with_no_timeout, debugged) {
    const struct run *run = project_shell(
        project_copy(debugged),
        "printf 'next\\nshell sleep 0.3\\ncontinue\\n' | runner --gdb 'test_a.so::test_a[2]'");
    ASSERT_OUTPUT(run, "test_a (tenfold=20) at test_a.c:6");
    ASSERT_OUTPUT(run, "1 passed");
    ASSERT_STATUS(run, 0);
}

TEST(test_gdb_takes_one_case, debugged) {
    const struct run *run = RUNNER(debugged, "--gdb");
    ASSERT_STATUS(run, 4);
    ASSERT_OUTPUT(run, "2 are selected; name one, as in test_a.so::test_a[1]");
}

TEST(test_a_missing_tool_is_no_pass, debugged) {
    struct project *project = project_copy(debugged);
    project_setenv(project, "PATH", "/nowhere");
    const struct run *run = RUNNER(project, "--gdb", "test_a.so::test_a[1]");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "cannot start gdb");
    run = RUNNER(project, "--valgrind");
    ASSERT_STATUS(run, 3);
    ASSERT_OUTPUT(run, "cannot start valgrind");
    faults_check_no_temporary_files(project);
}
