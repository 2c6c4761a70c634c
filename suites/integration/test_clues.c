/* A report leads straight to the cause. */
#include "suites/integration/project.h"

FIXTURE(struct project *, bugs, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so",
                  "#include <assert.h>\n#include <pthread.h>\n" SOURCE(
        TEST(test_assert) { assert(getpid() == 0); }
        static void *measure(void *text) { return (void *)strlen(text); }
        TEST(test_thread) { pthread_t id; pthread_create(&id, NULL, measure, NULL); pthread_join(id, NULL); }
        TEST(test_clean_up) { tine_defer(strlen, (char *)8); }
        TEST(test_oracle) { ASSERT_GOLDEN("mine", tine_write_file(tine_tmp_file("other"), "theirs")); }
        PARAMS(int, rate, 8000, 44100);
        PARAMS(int, width, 16);
        FIXTURE(int, tone, module, rate, width) { return rate * width; }
        TEST(test_tone, tone) { ASSERT(tone); }
    ));
    return made;
}

TEST(test_a_failed_assert_names_the_suite, bugs) {
    ASSERT_OUTPUT_MATCHES(RUNNER(bugs, "-k", "assert"), "^E .*: test_a.so: test_a.c:[0-9]+: ");
}

TEST(test_a_backtrace_has_no_nameless_frame_that_adds_nothing, bugs) {
    ASSERT_OUTPUT_MATCHES(RUNNER(bugs, "-k", "assert"), "#0 raise in libc.*\n +#1 abort in libc");
    ASSERT_OUTPUT_MATCHES(RUNNER(bugs, "-k", "thread"), "#0 .* in libc.*\n +#1 measure at .*\n\n");
}

TEST(test_a_crash_in_a_clean_up_names_the_line_that_deferred_it, bugs) {
    ASSERT_OUTPUT_MATCHES(RUNNER(bugs, "-k", "clean_up"),
                          " in libc.*\n +#1 test_clean_up at test_a.c:");
}

TEST(test_an_expected_text_that_the_case_made_is_not_updated, bugs) {
    const struct run *run = RUNNER(bugs, "-k", "oracle", "--update-refs");
    ASSERT_STATUS(run, 1);
    ASSERT_NO_OUTPUT(run, "if the change is meant");
}

MARK(test_an_expected_sound_that_the_case_made_is_not_updated, slow);
TEST(test_an_expected_sound_that_the_case_made_is_not_updated, project) {
    project_build(project, "test_a.so", "#include <tine/audio.h>\n" SOURCE(
        TEST(test_a) {
            const char *other = tine_tmp_file("other.wav");
            tine_audio_save(tine_audio_sine(440, 0.5, 0.1, 8000), other);
            ASSERT_SOUNDS_LIKE(tine_audio_sine(880, 0.5, 0.1, 8000), other);
        }
    ), .packages = "tine-audio");
    const struct run *run = RUNNER(project, "--update-refs");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, "other.actual.png");
    ASSERT_NO_OUTPUT(run, "if the change is meant");
}

MARK(test_a_sanitizers_report_leads_out_of_a_library, slow);
TEST(test_a_sanitizers_report_leads_out_of_a_library, project) {
    project_build(project, "test_a.so", "#include <regex.h>\n" SOURCE(
        TEST(test_leak) { regex_t pattern; ASSERT_EQ(regcomp(&pattern, "a", 0), 0); memset(&pattern, 0, sizeof pattern); }
        TEST(test_overrun) { char *text = malloc(1); *text = 'a'; ASSERT(strlen(text) > 9); }
    ), .flags = "-fsanitize=address");
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT_MATCHES(
        run,
        "test_overrun - AddressSanitizer: heap-buffer-overflow at test_a.c:8 in test_overrun$");
    ASSERT_OUTPUT(run, "rerun with LSAN_OPTIONS=fast_unwind_on_malloc=0");

    project_setenv(project, "LSAN_OPTIONS", "fast_unwind_on_malloc=0");
    run = RUNNER(project, "-k", "leak");
    ASSERT_OUTPUT_MATCHES(run, "#[0-9]+ .* in test_leak .*test_a.c:");
    ASSERT_NO_OUTPUT(run, "rerun with");
}

TEST(test_the_setup_plan_names_the_rows_of_a_fixture, bugs) {
    ASSERT_OUTPUT_MATCHES(RUNNER(bugs, "--setup-plan"),
                          "SETUP +M tone\\[8000-16]\n.*\n +TEARDOWN M tone\\[8000-16]\n"
                          " +SETUP +M tone\\[44100-16]");
}

PARAMS(const char *, compiler, "cc", "clang", "c++");

MARK(test_defer_takes_any_function_of_the_pointer_and_no_other, slow);
TEST(test_defer_takes_any_function_of_the_pointer_and_no_other, project, compiler) {
    const char *strict = "-Wall -Wextra -Wpedantic -Werror";
    project_build(project, "test_a.so", SOURCE(
        TEST(test_a) { FILE *file = fopen("out", "w"); tine_defer(fclose, file); fputs("x", file); tine_defer(free, malloc(1)); }
    ), .compiler = compiler, .flags = strict);
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_EQ(project_read(project, "out"), "x");
    ASSERT_STATUS(project_try_build(project, "test_b.so", SOURCE(
        TEST(test_b) { static int number; tine_defer(fclose, &number); }
    ), .compiler = compiler, .flags = strict), 1);
}
