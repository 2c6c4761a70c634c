/* STUB, the assertions on calls, and functions that have no definition. */
#include "suites/integration/specimen.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const struct specimen specimens[] = {
    PASSES(returns_one_value, STUB(sense, returns(7)); ASSERT_EQ(sense(1, NULL), 7); ASSERT_EQ(sense(2, NULL), 7);),
    PASSES(returns_zero_unless_told, STUB(sense); ASSERT_EQ(sense(1, NULL), 0);),
    PASSES(returns_in_turn, STUB(scale, returns(1, 2.5), returns(-3));
           ASSERT_EQ(scale(0, 0), 1); ASSERT_EQ(scale(0, 0), 2.5); ASSERT_EQ(scale(0, 0), -3);),
    FAILS(runs_out, "sense was called again after its 2 values", STUB(sense, returns(1, 2));
          for (int i = 0; i < 3; i++) { sense(i, NULL); }),
    FAILS(leaves_values, "has values for 3 calls, but had 1", STUB(sense, returns(1, 2, 3)); sense(1, NULL);),
    FAILS(is_unused, "STUB.sense. was never called", STUB(sense);),
    PASSES(is_optional, STUB(sense, optional); STUB(scale, never);),
    FAILS(is_forbidden, "call 1: sense.4, NULL. at test_a.c:", STUB(sense, never); sense(4, NULL);),
    PASSES(writes_numbers, short got[2] = {0, 9}; STUB(sense, writes(2, -5, 6));
           sense(0, got); ASSERT_EQ(got[0], -5); sense(0, got); ASSERT_EQ(got[0], 6); ASSERT_EQ(got[1], 9);),
    PASSES(writes_bytes, char got[] = "xxxx"; STUB(read, writes(2, "a\0c"), returns(3));
           ASSERT_EQ(read(9, got, 4), 3); ASSERT_MEM_EQ(got, "a\0cx", 4);),
    PASSES(writes_a_text, char got[] = "xxxx"; STUB(gethostname, writes(1, "ab")); gethostname(got, 4); ASSERT_EQ(got, "ab");),
    PASSES(writes_a_struct, struct timespec got, now = {3, 4}; STUB(clock_gettime, writes(2, now));
           clock_gettime(0, &got); ASSERT_STRUCT_EQ(got, now);),
    PASSES(sets_errno, STUB(close, returns(-1, 0), sets_errno(EINTR, 0));
           ASSERT_EQ(close(9), -1); ASSERT_EQ(errno, EINTR); ASSERT_EQ(close(9), 0);),
    PASSES(goes_on, STUB(snprintf, calls(snprintf)); char text[9]; volatile double half = 0.5;
           snprintf(text, sizeof text, "%g %d", half, 2); ASSERT_EQ(text, "0.5 2"); ASSERT_CALLED(snprintf, text, 9, "%g %d");),
    FAILS(is_typed, "the result has the type int, which cannot hold the char . 0x", STUB(sense, returns("a"));),
    FAILS(must_fit, "short.*cannot hold the int 70000", STUB(sense, writes(2, 70000));),
    FAILS(writes_only_pointers, "writes.. takes the position", STUB(sense, writes(1, 2));),
    FAILS(has_uneven_lists, "for 2 calls, and another for 3", STUB(sense, returns(1, 2), writes(2, 1, 2, 3));),
    FAILS(refuses_what_it_cannot_read, "passes long double by value", STUB(strtold);),
    PASSES(passes_structs, struct small s = {1, 2.5}; struct reals r = {1, 2, 3}; struct large l = {{1, 2, 3, 4, 5}};
           STUB(make_small, returns(s)); STUB(make_reals, returns(r)); STUB(make_large, returns(l));
           ASSERT_STRUCT_EQ(make_small(r, 1, l, s), s); ASSERT_STRUCT_EQ(make_reals(), r); ASSERT_STRUCT_EQ(make_large(8), l);
           ASSERT_CALLS((make_small, r, 1, l, s), make_reals, (make_large, 8));),
    PASSES(reads_the_stack, STUB(many); many(1, 2, 3, 4, 5, 6, 7, 8, -9, 0.5f); ASSERT_CALLED(many, 1, 2, 3, 4, 5, 6, 7, 8, -9, 0.5);),
    PASSES(keeps_what_pointers_led_to, char text[] = "abc"; struct small s = {1, 2}; STUB(send_off); send_off(text, &s, BUSY);
           text[0] = s.a = 0; ASSERT_CALLED(send_off, "abc", ((struct small){1, 2}), _); ASSERT_CALLED(send_off, _, &s, BUSY);),
    FAILS(had_other_arguments, "call 1: send_off..abcd., ..a = 1, .b = 2., BUSY. at test_a.c",
          STUB(send_off); send_off("abcd", &(struct small){1, 2}, BUSY); ASSERT_CALLED(send_off, "abc", ((struct small){1, 2}), _);),
    PASSES(takes_a_bad_pointer, STUB(send_off); send_off((char *)1, NULL, IDLE); ASSERT_CALLED(send_off, (char *)1, NULL, IDLE);),
    FAILS(had_another_order, "call 1 is scale.1, 2., where .sense, 1, _. was due",
          STUB(sense); STUB(scale); scale(1, 2); sense(1, NULL); ASSERT_CALLS((sense, 1, _), scale);),
    FAILS(had_one_more, "call 2 is sense.2, NULL., where none was due", STUB(sense); sense(1, NULL); sense(2, NULL); ASSERT_CALLS(sense);),
    FAILS(had_one_less, "only 1 of the 2 calls came", STUB(sense); sense(1, NULL); ASSERT_CALLS(sense, sense);),
    PASSES(counts, STUB(sense); STUB(scale); sense(1, NULL); ASSERT_CALL_COUNT(sense, 1); ASSERT_CALL_COUNT(scale, 0);),
    FAILS(miscounts, "sense had 1 call, not 2", STUB(sense); sense(1, NULL); ASSERT_CALL_COUNT(sense, 2);),
    FAILS(lacks_an_argument, "has 2 parameters, not 1", STUB(sense); sense(1, NULL); ASSERT_CALLED(sense, 1);),
    FAILS(was_not_stubbed, "has no STUB", ASSERT_CALL_COUNT(sense, 0);),
    FAILS(records_only_so_much, "more calls than they can record", STUB(scale);
          for (int i = 0; i <= 1 << 20; i++) { scale(0, 0); } ASSERT_CALLS(scale);),
    PASSES((from_a_fixture, wide), ASSERT_EQ(getpgid(0), 1); ASSERT_EQ(getpgid(0), 2); ASSERT_CALL_COUNT(getpgid, 2);),
    PASSES(mocks_the_undefined, MOCK(scale, add); ASSERT_EQ(scale(1, 2), 3);),
    FAILS(calls_the_undefined, "called scale, which is an undefined symbol", scale(1, 2);),
    FAILS(reads_the_undefined, "used registers, which is an undefined symbol", ASSERT_EQ(registers[3], 0);),
    FAILS(undefined_is_no_death, "called scale, which", ASSERT_DIES(scale(1, 2), SIGSEGV, "");),
    PASSES(stubs_a_static, ASSERT_EQ(depth(3), 3); STUB(depth, calls(depth)); ASSERT_EQ(depth(2), 2); ASSERT_CALLS((depth, 2), (depth, 1), (depth, 0));),
    PASSES(mocks_a_static, MOCK(tick, tick_twice); ASSERT_EQ(tick_by_pointer(), 2);),
    FAILS(aligns_the_stack, "call 1: leaf.1, 2, 3, 4, 5, 6, 7. at test_a.c", STUB(leaf, never); calls_a_leaf(7);),
    PASSES(stubs_a_hidden, STUB(hidden, returns(5)); ASSERT_EQ(hidden(), 5);),
};

