/* <tine.h> from C++, under strict warnings, and when it is misused. */
#include "suites/integration/specimen.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const struct specimen specimens[] = {
    PASSES(compares, std::vector<float> a(3, 1); ASSERT_EQ(std::string("a"), "a");
           ASSERT_ARRAY_NEAR(a.data(), a.data(), a.size(), .ulp = 1);),
    PASSES(orders_past_a_nul, std::string a("a\0b", 3); ASSERT_EQ(a, std::string(a)); ASSERT_GT(a, "a"); ASSERT_LT(a, "aa");),
    PASSES(orders_strings, ASSERT_LT(std::string("a"), "b"); ASSERT_NE([] { return 1; }(), 2);),
    FAILS(bytes_or_text, "ASSERT_STR_NE", unsigned char a[] = "x", b[] = "x"; ASSERT_NE(a, b);),
    FAILS(half_float, "1.5 == 1 is false", ASSERT_EQ(_Float16(1.5), 1);),
    FAILS(differs_past_a_nul, "\"a.0b\" == \"a.0c\" is false; they part at \\[2\\]",
          ASSERT_EQ(std::string("a\0b", 3), std::string("a\0c", 3));),
    PASSES(mocks, MOCK(dsp::gain, [](int) { return 2; }); ASSERT_EQ(dsp::gain(0), 2); ASSERT_EQ(dsp::gain(0.5), 0.5);),
    PASSES(runs, ASSERT_EQ(RUN_PROGRAM(WORDS("printenv", "A"), .env = WORDS("A=1"))->out, "1\n");),
    FAILS(throws, "uncaught exception of type std::runtime_error: bad 1", throw std::runtime_error("bad " + std::to_string(1));),
    FAILS(throws_a_number, "uncaught exception of type int$", throw 1;),
    FAILS(unwinds, "^destroyed 1", loud a; ASSERT_EQ(1, 2); puts("not reached");),
    FAILS(unwinds_after_misuse, "^destroyed 1", loud a; tine_read_file("/nowhere");),
    ENDS(skips, "SKIPPED", "", loud a; SKIP("no");),
    FAILS(is_not_an_exception, "1 failed", try { ASSERT(0); } catch (const std::exception &) { abort(); }),
    FAILS(cannot_be_swallowed, "ASSERT\\(0\\) failed", try { ASSERT(0); } catch (...) {}),
    FAILS(in_noexcept, "^torn down", tine_defer([](void *) { printf("torn %s", "down"); }, nullptr);
          []() noexcept { ASSERT(0); }();),
    FAILS(ends_its_thread, "ended before it finished", pthread_exit(nullptr);),
    FAILS(throwing_is_no_death, "did not end the process", ASSERT_DIES(throw 1, SIGABRT, "");),
    ENDS(exception_hides_no_exit, "ERROR", "ended before it finished",
         tine_defer([](void *) { _exit(0); }, nullptr); throw 1;),
    ENDS((in_a_fixture, broken), "ERROR", "std::bad_alloc", ),
};

TEST_SPECIMENS(specimens, .compiler = "g++", .flags = "-std=c++17",
    .source = "#include <pthread.h>\n#include <stdexcept>\n#include <vector>\n" SOURCE(
    MARK(exception_hides_no_exit, xfail("why", match="exception"));
    struct loud { ~loud() { printf("destroyed %d\n", 1); } };
    namespace dsp { int gain(int n) { return n; } double gain(double n) { return n; } }
    FIXTURE(int, broken, function) { throw std::bad_alloc(); }));

static const char every_macro[] = SOURCE(
    static void quit(int status) { _exit(status); }
    static int no_number(void) { return 4; }
    FIXTURE(int, number, function) { tine_defer(free, malloc(1)); return 1; }
    PARAMS_FROM(int, row) { ROW("one", 1); }
    TEST(test_all, capture, recwarn, number, row) {
        const short a[2] = {1, 2};
        const struct tine_fake *fake;
        int count = 2;
        ASSERT_NE(a, a + 1);
        ASSERT_NE(0.5, 1.5f);
        ASSERT_PTR_LT(a, a + 1);
        ASSERT_STR_LT("a", "b");
        ASSERT_EQ(number, row);
        BENCHMARK("a") { KEEP_ALIVE(count); }
        EXPECT_ARRAY_EQ(a, a, count);
        ASSERT_ARRAY_NEAR(a, a, count, .abs = 1);
        ASSERT_MEM_EQ(a, a, sizeof a);
        ASSERT_MATCHES("a", "a");
        ASSERT_FILE_EXISTS(SOURCE_PATH("."));
        MOCK(exit, quit, .optional = 1);
        MOCK(rand, no_number);
        ASSERT_EQ(rand(), 4);
        ASSERT_EQ(MOCK_CALLS(rand), 1);
        ASSERT_GE(MOCK_ORIGINAL(rand)(), 0);
        ASSERT_DIES(abort(), SIGABRT, "");
        ASSERT_WARNS(tine_warn("a", "b"); ASSERT_NEAR(1, 1), "b", .category = "a");
        ASSERT_NO_WARNING(count++);
        fake = FAKE_PROGRAM("a", .status = 1);
        ASSERT_EXIT_STATUS(RUN_PROGRAM(WORDS("a", tine_format("b")), .timeout = 9), 1);
        ASSERT_RAN_WITH(fake, "b");
        ASSERT(count, "%d", count);
        EXPECT_NE(0.5f, 1, "a");
        ASSERT_ARRAY_EQ(a, a, 2, "a");
        ASSERT_STRUCT_EQ(div(1, 1), div(1, 1));
        NOTE_LATEST("a");
        STUB(close, returns(-1), sets_errno(1));
        ASSERT_EQ(close(9), -1);
        ASSERT_CALLS((close, _));
        ASSERT_CALL_COUNT(close, 1);
    });
