/* fail_allocations, fail_io and their options, on a library with planted faults. */
#include "suites/integration/test_frameworks.h"

#include <string.h>

MARK_FILE(integration, slow);

struct toolchain {
    const char *id;
    const char *compiler;
    const char *flags;
};

PARAMS(struct toolchain, toolchain, {.id = "gcc", "gcc", ""},
       {.id = "fortified", "gcc", "-O2 -D_FORTIFY_SOURCE=2 -fno-plt"},
       {.id = "asan", "gcc", "-fsanitize=address"}, {.id = "clang", "clang", "-O1"});

static struct project *build_store(const char *compiler, const char *flags) {
    struct project *made = project_new();
    ASSERT_STATUS(
        project_shell(made, "cp '%s'/store.[ch] .", checkout_path("suites/integration/subjects")),
        0);
    const char *tests = project_read(
        &(struct project){.folder = checkout_path("suites/integration/subjects")}, "swept.c");
    project_build(made, "test_s.so", tests, .compiler = compiler,
                  .flags = formatted("store.c %s", flags));
    return made;
}

FIXTURE(struct project *, store, module) {
    return build_store("gcc", "");
}

static void assert_planted_faults_are_found(const struct run *run, const char *test) {
    static const char *const faults[] = {"unchecked", "leak", "double_free", "lost_by_realloc",
                                         "descriptor"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        ASSERT_VERDICT(run, formatted("test_s.so::%s[%s]", test, faults[i]), "FAILED");
    }
    ASSERT_OUTPUT(run, formatted("%s[none] PASSED (8 calls)", test));
    ASSERT_OUTPUT_MATCHES(run, "\\[unchecked\\] - .*(SIGSEGV|SEGV)");
    ASSERT_OUTPUT_MATCHES(run, "\\[leak\\] - .*24 byte\\(s\\) leaked");
    ASSERT_OUTPUT_MATCHES(run, "\\[double_free\\] - .*double.free");
    ASSERT_OUTPUT_MATCHES(run, "\\[lost_by_realloc\\] - .* leaked");
    ASSERT_OUTPUT_MATCHES(run, "\\[descriptor\\] - a descriptor was left open");
}

TEST(test_planted_faults_are_found_and_sound_paths_pass, toolchain) {
    struct project *project = build_store(toolchain.compiler, toolchain.flags);
    const struct run *run = RUNNER(project, "-v", "-k", "expecting");
    assert_planted_faults_are_found(run, "test_expecting");
    ASSERT_VERDICT(run, "test_s.so::test_expecting[null_kept]", "FAILED");
    ASSERT_OUTPUT(run, "test_expecting_to_save[none] PASSED (5 calls)");
    ASSERT_OUTPUT_MATCHES(run, "\\[stream\\] - a descriptor was left open: fopen");
    ASSERT_VERDICT(run, "test_s.so::test_expecting_to_save[close_ignored]", "FAILED");

    run = RUNNER(project, "-v", "--fail-allocations", "-k", "asserting or careless");
    assert_planted_faults_are_found(run, "test_asserting");
    ASSERT_VERDICT(run, "test_s.so::test_careless_dereferences", "PASSED");
    ASSERT_VERDICT(run, "test_s.so::test_careless_drops", "PASSED");
    ASSERT_VERDICT(run, "test_s.so::test_careless_passes_null_on", "PASSED");
    ASSERT_OUTPUT(run, "met a null pointer, which the test may have passed on");
}

TEST(test_runs_with_one_cause_are_one_entry, store) {
    const struct run *run = RUNNER(store, "test_s.so::test_expecting[descriptor]");
    ASSERT_OUTPUT_MATCHES(run, "^call 4, to strdup, was made to fail \\(and likewise 2 other "
                               "calls\\):\n +#0 store_add at store.c:[0-9]+\n +#1 fill ");
    ASSERT_EQ(run_count(run, "was made to fail"), 1);
    ASSERT_OUTPUT(run, "rerun: runner --fail-call 4 'test_s.so::test_expecting[descriptor]'");
}

