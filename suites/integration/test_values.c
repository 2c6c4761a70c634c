/* Structs, messages, and values as people think of them. */
#include "suites/integration/specimen.h"

MARK_FILE(integration);

/* clang-format off */
static const struct specimen specimens[] = {
    PASSES(ignores_padding, struct filter a, b; memset(&a, 1, sizeof a); memset(&b, 2, sizeof b); fill(&a); fill(&b);
           b.label = tine_format("low"); b.bands[0].gain = -0.0f; ASSERT_STRUCT_EQ(a, b);),
    FAILS(names_members, "3 members differ\nE +mode: IDLE != BUSY\nE +bands.1..gain: 0 != 1.5\nE +grid.1..2.: 0 != 7",
          TWO_FILTERS; b.mode = BUSY; b.bands[1].gain = 1.5; b.grid[1][2] = 7; ASSERT_STRUCT_EQ(a, b);),
    FAILS(reads_bit_fields, "1 member differs\nE +trim: -3 != 2", TWO_FILTERS; b.trim = 2; ASSERT_STRUCT_EQ(a, b);),
    FAILS(reads_texts, "label: .low. != NULL\nE +name: .eq. != .ex.", TWO_FILTERS; b.label = NULL; b.name[1] = 'x'; ASSERT_STRUCT_EQ(a, b);),
    FAILS(reads_past_a_nul, "name.3.: 0 != 1", TWO_FILTERS; b.name[3] = 1; ASSERT_STRUCT_EQ(a, b);),
    FAILS(follows_no_pointer_in_a_union, "number: 1 != 2", TWO_FILTERS; a.number = 1; b.number = 2; ASSERT_STRUCT_EQ(a, b);),
    FAILS(finds_nan_unequal, "gain: nan != nan", struct band a = {1, NAN}; ASSERT_STRUCT_EQ(a, a);),
    PASSES(takes_a_literal, ASSERT_STRUCT_EQ(div(7, 2), (div_t){3, 1});),

    PASSES(spares_a_message, int n = 0; ASSERT(1, "%d", n++); ASSERT_EQ(1, 1, "%d", n++); ASSERT_NE(1, 2, "%d", n++);
           ASSERT_MEM_EQ("a", "a", 1, "%d", n++); ASSERT(EXPECT_MATCHES("a", "a", "%d", n++)); ASSERT_EQ(n, 0);),
    FAILS(has_a_message, "ASSERT.1 > 2. failed: frame 7$", ASSERT(1 > 2, "frame %d", 7); abort();),
    FAILS(compares_with_a_message, "ASSERT_STR_EQ..a., .b.. failed: frame 7: .a. == .b. is false", ASSERT_STR_EQ("a", "b", "frame %d", 7);),
    FAILS(goes_on_after_a_message, "failed: second: 1 of 1 items", EXPECT_LT(2, 1, "first"); ASSERT_ARRAY_EQ("a", "b", 1, "second");),
    FAILS(is_near_with_a_message, "failed: left: 1 is not within", ASSERT_NEAR(1, 2, .message = "left");),
    FAILS(notes_the_turn, "^$\nnote: row 3\nnote: column 899\nrerun",
          for (int r = 0; r < 9; r++) { NOTE_LATEST("row %d", r); for (int c = 0; c < 900; c++) { NOTE_LATEST("column %d", c); ASSERT(r * c < 2697); } }),
    FAILS(notes_the_turn_of_a_crash, "^$\nnote: turn 5\nrerun", for (int i = 0; i < 9; i++) { NOTE_LATEST("turn %d", i); if (i == 5) { abort(); } }),
    FAILS(notes_the_turn_that_failed, "^$\nnote: turn 2\nrerun", for (int i = 0; i < 9; i++) { NOTE_LATEST("turn %d", i); EXPECT_NE(i, 2); }),

    FAILS(names_constants, "BUSY == IDLE is false\nE +status.. = 1 .BUSY.", ASSERT_EQ(status(), IDLE);),
    FAILS(names_by_type, "IDLE == FAULT is false", TWO_FILTERS; struct filter *p[] = {&b}; b.mode = FAULT; ASSERT_EQ(a.mode, p[0]->mode);),
    FAILS(names_no_other_number, ": 7 == IDLE is false", int n = 7; ASSERT_EQ(n, IDLE);),
    FAILS(names_nothing_from_a_bag, ": 3 == 8 is false", int n = SOME; ASSERT_EQ(n, MANY);),
    FAILS(shows_hex, "254 .0xfe. == 255 .0xff. is false", int mask = 254; ASSERT_EQ(mask, 0xFF);),
    FAILS(names_errno, "ENOENT == EINVAL is false", errno = ENOENT; ASSERT_EQ(errno, EINVAL);),
    FAILS(tells_errno, "errno = ENOENT .No such file", ASSERT_EQ(chdir("/nowhere"), 0);),
    FAILS(tells_errno_of_a_condition, "errno = ENOENT", ASSERT(fopen("/nowhere", "r"));),
    FAILS(tells_floats_apart, "0.30000001192092896 == 0.3 is false", ASSERT_EQ(0.1f + 0.2f, 0.3);),
    PASSES(takes_complex_numbers, float complex z[] = {1 + 2 * I, 3}; double complex w[] = {1 + 2 * I, 3 + 1e-9 * I};
           ASSERT_EQ(z[0], w[0]); ASSERT_EQ(z[1], 3); ASSERT_NE(z[1], w[1]); ASSERT_NEAR(z[0], 4 + 6.0L * I, .abs = 5.001);
           ASSERT_ARRAY_NEAR(z, w, 2); ASSERT_ARRAY_EQ(z, w, 1);),
    FAILS(complex_differs, "1.2i == 1-2i is false", ASSERT_EQ(1 + 2 * I, 1 - 2 * I);),
    FAILS(complex_is_far, "off by 5", ASSERT_NEAR(1 + 2 * I, 4 + 6 * I, .abs = 4.999);),
    FAILS(complex_items_differ, "16 of 16 items differ", float complex z[16]; for (int i = 0; i < 16; i++) { z[i] = CMPLXF(0.0f, NAN); } ASSERT_ARRAY_EQ(z, z, 16);),
    FAILS(complex_has_no_order, "have no order", ASSERT_LE(I, I);),
};

