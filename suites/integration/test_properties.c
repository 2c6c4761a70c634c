/* PROPERTY through the runner: what is tried, what is shown, and what must not pass. */
#include "suites/integration/project.h"

#include <string.h>

MARK_FILE(integration, slow);

#define HEAD "#include <float.h>\n#include <math.h>\n#include <tine/property.h>\n"

static void build_true(const struct project *made) {
    project_build(made, "test_true.so", HEAD SOURCE(
        static int count;
        FIXTURE(int64_t, drawn, function) { return tine_any_int("drawn", 3, 5); }
        PARAMS(int, row, 1, 2);
        PROPERTY(test_starts_clean, drawn, row) { ASSERT_EQ(count++, 0); ASSERT_GE(drawn, 3); }
        MARK(test_few, examples(7));
        PROPERTY(test_few) { ASSUME(tine_any_int("x", 0, 9) == 5); }
        PROPERTY(test_ranges) {
            int64_t low = tine_any_int("low", INT64_MIN, INT64_MAX);
            int64_t high = tine_any_int("high", low, INT64_MAX);
            ASSERT_LE(low, high);
            uint64_t least = tine_any_uint("least", 0, UINT64_MAX);
            uint64_t most = tine_any_uint("most", least, UINT64_MAX);
            uint64_t between = tine_any_uint("between", least, most);
            ASSERT(least <= between && between <= most);
            double from = tine_any_double("from", -DBL_MAX, DBL_MAX);
            double to = tine_any_double("to", from, DBL_MAX);
            double real = tine_any_double("real", from, to);
            ASSERT(from <= real && real <= to && (real == 0 || isnormal(real)));
        }
        PROPERTY(test_text) {
            const char *text = tine_any_text("text", 9);
            ASSERT_LE(strlen(text), 9);
            ASSERT(setlocale(LC_CTYPE, "C.UTF-8"));
            ASSERT_NE(mbstowcs(NULL, text, 0), (size_t)-1);
        }
        static void tree(int depth) {
            for (int turns = 1; tine_any_more("children", 2); turns++) {
                ASSERT_LE(turns, 2);
                while (tine_any_more("children", 3)) { if (tine_any_bool("leaves")) break; }
                if (depth < 5) tree(depth + 1);
            }
        }
        PROPERTY(test_loops) { tree(0); }
        MARK(test_own_file, examples(200));
        PROPERTY(test_own_file) { ASSERT_EQ(mkdir("own", 0700), 0); ASSERT_EQ(rmdir("own"), 0); }),
        .flags = "-O2 -include locale.h -include sys/stat.h");
}

static void build_false(const struct project *made) {
    project_build(made, "test_false.so", HEAD SOURCE(
        PROPERTY(test_prints) {
            int64_t x = tine_any_int("x", INT64_MIN, INT64_MAX);
            printf("saw %lld\n", (long long)x);
            ASSERT_LT(x, 123456);
        }
        PROPERTY(test_crashes) {
            size_t size;
            const unsigned char *bytes = tine_any_bytes("bytes", 4096, &size);
            if (size > 1 && bytes[1] >= 'x') raise(SIGSEGV);
        }
        PROPERTY(test_exits) { if (tine_any_int("x", -9000, -5) <= -77) _exit(0); }
        PROPERTY(test_fails_twice) {
            int64_t x = tine_any_int("x", 0, 1000000);
            if (x == 3 && access("found", F_OK) == 0) abort();
            if (x >= 500) { fclose(fopen("found", "w")); FAIL("large"); }
        }
        PROPERTY(test_steps) {
            int pushes = 0;
            while (tine_any_more("steps", 50)) {
                if (ANY_OF(char, "step", '+', '-') == '+') pushes += tine_any_bool("counts");
                else ASSERT_EQ(pushes, 0);
            }
        }
        PROPERTY(test_fraction) { double d = tine_any_double("d", 0, 1); ASSERT(d < 0.25 || d == 1); }
        PROPERTY(test_nan) { ASSERT(!isnan(tine_any_double_with("d", 0, 1, TINE_NAN))); }
        PROPERTY(test_infinite) { ASSERT(!isinf(tine_any_double_with("d", 0, 1, TINE_INFINITIES))); }
        PROPERTY(test_subnormal) {
            double d = tine_any_double_with("d", 0, 1, TINE_SUBNORMALS);
            ASSERT(d == 0 || isnormal(d));
        }
        PROPERTY(test_bound) { tine_any_double("d", 2.5, 9); FAIL("always"); }
        PROPERTY(test_wide) { ASSERT_LE(tine_any_uint("u", 0, UINT64_MAX), (uint64_t)INT64_MAX); }
        PROPERTY(test_quote) { ASSERT(!strchr(tine_any_text("text", 50), '"')); }));
}