TEST(test_one_call_can_be_failed_alone, store) {
    const char *id = "test_s.so::test_expecting[leak]";
    const struct run *run = RUNNER(store, "-v", "--fail-call", "2", id);
    ASSERT_OUTPUT(run, "FAILED (1 call)");
    ASSERT_OUTPUT_MATCHES(run, "^call 2, to strdup, was made to fail:\n +#0 store_new ");
    ASSERT_OUTPUT(RUNNER(store, "-v", "--fail-call", "3", id), "PASSED (1 call)");
    ASSERT_OUTPUT(RUNNER(store, "--fail-call", "9", id), "no call to try; the body made 8");

    id = "test_s.so::test_asserting[leak]";
    ASSERT_OUTPUT(RUNNER(store, "--fail-allocations", "--fail-call", "2", id), "24 byte(s) leaked");
    ASSERT_OUTPUT(RUNNER(store, "--fail-call", "2", id), "--fail-call needs the marker");
}

TEST(test_a_hang_fails_and_ends_the_sweep, store) {
    const struct run *run = RUNNER(store, "test_s.so::test_hang");
    ASSERT_OUTPUT(run, "FAILED test_s.so::test_hang - timed out after 0.3 s");
    ASSERT_OUTPUT(run, "the sweep ended at call 2 of 2");
}

PARAMS(const char *, way, "-j1", "-j3", "--isolate=fork", "--isolate=suite");

TEST(test_verdicts_do_not_depend_on_how_runs_are_spread, store, way) {
    const struct run *run = RUNNER(store, "-v", way, "-k", "not hang");
    assert_planted_faults_are_found(run, "test_expecting");
    ASSERT_SUMMARY(run, "8 failed, 13 passed, 1 deselected");
}

TEST(test_a_sweep_is_one_case_to_the_options_that_count_cases, store) {
    ASSERT_SUMMARY(RUNNER(store, "-x", "test_s.so::test_expecting"), "1 failed, 1 passed");
    ASSERT_SUMMARY(RUNNER(store, "--repeat", "3", "test_s.so::test_expecting[none]"), "3 passed");
    struct project *project = project_copy(store);
    RUNNER(project, "--retries", "2", "--json", "out.json", "test_s.so::test_expecting[leak]");
    const char *report = project_read(project, "out.json");
    ASSERT(strstr(report, "\"attempts\":3,\"tried\":8,\"tried_unit\":\"call\""));
    ASSERT(
        strstr(report, "{\"kind\":\"attempt\",\"phase\":\"body\",\"subject\":\"--fail-call 2\""));
}

MARK(test_the_debugger_can_stop_at_the_failing_call, requires_program("gdb"));
TEST(test_the_debugger_can_stop_at_the_failing_call, store) {
    skip_if_sanitized("a sanitizer's threads confuse the debugger");
    const struct run *run = project_shell(
        store, "printf 'break tine_failing_call\\ncontinue\\nbacktrace\\ncontinue\\n' | "
               "runner --gdb --fail-call 2 'test_s.so::test_expecting[none]'");
    ASSERT_OUTPUT_MATCHES(run, "#[0-9]+ .* in store_new ");
    ASSERT_STATUS(run, 0);
}

