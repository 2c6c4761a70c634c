/* --leaks, in suites that were built with no sanitizer. */
#include "suites/integration/test_frameworks.h"

MARK_FILE(integration, slow);

/* clang-format off */
FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", "#include <dirent.h>\n#include <fcntl.h>\n" SOURCE(
        static void *cache;
        static char *make_text(void) { return strdup("text"); }
        static int open_null(void) { return open("/dev/null", O_RDONLY); }
        FIXTURE(int, held, module) { return tine_defer_close(open_null()); }
        TEST(test_tidy, held, tmp_path, capture) {
            free(realloc(make_text(), 100)); close(open_null()); tine_defer_close(open_null());
            fclose(tmpfile()); closedir(opendir(tmp_path)); cache = make_text();
            int other = open_null(); dup2(other, held); close(dup2(other, 77)); close(other);
        }
        TEST(test_loses_text) { make_text(); }
        TEST(test_loses_what_realloc_made) { void *volatile none = NULL; ASSERT(realloc(none, 77)); }
        TEST(test_frees_twice) { char *volatile text = make_text(); free(text); free(text); }
        TEST(test_leaves_descriptor) { open_null(); }
        TEST(test_leaves_duplicate) { fcntl(0, F_GETFD); fcntl(0, F_DUPFD_CLOEXEC, 3); }
        TEST(test_leaves_a_chosen_number) { dup2(1, 77); }
        TEST(test_leaves_a_replaced_one) { dup2(1, open_null()); }
        TEST(test_leaves_stream) { fopen("/dev/null", "r"); }
        TEST(test_leaves_half_a_pipe) { int ends[2]; pipe(ends); close(ends[0]); }
        TEST(test_is_cut_short) { make_text(); open_null(); SKIP("early"); }), .flags = "-w");
    return made;
}
/* clang-format on */

PARAMS(const char *, isolation, "--isolate=case", "--isolate=fork", "--isolate=suite");

TEST(test_each_leak_is_charged_to_its_case, built, isolation) {
    const struct run *run = RUNNER(built, "--leaks", "-v", isolation);
    ASSERT_SUMMARY(run, "9 failed, 1 passed, 1 skipped");
    ASSERT_VERDICT(run, "test_a.so::test_tidy", "PASSED");
    ASSERT_OUTPUT_MATCHES(run, "test_loses_text - .* 5 byte\\(s\\) leaked");
    ASSERT_OUTPUT_MATCHES(run, "#[0-9] .* in make_text ");
    ASSERT_OUTPUT_MATCHES(run, "test_loses_what_realloc_made - .* 77 byte\\(s\\) leaked");
    ASSERT_OUTPUT_MATCHES(run, "test_frees_twice - .*double.free");
    ASSERT_OUTPUT_MATCHES(run, "left open: open opened it here\n +#0 open_null at ");
    ASSERT_OUTPUT(run, "test_leaves_stream - a descriptor was left open: fopen");
    ASSERT_OUTPUT(run, "test_leaves_half_a_pipe - a descriptor was left open: pipe");
    ASSERT_OUTPUT(run, "test_a.so::test_loses_text\n");
    ASSERT_OUTPUT(run, "rerun: runner --leaks ");
}

TEST(test_without_the_option_nothing_is_looked_for, built) {
    ASSERT_SUMMARY(RUNNER(built, "-k", "loses or leaves"), "8 passed, 3 deselected");
}

TEST(test_the_option_overrules_the_environment, built) {
    const struct run *run = project_shell(
        built,
        "ASAN_OPTIONS=detect_leaks=0 LSAN_OPTIONS=detect_leaks=0 runner --leaks -k loses_text");
    ASSERT_OUTPUT(run, "5 byte(s) leaked");
}

TEST(test_a_missing_leak_checker_is_named, built) {
    skip_if_sanitized("the host has a leak checker of its own");
    struct project *project = project_copy(built);
    project_write_script(project, "bin/gcc", "echo liblsan.so");
    const struct run *run = project_shell(project, "PATH=$PWD/bin:$PATH runner --leaks");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "install gcc with it (liblsan0");
}