static void build_odd(const struct project *made) {
    project_build(made, "test_odd.so", HEAD SOURCE(
        MARK(test_discards, examples(20));
        PROPERTY(test_discards) { ASSUME(tine_any_int("x", 0, 1000000) == 4711); }
        static int endless(void) { return tine_any_bool("b") + endless(); }
        MARK(test_endless, examples(1));
        PROPERTY(test_endless) { endless(); }
        PROPERTY(test_empty_range) { tine_any_int("x", 5, 1); }
        PROPERTY(test_nan_range) { tine_any_double("x", NAN, 1); }
        PROPERTY(test_too_long) { tine_any_text("x", SIZE_MAX); }
        TEST(test_no_property) { tine_any_bool("x"); }
        PROPERTY(test_unsteady) {
            if (tine_any_int("x", 0, 9) > 4 && access("seen", F_OK) != 0) {
                fclose(fopen("seen", "w"));
                FAIL("once");
            }
        }
        MARK(test_hangs, timeout(4));
        PROPERTY(test_hangs) { if (tine_any_int("x", 0, 9) >= 6) pause(); }
        MARK(test_too_slow, timeout(0.5), examples(100000));
        PROPERTY(test_too_slow) { usleep(1000); }
        MARK(test_pinned, pin_example("1", "987654321"));
        PROPERTY(test_pinned) { ASSERT_NE(tine_any_int("x", 0, INT64_MAX), 987654321); }
        MARK(test_stale_pin, pin_example("7"));
        PROPERTY(test_stale_pin) { ASSUME(tine_any_int("x", 0, 9) != 7); }
        MARK(test_pin_out_of_range, pin_example("0", "12"));
        PROPERTY(test_pin_out_of_range) { ASSERT_GT(tine_any_int("x", 1, 9), 0); }
        MARK(test_pin_too_long, pin_example("3,4"));
        PROPERTY(test_pin_too_long) { ASSERT_GT(tine_any_int("x", 1, 9), 0); }
        PROPERTY(test_skips) { SKIP("no device"); }
        PROPERTY(test_skips_some) { if (tine_any_int("x", 0, 9) < 5) SKIP("small"); }
        PROPERTY(test_skips_and_fails) { if (tine_any_int("x", 0, 9) < 9) SKIP("small"); FAIL("9"); }
        MARK(test_known, xfail);
        PROPERTY(test_known) { ASSERT_LT(tine_any_int("x", 0, 9), 9); }
        PROPERTY(test_rare) { if (!getenv("MENDED")) ASSERT_NE(tine_any_int("x", 0, 99), 42); }
        MARK(test_lists, examples(20));
        PROPERTY(test_lists) { printf("x %lld\n", (long long)tine_any_int("x", 0, INT64_MAX)); }));
}

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    build_true(made);
    build_false(made);
    build_odd(made);
    return made;
}

TEST(test_true_properties_pass_and_are_counted, built) {
    struct project *copy = project_copy(built);
    const struct run *run = RUNNER(copy, "-v", "-j2", "test_true.so", "--json", "r.json");
    ASSERT_SUMMARY(run, "7 passed");
    ASSERT_OUTPUT(run, "test_starts_clean[2] PASSED (1000 examples)");
    ASSERT_OUTPUT(run, "test_few PASSED (7 examples)");
    ASSERT_STATUS(RUN(copy, "jq", "-se", ".[1].tried == 1000", "r.json"), 0);
}

PARAMS(const char *, isolation, "--isolate=fork", "--isolate=suite");

TEST(test_each_example_starts_clean, built, isolation) {
    const struct run *run =
        RUNNER(built, "-v", "test_true.so", "-k", "clean", "--examples=20", isolation);
    ASSERT_OUTPUT(run, "test_starts_clean[1] PASSED (20 examples)");
}

struct shown {
    const char *id;
    const char *lines;
};