/* clang-format off */
static const char corners_source[] = "#include <errno.h>\n#include <fcntl.h>\n#include <pthread.h>\n"
                                     "#include <wchar.h>\n" SOURCE(
        static void expect_no_memory(int has_failed) {
            if (has_failed) { ASSERT_EQ(errno, ENOMEM); ASSERT(tine_call_failed()); }
        }
        static void take(void *block) { expect_no_memory(!block); free(block); }
        FIXTURE(char *, allocating, function) {
            char *text = strdup("x"); tine_defer(free, text); return text;
        }
        FIXTURE(int, leaking, module) { return strdup("lost") != NULL; }

        MARK(test_family, fail_allocations);
        TEST(test_family, allocating, leaking) {
            void *block = NULL; char *line = NULL; size_t size = 0;
            take(malloc(1)); take(calloc(1, 1)); take(realloc(NULL, 1));
            take(reallocarray(NULL, 1, 1)); take(aligned_alloc(16, 16)); take(strdup("a"));
            take(strndup("a", 1)); take(wcsdup(L"a"));
            int error = posix_memalign(&block, 16, 1);
            ASSERT(error == 0 || error == ENOMEM); free(block);
            if (asprintf(&line, "%d %g", 1, 0.5) < 0) { expect_no_memory(1); }
            else { ASSERT_EQ(line, "1 0.5"); free(line); }
            FILE *file = fmemopen("a\n", 2, "r"); line = NULL;
            expect_no_memory(getline(&line, &size, file) < 0);
            free(line); fclose(file);
        }
        MARK(test_io, fail_io);
        TEST(test_io, tmp_path) {
            const char *path = tine_tmp_file("a");
            int file = open(path, O_CREAT | O_EXCL | O_RDWR, 0600);
            char byte;
            int failures = file < 0;
            if (file >= 0) {
                failures += (write(file, "a", 1) < 0) + (fsync(file) < 0);
                failures += pread(file, &byte, 1, 0) < 0;
                failures += close(file) < 0;
                failures += rename(path, tine_tmp_file("b")) < 0;
            }
            fprintf(stderr, "not counted %d\n", file);
            ASSERT_EQ(failures, tine_call_failed());
        }
        MARK(test_chosen, fail_allocations("strdup"));
        TEST(test_chosen) { void *block = malloc(1); ASSERT(block); free(block); take(strdup("a")); }
        MARK(test_lasting, fail_allocations(keep_failing=true));
        TEST(test_lasting) {
            free(malloc(1)); void *last = malloc(1);
            ASSERT_EQ(last == NULL, tine_call_failed()); free(last);
        }
        MARK(test_cache, fail_allocations);
        TEST(test_cache) { static void *cache; ASSERT_EQ(cache, NULL); cache = malloc(1); take(malloc(1)); }
        static void *in_thread(void *unused) { take(malloc(1)); return unused; }
        MARK(test_thread, fail_allocations);
        TEST(test_thread) {
            pthread_t thread; pthread_create(&thread, NULL, in_thread, NULL); pthread_join(thread, NULL);
        }
        static void *no_memory(size_t size) { return NULL; }
        MARK(test_mock, fail_allocations);
        TEST(test_mock) { take(strdup("a")); MOCK(malloc, no_memory); ASSERT_EQ(malloc(1), NULL); }
        MARK(test_no_calls, fail_allocations, xfail);
        TEST(test_no_calls, allocating) {}
        MARK(test_known_fault, fail_allocations, xfail);
        TEST(test_known_fault) { void *block = malloc(1); ASSERT(block); free(block); }
        MARK(test_fails_clean, fail_allocations);
        TEST(test_fails_clean) { take(malloc(1)); ASSERT(tine_call_failed()); }
        MARK(test_unsteady, fail_allocations);
        TEST(test_unsteady, tmp_root) {
            chdir(tmp_root);
            take(mkdir("seen", 0700) == 0 ? malloc(1) : strdup("a"));
        }
        TEST(test_not_swept) { ASSERT(strdup("lost")); });
/* clang-format on */

FIXTURE(struct project *, corners, module) {
    struct project *made = project_new();
    project_build(made, "test_c.so", corners_source,
                  .flags = "-D_GNU_SOURCE -include sys/stat.h -fno-builtin -w");
    return made;
}

TEST(test_what_counts_as_a_call, corners) {
    const struct run *run = RUNNER(corners, "-v");
    ASSERT_OUTPUT(run, "test_io PASSED (6 calls)");
    ASSERT_OUTPUT(run, "test_chosen PASSED (1 call)");
    ASSERT_OUTPUT(run, "test_lasting PASSED (2 calls)");
    ASSERT_OUTPUT(run, "test_cache PASSED (2 calls)");
    ASSERT_OUTPUT(run, "test_thread PASSED (1 call)");
    ASSERT_OUTPUT(run, "test_mock PASSED (1 call)");
    ASSERT_OUTPUT(run, "test_no_calls - made no call that could be failed");
    ASSERT_VERDICT(run, "test_c.so::test_known_fault", "XFAIL");
    ASSERT_OUTPUT(run, "rerun: runner test_c.so::test_fails_clean");
    ASSERT_OUTPUT_MATCHES(run, "test_unsteady\n +sweep: its calls differ from run to run");
    skip_if_sanitized("the host then looks for leaks everywhere");
    ASSERT_OUTPUT(run, "test_family PASSED (11 calls)");
    ASSERT_VERDICT(run, "test_c.so::test_not_swept", "PASSED");
}