TEST_SPECIMENS(specimens, .flags = "-g -O0", .source = "#include <errno.h>\n#include <time.h>\n" SOURCE(
    enum state { IDLE, BUSY };
    struct small { char a; double b; };
    struct reals { float x, y, z; };
    struct large { long items[5]; };
    extern int registers[];
    int sense(int channel, short *value);
    double scale(double x, float by);
    struct small make_small(struct reals, int, struct large, struct small);
    struct reals make_reals(void);
    struct large make_large(int);
    void many(int, int, int, int, int, int, int, int, signed char, float);
    void send_off(const char *text, const struct small *small, enum state state);
    static double add(double x, float by) { return x + by; }
    static int depth(int n) { return n ? 1 + depth(n - 1) : 0; }
    static int leaf(int a, int b, int c, int d, int e, int f, long g) { return a; }
    static int calls_a_leaf(long g) { return leaf(1, 2, 3, 4, 5, 6, g); }
    static int ticks;
    static int tick(void) { return ++ticks; }
    static int (*tick_by_pointer)(void) = tick;
    static int tick_twice(void) { MOCK_ORIGINAL(tick)(); return MOCK_ORIGINAL(tick)(); }
    __attribute__((visibility("hidden"))) int hidden(void) { return 1; }
    FIXTURE(int, wide, module) { STUB(getpgid, returns(1, 2)); return 0; }));

static const char uses_a_static[] = SOURCE(
    int helper(int); int outer(int);
    TEST(test_it) { STUB(helper, returns(5)); ASSERT_EQ(outer(1), 6); ASSERT_CALLED(helper, 1); });
/* clang-format on */

struct way {
    const char *id;
    const char *compiler;
    const char *flags;
    const char *refusal; /* NULL if it works */
};

PARAMS(struct way, way, {.id = "clang", "clang", "-g -O0", NULL},
       {.id = "stack_protector", "gcc", "-g -O0 -fstack-protector-all -gdwarf-4", NULL},
       {.id = "gcc_optimised", "gcc", "-g -O2", "the file that defines it with -O0 -g"},
       {.id = "clang_optimised", "clang", "-g -O2", " with -O0"},
       {.id = "no_debug_info", "gcc", "-g0", "Compile this file with -g"});