PARAMS(struct shown, smallest, {.id = "test_prints", "x = 123456\n"},
       {.id = "test_crashes", "bytes = \"\\x00x\" (2 bytes)\n"}, {.id = "test_exits", "x = -77\n"},
       {.id = "test_fails_twice", "x = 500\n"},
       {.id = "test_steps",
        "steps[0]:\n    step = '+'\n    counts = true\n  steps[1]:\n    step = '-'\n\n"},
       {.id = "test_fraction", "d = 0.3\n"}, {.id = "test_nan", "d = nan\n"},
       {.id = "test_infinite", "d = inf\n"}, {.id = "test_subnormal", "d = 4.94"},
       {.id = "test_bound", "d = 2.5\n"}, {.id = "test_wide", "u = 9223372036854775808\n"},
       {.id = "test_quote", "text = \"\\\"\"\n"});

TEST(test_shows_the_smallest_example_and_replays_it, built, smallest) {
    struct project *copy = project_copy(built);
    const struct run *run = RUNNER(copy, formatted("test_false.so::%s", smallest.id));
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, formatted("Smallest example:\n  %s", smallest.lines));

    const char *command = strstr(run->out, "rerun: ") + strlen("rerun: ");
    run = project_shell(copy, "rm -r .tine_cache; %.*s -v", (int)strcspn(command, "\n"), command);
    ASSERT_OUTPUT(run, "FAILED (1 example)");
    ASSERT_OUTPUT(run, formatted("Example:\n  %s", smallest.lines));
}

TEST(test_shows_the_output_of_one_example, built) {
    const struct run *run = RUNNER(project_copy(built), "test_false.so::test_prints");
    ASSERT_OUTPUT(run, "saw 123456\n");
    ASSERT_EQ(run_count(run, "\nsaw "), 1);
}

PARAMS(struct shown, refusal, {.id = "test_discards", "nearly all examples were discarded: 1"},
       {.id = "test_endless", "They grew too large"},
       {.id = "test_empty_range", "the range of 'x', from 5 to 1, is empty"},
       {.id = "test_nan_range", "the range of 'x', from nan to 1, is empty"},
       {.id = "test_too_long", "'x' may be at most 1048576 bytes long"},
       {.id = "test_no_property", "tine_any_bool works only in a PROPERTY"},
       {.id = "test_unsteady", "This failure is unsteady"},
       {.id = "test_pinned", "x = 987654321\n"},
       {.id = "test_stale_pin", "the example \"7\" was discarded"},
       {.id = "test_pin_out_of_range", "the example \"12\" lies outside the ranges"},
       {.id = "test_pin_too_long", "the example \"3,4\" has more choices than the property draws"});

TEST(test_does_not_pass, built, refusal) {
    const struct run *run = RUNNER(project_copy(built), formatted("test_odd.so::%s", refusal.id));
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, refusal.lines);
}

TEST(test_keeps_to_its_time, built) {
    const struct run *run = RUNNER(project_copy(built), "test_odd.so", "-k", "hangs or too_slow");
    ASSERT_SUMMARY(run, "2 failed, 17 deselected");
    ASSERT_OUTPUT(run, "  x = 6\n");
    ASSERT_OUTPUT(run, "timed out after 1 s");
}

TEST(test_skips_and_expected_failures, built) {
    const struct run *run =
        RUNNER(project_copy(built), "-v", "test_odd.so", "-k", "skips or known");
    ASSERT_VERDICT(run, "test_odd.so::test_skips", "SKIPPED");
    ASSERT_VERDICT(run, "test_odd.so::test_skips_some", "PASSED");
    ASSERT_VERDICT(run, "test_odd.so::test_skips_and_fails", "FAILED");
    ASSERT_VERDICT(run, "test_odd.so::test_known", "XFAIL");
}

TEST(test_an_earlier_failure_comes_first_until_it_is_mended, built) {
    struct project *copy = project_copy(built);
    const char *id = "test_odd.so::test_rare";
    ASSERT_STATUS(RUNNER(copy, id, "--examples=100000"), 1);
    ASSERT_OUTPUT(RUNNER(copy, id, "--examples=1"), "x = 42\n");
    project_setenv(copy, "MENDED", "1");
    ASSERT_OUTPUT(RUNNER(copy, id, "-v"), "PASSED (1000 examples)");
    project_setenv(copy, "MENDED", NULL);
    ASSERT_STATUS(RUNNER(copy, id, "--examples=1"), 0);
}