TEST(test_calls_past_the_limit_are_sampled_by_site, store) {
    const struct run *run = RUNNER(store, "-v", "--fail-allocations", "test_s.so::test_many");
    ASSERT_OUTPUT(run, "FAILED (14 calls)");
    ASSERT_OUTPUT(run, "call 10001, to calloc, was made to fail (and likewise 6 other calls)");
    ASSERT_OUTPUT(run, "it makes 10200 calls, so those past the limit of 10000 were sampled");
}

TEST(test_a_marker_names_only_functions_of_its_family, project) {
    project_build(project, "test_a.so", SOURCE(MARK(test_a, fail_io("malloc")); TEST(test_a){}));
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "marker fail_io(\"malloc\") has wrong arguments");
}

/* clang-format off */
TEST(test_new_throws, project) {
    project_build(project, "test_a.so", "#include <new>\n#include <string>\n" SOURCE(
        MARK(test_sound, fail_allocations);
        TEST(test_sound) {
            bool has_thrown = false;
            try { std::string text(100, 'a'); delete[] new int[3]; }
            catch (const std::bad_alloc &) { has_thrown = true; }
            ASSERT_EQ(has_thrown, tine_call_failed() != 0);
        }
        MARK(test_leaky, fail_allocations);
        TEST(test_leaky) {
            try { int *first = new int; delete new int; delete first; } catch (const std::bad_alloc &) {}
        }), .compiler = "g++");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_OUTPUT(run, "test_sound PASSED (2 calls)");
    ASSERT_OUTPUT_MATCHES(run, "test_leaky - .*4 byte\\(s\\) leaked");
}
/* clang-format on */

/* clang-format off */
TEST(test_an_executable_is_swept_though_its_framework_catches_crashes, store) {
    struct project *project = project_copy(store);
    build_executable(project, "test_cm", "#include \"../store.h\"\n" CMOCKA_SOURCE(
        static void use(const char *fault) {
            store_fault = fault;
            struct store *store = store_new(); assert_non_null(store); store_free(store);
        }
        static void sound(void **state) { use("none"); }
        static void crashing(void **state) { use("unchecked"); }
        static void leaking(void **state) { use("leak"); }
        int main(void) {
            const struct CMUnitTest all[] = {
                cmocka_unit_test(sound), cmocka_unit_test(crashing), cmocka_unit_test(leaking)};
            return cmocka_run_group_tests(all, NULL, NULL);
        }), "store.c -lcmocka");
    const struct run *run = RUNNER(project, "-v", "--fail-allocations", "test_cm");
    ASSERT_OUTPUT(run, "sound PASSED (2 calls)");
    ASSERT_OUTPUT_MATCHES(run, "crashing - .*(SIGSEGV|SEGV)");
    ASSERT_OUTPUT_MATCHES(run, "leaking - .*24 byte\\(s\\) leaked");
}
/* clang-format on */

PARAMS(const char *, aborting_flags, "-O0", "-O2", "-fsanitize=address");

/* clang-format off */
TEST(test_leaks_are_found_in_a_run_that_aborts, store, aborting_flags) {
    struct project *project = project_copy(store);
    build_executable(project, "test_g", "#include \"../store.h\"\n#include <glib.h>\n" PLAIN_SOURCE(
        static void use(gconstpointer fault) {
            store_fault = fault;
            struct store *held = store_new(); g_assert(held);
            struct store *store = store_new(); assert(store);
            store_free(store); store_free(held);
        }
        int main(int count, char **words) {
            g_test_init(&count, &words, NULL);
            g_test_add_data_func("/sound", "none", use);
            g_test_add_data_func("/leaking", "leak", use);
            return g_test_run();
        }), formatted("store.c %s $(pkg-config --cflags --libs glib-2.0)", aborting_flags));
    const struct run *run = RUNNER(project, "-v", "--fail-allocations", "test_g");
    ASSERT_OUTPUT(run, "sound PASSED (4 calls)");
    ASSERT_OUTPUT_MATCHES(run, "leaking - .*24 byte\\(s\\) leaked");
    ASSERT_OUTPUT(run, "(and likewise 1 other call)");
}