/* clang-format on */

PARAMS(const char *, strict, "gcc -std=c11 -Wdeclaration-after-statement",
       "clang -std=c11 -Wdeclaration-after-statement",
       "g++ -std=c++17 -Wold-style-cast -Wuseless-cast",
       "clang++ -std=c++17 -fno-exceptions -Wold-style-cast");

PARAMS(const char *, level, "-O0", "-O2");

TEST(test_headers_are_silent, project, strict, level) {
    project_build(
        project, "test_a.so", every_macro, .compiler = strict,
        .flags = tine_format("%s -Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 "
                             "-Wfloat-equal -Wdouble-promotion",
                             level));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_a_compound_literal_may_hold_calls_in_c99, project) {
    project_build(
        project, "test_a.so",
        SOURCE(TEST(t) { ASSERT_EQ(RUN_PROGRAM(WORDS("echo", tine_format("b")))->out, "b\n"); }),
               .compiler = "clang -std=c99");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

struct misuse {
    const char *id;
    const char *code;
    const char *regex;
};

PARAMS(struct misuse, misuse,
       {.id = "mock_type",
        "TEST(t) { MOCK(rand, abort); }",
        "error.*must have the same type as rand"},
       {.id = "array_of_structs",
        "TEST(t) { div_t a[1]; ASSERT_ARRAY_EQ(a, a, 1); }",
        "error.*use ASSERT_MEM_EQ"},
       {.id = "array_of_arrays",
        "TEST(t) { char a[1][2]; ASSERT_ARRAY_EQ(a, a, 1); }",
        "error.*use ASSERT_MEM_EQ"},
       {.id = "struct_operand",
        "TEST(t) { div_t a = {0}; ASSERT_EQ(a, a); }",
        "numbers, pointers, strings"},
       {.id = "bare_command", "TEST(t) { RUN_PROGRAM(\"ls\"); }", "error.*such as WORDS"},
       {.id = "unknown_option",
        "TEST(t) { ASSERT_NEAR(1, 1, .eps = 1); }",
        "error.*no member named .{1,3}eps"},
       {.id = "unknown_fixture", "TEST(t, tmp_pth) {}", "error.*fixture_or_table_named_tmp_pth"},
       {.id = "too_many",
        "TEST(t, a, b, c, d, e, f, g, h, i, j, k, l, m) {}",
        "error.*at most 12 arguments"});
PARAMS(const char *, compiler, "gcc", "clang");

TEST(test_a_misuse_is_explained, project, misuse, compiler) {
    const struct run *run = project_try_build(
        project, "test_a.so", tine_format("%s%s", SOURCE(), misuse.code), .compiler = compiler);
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT_MATCHES(run, misuse.regex);
}

PARAMS(const char *, optimiser, "gcc", "clang");

/* An optimiser sends operands that fit an int down a path of their own. */
TEST(test_optimised_comparisons_keep_their_values, project, optimiser) {
    project_build(project, "test_a.so",
                  SOURCE(volatile int least = INT32_MIN, one = 1; volatile long wide = (1L << 32) + 1;
                         TEST(test_holds) { ASSERT_LT(least, one); ASSERT_NE(wide, one); }
                         TEST(test_ints) { ASSERT_GE(least, one); }
                         TEST(test_wide) { ASSERT_EQ(wide, one); }),
                  .compiler = optimiser, .flags = "-O2");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "2 failed, 1 passed");
    ASSERT_OUTPUT(run, "-2147483648 >= 1 is false");
    ASSERT_OUTPUT(run, "4294967297 == 1 is false");
}