static const char *examples_under(struct project *project, const char *options) {
    return project_shell(project, "runner -s test_odd.so::test_lists %s | grep -o 'x [0-9]*$'",
                         options)
        ->out;
}

TEST(test_only_the_seed_changes_the_examples, built) {
    const char *usual = examples_under(built, "");
    ASSERT_GT(strlen(usual), 20 * strlen("x 0\n"));
    ASSERT_EQ(examples_under(project_copy(built), "--isolate=fork --shuffle"), usual);
    ASSERT_NE(examples_under(built, "--seed 5"), usual);
    ASSERT_NE(examples_under(built, "--seed random"), examples_under(built, "--seed random"));
    ASSERT_OUTPUT(RUNNER(built, "test_odd.so::test_lists", "--seed=5"), "example seed: 5\n");
}

static const char *failures_at(const struct project *built, const char *jobs) {
    return project_shell(project_copy(built), "runner -v test_false.so %s | grep 'FAILED\\|rerun'",
                         jobs)
        ->out;
}

TEST(test_failures_are_the_same_at_any_count_of_jobs, built) {
    const char *alone = failures_at(built, "-j1");
    ASSERT(strstr(alone, "--replay=123456 "));
    ASSERT_EQ(failures_at(built, "-j4"), alone);
}

PARAMS(const char *, bad_option, "--examples=0", "--seed=often", "--replay=1,,2", "--replay=x");

TEST(test_a_bad_option_is_refused, built, bad_option) {
    ASSERT_STATUS(RUNNER(built, "test_true.so", bad_option), 4);
}

TEST(test_shrinks_long_examples, project) {
    project_build(project, "test_long.so", HEAD SOURCE(
        PROPERTY(test_sum) {
            int64_t sum = 0;
            int count = 0;
            for (; tine_any_more("items", 800); count++) { sum += tine_any_int("item", 0, 1000); }
            ASSERT(sum < 60000, "%d items make %d", count, (int)sum);
        }
        PROPERTY(test_needles) {
            int64_t values[2000];
            int64_t sum = 0;
            for (int i = 0; i < 2000; i++) { sum += values[i] = tine_any_int("value", 0, 1000); }
            ASSERT(values[700] < 500 || values[1300] < 600, "all make %d", (int)sum);
        }));
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "2 failed");
    ASSERT_OUTPUT(run, "60 items make 60000");
    ASSERT_OUTPUT(run, "all make 1100");
}

TEST(test_shrinks_what_asan_finds, project) {
    project_build(project, "test_a.so", HEAD SOURCE(
        PROPERTY(test_empty) { size_t size; KEEP_ALIVE(*tine_any_bytes("bytes", 9, &size)); }
        PROPERTY(test_text) {
            const char *text = tine_any_text("text", 3);
            if (strlen(text) == 2) KEEP_ALIVE(text[3]);
        }
        PROPERTY(test_leaks) { if (tine_any_int("x", 0, 9) >= 4) KEEP_ALIVE(strdup("a")[0]); }
        PROPERTY(test_discards) { char *held = malloc(1); ASSUME(tine_any_bool("b")); free(held); }),
        .flags = "-g -fsanitize=address");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "3 failed, 1 passed");
    ASSERT_OUTPUT(run, "  bytes = \"\" (0 bytes)\n");
    ASSERT_OUTPUT(run, "  x = 4\n");
    ASSERT_OUTPUT(run, "heap-buffer-overflow");
}

PARAMS(const char *, compiler, "cc", "clang", "c++", "clang++");

/* An optimiser that folded the recursion into one frame would have its loops share a count. */
MARK(test_compiles_cleanly_and_counts_turns, slow, requires_program("clang"));
TEST(test_compiles_cleanly_and_counts_turns, project, compiler) {
    project_build(project, "test_a.so", HEAD SOURCE(
        static void tree(int depth) {
            for (int turns = 1; tine_any_more("children", 2); turns++) {
                if (turns > 2) abort();
                if (depth < 4) tree(depth + 1);
            }
        }
        PROPERTY(test_tree) { tree(0); ASSUME(*ANY_OF(const char *, "word", "a", "b") == 'a'); }),
        .compiler = compiler, 
        .flags = formatted("-O3 -Wall -Wextra -Wshadow -pedantic -Werror -std=%s17",
                           strchr(compiler, '+') ? "gnu++" : "gnu"));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}