static const char lenient_library[] = PLAIN_SOURCE(
    char **make(void) { char **made = calloc(1, 8); if (made) { *made = strdup("x"); } return made; }
    void drop(char **made) { free(*made); free(made); }
    int lose(size_t size) {
        char *volatile first = malloc(size); char *volatile second = first ? malloc(1) : NULL;
        if (!second) { return 0; }
        free(first); free(second); return 1;
    });

PARAMS(const char *, optimisation, "-O0", "-O2");

TEST(test_what_the_library_returns_is_not_lost, project, optimisation) {
    const char *declarations = "char **make(void); void drop(char **); int lose(__SIZE_TYPE__);\n";
    project_write(project, "lib.c", lenient_library);
    project_build(project, "test_a.so", formatted("%s%s", declarations, SOURCE(
        TEST(holds) { char **made = make(); ASSERT(made); ASSERT(*made); drop(made); }
        TEST(loses) { ASSERT(lose(40)); })), .flags = formatted("lib.c %s", optimisation));
    build_executable(project, "test_cm", formatted("%s%s", declarations, CMOCKA_SOURCE(
        static void hold(void **state) {
            char *volatile own = malloc(1); *own = 0; free(own);
            char **made = make(); assert_non_null(made); assert_non_null(*made); drop(made);
        }
        static void loses(void **state) { assert_true(lose((size_t)*state)); }
        int main(void) {
            const struct CMUnitTest all[] = {{"holds", hold},
                cmocka_unit_test_prestate(loses, (void *)16), cmocka_unit_test_prestate(loses, (void *)24),
                cmocka_unit_test_prestate(loses, (void *)40), cmocka_unit_test_prestate(loses, (void *)64)};
            return cmocka_run_group_tests(all, NULL, NULL);
        })), formatted("lib.c -lcmocka %s", optimisation));
    const struct run *run = RUNNER(project, "-v", "--fail-allocations");
    ASSERT_EQ(run_count(run, "holds PASSED (2 calls)"), 2);
    ASSERT_SUMMARY(run, "5 failed, 2 passed");
    ASSERT_OUTPUT_MATCHES(run, "test_a.so::loses - .* 40 byte\\(s\\) leaked .* in lose$");
}

TEST(test_the_library_is_told_from_the_test, project) {
    project_write(project, "lib.c", PLAIN_SOURCE(
        void *(*hook)(size_t);
        int parse(void) { char *made = malloc(1); *made = 0; free(made); return 1; }
        int hooked(void) { char *made = hook(1); *made = 0; free(made); return 1; }
        char **make(void) {
            char **made = calloc(2, 8);
            if (made) { made[1] = (char *)fopen("/dev/null", "r"); made[0] = strdup("x"); }
            return made;
        }));
    project_build(project, "test_a.so", SOURCE(
        int parse(void); int hooked(void); char **make(void); extern void *(*hook)(size_t);
        static void *own_malloc(size_t size) { return malloc(size); }
        TEST(parse) { ASSERT(parse()); }
        TEST(with_hook) { hook = own_malloc; ASSERT(hooked()); }
        TEST(careless) { char *own = own_malloc(1); *own = 0; free(own); }
        TEST(given_a_file) {
            char **made = make(); ASSERT(made); ASSERT(made[0]);
            fclose((FILE *)made[1]); free(made[0]); free(made);
        }), .flags = "lib.c");
    build_executable(project, "test_cm", CMOCKA_SOURCE(
        int parse(void); void *__real_malloc(size_t);
        void *__wrap_malloc(size_t size) { return __real_malloc(size); }
        static void wrapped(void **state) { assert_true(parse()); }
        int main(void) {
            const struct CMUnitTest all[] = {cmocka_unit_test(wrapped), {"parse", wrapped}};
            return cmocka_run_group_tests(all, NULL, NULL);
        }), "lib.c -lcmocka -Wl,--wrap=malloc");
    const struct run *run = RUNNER(project, "-v", "--fail-allocations");
    ASSERT_OUTPUT(run, "careless PASSED (0 calls)");
    ASSERT_OUTPUT(run, "given_a_file PASSED (2 calls)");
    ASSERT_EQ(run_count(run, "FAILED (1 call)"), 4);
}