/* clang-format off */
TEST(test_a_dangling_pointer_hides_no_leak, project) {
    project_build(project, "test_a.so", SOURCE(
        static void *volatile dangling;
        static void lose(size_t size) { ASSERT(malloc(size)); }
        TEST(test_free) { free(dangling = malloc(24)); lose(24); }
        TEST(test_delete) { long *block = new long; dangling = block; delete block; lose(8); }
        TEST(test_array) { char *block = new char[40]; dangling = block; delete[] block; lose(40); }
        TEST(test_freed_holder) {
            void **holder = (void **)malloc(64); holder[3] = malloc(9); free(holder);
            dangling = malloc(64);
        }
        TEST(test_frees_more_than_is_held_back) {
            for (int i = 0; i < 3000; i++) { free(dangling = malloc(4000)); }
            free(dangling = malloc(5 << 20));
        }), .compiler = "g++");
    const struct run *run = RUNNER(project, "--leaks");
    ASSERT_OUTPUT_MATCHES(run, "test_free - .* 24 byte\\(s\\) leaked");
    ASSERT_OUTPUT_MATCHES(run, "test_delete - .* 8 byte\\(s\\) leaked");
    ASSERT_OUTPUT_MATCHES(run, "test_array - .* 40 byte\\(s\\) leaked");
    ASSERT_OUTPUT_MATCHES(run, "test_freed_holder - .* 9 byte\\(s\\) leaked");
    ASSERT_SUMMARY(run, "4 failed, 1 passed");
}

TEST(test_the_files_of_an_executable_are_still_followed, project) {
    project_write(project, "data", "1");
    build_executable(project, "test_a", CMOCKA_SOURCE(
        static void reads(void **state) {
            FILE *file = fopen("data", "r"); assert_int_equal(fgetc(file), '1'); fclose(file);
        }
        int main(void) {
            const struct CMUnitTest all[] = {cmocka_unit_test(reads)};
            return cmocka_run_group_tests(all, NULL, NULL);
        }), "-lcmocka");
    ASSERT_SUMMARY(RUNNER(project, "--leaks", "--changed"), "1 passed");
    ASSERT_SUMMARY(RUNNER(project, "--leaks", "--changed"), "1 deselected");
    project_write(project, "data", "22");
    ASSERT_SUMMARY(RUNNER(project, "--leaks", "--changed"), "1 failed");
}

TEST(test_a_search_that_cannot_be_made_is_no_pass, project) {
    project_write(project, "lib.c", PLAIN_SOURCE(
        void lose(void) { void *first = malloc(1); void *second = malloc(1);
                          if (second) { free(first); free(second); } }));
    project_build(project, "test_a.so",
        "#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>\n"
        "#include <sys/syscall.h>\n" SOURCE(
        void lose(void);
        TEST(test_in_a_sandbox) {
            struct sock_filter rules[] = {
                BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1),
                BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
            ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
            ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, (&(struct sock_fprog){4, rules}), 0, 0), 0);
            lose();
        }), .flags = "lib.c");
    const struct run *run = RUNNER(project, "--fail-allocations");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, "cannot search for leaks here");
}

TEST(test_the_lent_allocator_judges_as_libc_does, project) {
    skip_if_sanitized("the host has an allocator of its own");
    project_write(project, "lib.c", "#include <stdlib.h>\n"
        "void *make(void) { void *first = malloc(8), *made = malloc(8); "
        "if (!made) { free((void *)128); } free(first); return made; }\n");
    project_build(project, "test_a.so", SOURCE(
        void *make(void);
        static char outside[64];
        static volatile size_t huge = (size_t)-1 / 2;
        TEST(test_frees_a_middle) { free((char *)malloc(64) + 16); }
        TEST(test_frees_no_block) { free(outside); }
        TEST(test_resizes_no_block) { free(realloc(outside, 9)); }
        TEST(test_asks_too_much) { ASSERT(!malloc(huge)); ASSERT(!calloc(huge, huge)); }
        TEST(test_makes) { free(make()); }), .flags = "-w lib.c");
    const struct run *run = RUNNER(project, "--leaks");
    ASSERT_SUMMARY(run, "3 failed, 2 passed");
    ASSERT_OUTPUT_MATCHES(run, "test_frees_a_middle - .*SIGABRT.*invalid pointer");
    ASSERT_OUTPUT_MATCHES(run, "test_frees_no_block - .*SIGABRT.*invalid pointer");
    ASSERT_OUTPUT_MATCHES(run, "test_resizes_no_block - .*SIGABRT.*invalid pointer");
    run = RUNNER(project, "--fail-allocations", "test_a.so::test_makes");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT_MATCHES(run, "test_makes - .*SIGABRT.*invalid pointer");
    ASSERT_NO_OUTPUT(run, "leak of");
}
/* clang-format on */