TEST(test_a_static_function_of_another_file, project, way) {
    project_write(project, "code.c",
                  "static int helper(int n) { return n; }\n"
                  "int outer(int n) { return helper(n) + 1; }\n");
    project_build(project, "test_a.so", uses_a_static, .compiler = way.compiler,
                  .flags = tine_format("code.c %s", way.flags));
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, way.refusal ? "1 failed" : "1 passed");
    ASSERT_OUTPUT(run, way.refusal ? way.refusal : "test_a.so .");
}

PARAMS(struct way, erasing,
       {.id = "clang_optimised", "clang", "-g -O2", "may be a static function"},
       {.id = "gcc_optimised", "gcc", "-g -O2", "It is static or hidden"},
       {.id = "clang", "clang", "-g -O0", "call 1: helper()"});

/* clang-format off */
static const char forbids_calls[] = SOURCE(
    void helper(void); void reset_board(void); void outer(int);
    TEST(test_static) { STUB(helper, never); outer(0); }
    TEST(test_undefined) { STUB(reset_board, never); outer(0); });

static const char has_empty_helper[] =
    "void reset_board(void);\n"
    "static void helper(void) {}\n"
    "void outer(int n) { helper(); if (n) reset_board(); }\n";
/* clang-format on */

TEST(test_never_does_not_pass_on_an_erased_function, project, erasing) {
    project_write(project, "code.c", has_empty_helper);
    project_build(project, "test_a.so", forbids_calls, .compiler = erasing.compiler,
                  .flags = tine_format("code.c %s", erasing.flags));
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a.so::test_static", "FAILED");
    ASSERT_OUTPUT(run, erasing.refusal);
    ASSERT_VERDICT(run, "test_a.so::test_undefined", "PASSED");
}

TEST(test_never_does_not_pass_on_a_file_without_debug_info, project) {
    project_write(project, "code.c", has_empty_helper);
    ASSERT_STATUS(project_shell(project, "cc -fPIC -c code.c"), 0);
    project_build(project, "test_a.so", forbids_calls, .flags = "-g code.o");
    const struct run *run = RUNNER(project, "test_a.so::test_static");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, "may be a static function");
}

/* clang-format off */
TEST(test_each_example_of_a_property_has_its_own_mocks, project) {
    project_build(project, "test_a.so", "#include <tine/property.h>\n" SOURCE(
        int sense(void);
        static pid_t seven(void) { return 7; }
        PROPERTY(test_holds) {
            int drawn = tine_any_int("n", 0, 1000);
            ASSERT_NE(getppid(), 7);
            MOCK(getppid, seven); STUB(sense, returns(drawn));
            ASSERT_EQ(getppid(), 7); ASSERT_EQ(MOCK_CALLS(getppid), 1);
            ASSERT_EQ(sense(), drawn); ASSERT_CALL_COUNT(sense, 1);
        }
        PROPERTY(test_shrinks) { STUB(sense, returns(tine_any_int("n", 0, 1000))); ASSERT_LT(sense(), 40); }
        PROPERTY(test_unused) { MOCK(getppid, seven); if (tine_any_int("n", 0, 1000) < 40) { getppid(); } }));
    const struct run *run = RUNNER(project, "-v", "--seed", "1");
    ASSERT_SUMMARY(run, "2 failed, 1 passed");
    ASSERT_OUTPUT(run, "40 < 40");
    ASSERT_OUTPUT_MATCHES(run, "test_unused - .* was never called");
}
/* clang-format on */

TEST(test_a_static_function_needs_debug_info, project) {
    project_build(
        project, "test_a.so",
        SOURCE(static int two(void) { return 2; } TEST(t) { MOCK(two, rand, .optional = 1); }),
               .flags = "-g0");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT_MATCHES(run, "no call to two can be caught\n.*with -O0 -g");
}

/* The specimens again, as other compilers describe and pass things. */
PARAMS(const char *, toolchain, "clang -O0", "gcc -O0 -fsanitize=address,undefined");

TEST(test_other_toolchains_agree, built, toolchain) {
    skip_if_sanitized("the suite brings a sanitizer of its own");
    const struct project *copy = project_copy(built);
    project_build(copy, "test_a.so", project_read(built, "test_a.c"), .compiler = toolchain,
                  .flags = "-g -D_GNU_SOURCE");
    const struct run *run = RUNNER(copy, "-v");
    for (size_t i = 0; i < COUNT_OF(specimens); i++) {
        ASSERT_VERDICT(run, tine_format("test_a.so::%s", specimen_name(&specimens[i])),
                       specimens[i].verdict);
    }
}

TEST(test_an_undefined_symbol_is_the_only_cause_that_is_given, built) {
    const struct run *run = RUNNER(built, "test_a.so::calls_the_undefined");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT(!strstr(run->output, "SIGSEGV"));
}