TEST(test_a_program_with_its_own_allocator_does_not_pass, project) {
    skip_if_sanitized("the host's runtime would come first");
    project_write(project, "own.c", PLAIN_SOURCE(
        void *__libc_malloc(size_t); void *__libc_calloc(size_t, size_t);
        void *__libc_realloc(void *, size_t); void __libc_free(void *);
        void *malloc(size_t size) { return __libc_malloc(size); }
        void *calloc(size_t count, size_t size) { return __libc_calloc(count, size); }
        void *realloc(void *block, size_t size) { return __libc_realloc(block, size); }
        void free(void *block) { __libc_free(block); }));
    project_write(project, ".sources/t.c", CMOCKA_SOURCE(
        static void runs(void **state) {}
        int main(void) {
            const struct CMUnitTest all[] = {cmocka_unit_test(runs)};
            return cmocka_run_group_tests(all, NULL, NULL);
        }));
    ASSERT_STATUS(project_shell(project, "clang -g -fsanitize=address .sources/t.c -o test_a -lcmocka"), 0);
    ASSERT_STATUS(project_shell(project, "cc -g .sources/t.c own.c -o test_b -lcmocka"), 0);
    const struct run *run = RUNNER(project, "-v", "--fail-allocations");
    ASSERT_OUTPUT_MATCHES(run, "test_a::.* SKIPPED .*a sweep cannot see .*-shared-libsan");
    ASSERT_OUTPUT_MATCHES(run, "test_b::.* SKIPPED .*a sweep cannot see .*defines malloc");
    ASSERT_SUMMARY(RUNNER(project, "--leaks"), "2 skipped, 1 error");
    ASSERT_SUMMARY(RUNNER(project), "2 passed");
}

TEST(test_what_cannot_be_checked_does_not_pass, project) {
    project_build(project, "test_a.so", "#include <tine/property.h>\n" SOURCE(
        PROPERTY(test_holds) { ASSERT(tine_any_int("n", 1, 9)); }
        PROPERTY(test_breaks) { ASSERT_LT(tine_any_int("n", 1, 9), 1); }));
    build_executable(project, "test_good", PLAIN_SOURCE(int main(void) { return !malloc(1); }), "");
    build_executable(project, "test_bad", PLAIN_SOURCE(int main(void) { return 1; }), "");
    const struct run *run = RUNNER(project, "-v", "--fail-io", "test_a.so", "test_good", "test_bad");
    ASSERT_SUMMARY(run, "2 failed, 2 skipped, 1 warning");
    ASSERT_OUTPUT_MATCHES(run, "test_holds SKIPPED .*a property cannot be swept");
    ASSERT_OUTPUT_MATCHES(run, "test_good.* SKIPPED .*one case cannot be swept");
    run = RUNNER(project, "-v", "--leaks", "test_a.so", "test_good", "test_bad");
    ASSERT_SUMMARY(run, "2 failed, 1 passed, 1 skipped");
    ASSERT_OUTPUT_MATCHES(run, "test_good.* SKIPPED .*--leaks cannot see");
}