TEST_SPECIMENS(specimens, .flags = "-g", .source =
    "#include <complex.h>\n#include <errno.h>\n#include <math.h>\n"
    "#define TWO_FILTERS struct filter a, b; fill(&a); fill(&b)\n"
    "#ifndef CMPLXF\n#define CMPLXF __builtin_complex\n#endif\n" SOURCE(
    typedef enum { FAULT = -1, IDLE, BUSY } mode;
    enum { SOME = 3, MANY = 8 };
    struct band { char on; float gain; };
    struct filter { char tag; const char *label; mode mode; struct band bands[2]; unsigned on : 1; int trim : 4;
                    char name[4]; short grid[2][3]; union { long number; char *text; }; };
    static int status(void) { return BUSY; }
    static void fill(struct filter *f) {
        f->tag = f->on = f->bands[0].on = f->bands[1].on = 1; f->label = "low"; f->mode = IDLE; f->trim = -3; f->number = 0;
        f->bands[0].gain = f->bands[1].gain = 0; memcpy(f->name, "eq\0", 4); memset(f->grid, 0, sizeof f->grid);
    }));
/* clang-format on */

PARAMS(const char *, toolchain, "clang -g", "clang -O2 -gdwarf-4", "gcc -O2 -g -flto",
       "gcc -gdwarf-4 -gsplit-dwarf");

MARK(test_other_toolchains_agree, slow);
TEST(test_other_toolchains_agree, built, toolchain) {
    const struct project *copy = project_copy(built);
    project_build(copy, "test_a.so", project_read(built, "test_a.c"), .compiler = toolchain);
    const struct run *run = RUNNER(copy, "-v");
    for (size_t i = 0; i < COUNT_OF(specimens); i++) {
        ASSERT_VERDICT(run, tine_format("test_a.so::%s", specimen_name(&specimens[i])),
                       specimens[i].verdict);
    }
    ASSERT_OUTPUT(run, "trim: -3 != 2");
    ASSERT_OUTPUT(run, "bands[1].gain: 0 != 1.5");
    ASSERT_OUTPUT(run, "BUSY == IDLE is false");
}

TEST(test_structs_need_debug_info, project) {
    project_build(project, "test_a.so",
                  SOURCE(TEST(t) { ASSERT_STRUCT_EQ(div(1, 1), div(1, 1)); }), .flags = "-g0");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, "Compile this file with -g");
}

PARAMS(const char *, mistake, "div_t a = {0};\nASSERT_EQ(a, a);",
       "div_t a = {0};\nASSERT_NEAR(1, a);", "div_t *a = 0;\nASSERT_STRUCT_EQ(a, a);",
       "}\nTEST(u, nothing) {");
PARAMS(const char *, compiler, "gcc", "gcc -O2", "clang");

MARK(test_a_mistake_gets_one_short_error, slow);
TEST(test_a_mistake_gets_one_short_error, project, mistake, compiler) {
    const struct run *run = project_try_build(project, "test_a.so",
                                              tine_format("%sTEST(t) {\n%s\n}", SOURCE(), mistake),
                                                          .compiler = compiler);
    ASSERT_STATUS(run, 1);
    NOTE("%s", run->output);
    ASSERT_EQ(run_count(run, ": error: "), 1);
    ASSERT_LE(run_count(run, "note: "), strstr(compiler, "clang") ? 6 : 1);
}