TEST(test_a_search_for_leaks_that_cannot_be_made_passes_nothing, project) {
    skip_if_sanitized("neither TSan nor valgrind can join it");
    const char *source = SOURCE(TEST(test_loses) { char *volatile lost = malloc(1); lost = NULL; });
    project_build(project, "test_a.so", source, .flags = "-fsanitize=thread");
    const struct run *run = RUNNER(project, "-v", "--leaks");
    ASSERT_OUTPUT_MATCHES(run, "test_loses SKIPPED .*beside TSan");
    ASSERT_OUTPUT(run, "no case could be checked");
    ASSERT_STATUS(run, 1);
    ASSERT_STATUS(RUNNER(project, "--leaks", "--shard", "1/1"), 0);
    project_build(project, "test_a.so", SOURCE(TEST(test_frees) { char *volatile block = malloc(1); free(block); }));
    ASSERT_OUTPUT_MATCHES(RUNNER(project, "-v", "--valgrind", "--fail-allocations"),
                          "test_frees SKIPPED .*only a marked sweep");
}
/* clang-format on */

TEST(test_coverage_counts_every_run) {
    struct project *project = build_store("gcc", "--coverage");
    ASSERT_STATUS(RUNNER(project, "test_s.so::test_expecting[none]"), 0);
    const struct run *run = project_shell(project, "gcov -t test_s.so-store.gcda");
    ASSERT_OUTPUT_MATCHES(run, "^ +9: +[0-9]+:struct store \\*store_new");
    ASSERT_OUTPUT_MATCHES(run, "^ +1: +[0-9]+: +free\\(store\\);");
}

TEST(test_a_callback_does_not_end_the_call_that_is_blamed, project) {
    project_write(project, "each.c", "#include <stdlib.h>\n" SOURCE(
        int each(void (*visit)(void), int is_tidy) {
            char *first = malloc(11);
            if (!first) { return -1; }
            visit();
            char *second = malloc(22);
            if (second || is_tidy) { free(first); }
            free(second);
            return second ? 0 : -1;
        }));
    project_build(project, "test_a.so", SOURCE(
        int each(void (*visit)(void), int is_tidy);
        static char *kept;
        static void visit(void) { kept = strdup("kept"); ASSERT(kept); }
        TEST(test_leaky) { ASSERT_EQ(each(visit, 0), 0); free(kept); }
        TEST(test_tidy) { ASSERT_EQ(each(visit, 1), 0); free(kept); }), .flags = "each.c -w");
    const struct run *run = RUNNER(project, "-v", "--fail-allocations");
    ASSERT_OUTPUT_MATCHES(run, "test_leaky - .* 11 byte\\(s\\) leaked");
    ASSERT_OUTPUT(run, "test_tidy PASSED (2 calls)");
}

TEST(test_blame_without_debug_info_names_the_cure, project) {
    const char *source = SOURCE(
        static void helper(void) { char *volatile block = malloc(1); *block = 0; free(block); }
        TEST(test_a) { helper(); });
    project_build(project, "test_a.so", source, .flags = "-g0");
    ASSERT_OUTPUT(RUNNER(project, "--fail-allocations"),
                  "taken for the code under test; build it with -g");
    project_build(project, "test_a.so", source);
    ASSERT_STATUS(RUNNER(project, "--fail-allocations"), 0);
}

TEST(test_a_mock_makes_its_calls_for_the_library, project) {
    project_write(project, "load.c", "#include <fcntl.h>\n#include <stdlib.h>\n#include <unistd.h>\n" SOURCE(
        char *load(int is_tidy) {
            char *block = malloc(22);
            int file = block ? open("missing", O_RDONLY) : -1;
            if (file < 0 && is_tidy) { free(block); }
            return file >= 0 && close(file) < 1 ? block : NULL;
        }));
    project_build(project, "test_a.so", "#include <fcntl.h>\n" SOURCE(
        char *load(int is_tidy);
        static int open_null(const char *path, int flags, ...) { return MOCK_ORIGINAL(open)("/dev/null", flags); }
        static void use(int is_tidy) { MOCK(open, open_null); char *block = load(is_tidy); ASSERT(block); free(block); }
        TEST(test_leaky) { use(0); }
        TEST(test_tidy) { use(1); }), .flags = "load.c -w");
    const struct run *run = RUNNER(project, "-v", "--fail-io");
    ASSERT_OUTPUT_MATCHES(run, "test_leaky - .* 22 byte\\(s\\) leaked");
    ASSERT_OUTPUT(run, "test_tidy PASSED (2 calls)");
}
