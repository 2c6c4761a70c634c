/* The scalar assertions: where each draws its line, and what it says when it fails. */
#include "suites/integration/project.h"

MARK_FILE(integration);

FIXTURE(struct project *, claims, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", "#include <math.h>\n" SOURCE(
        TEST(holds) {
            ASSERT(0.5); ASSERT(1ULL << 40); ASSERT("text");
            ASSERT_LT(-1, 1u); ASSERT_NE(-1, UINT64_MAX); ASSERT_LE(2, 2); ASSERT_GE(2.5, 2);
            char copy[] = "abc";
            ASSERT_EQ(copy, "abc"); ASSERT_STR_GT("b", "a"); ASSERT_PTR_EQ(copy, &copy[0]);
            ASSERT_EQ((char *)NULL, (char *)NULL); ASSERT_NE((char *)NULL, "");
            ASSERT_NEAR(0.1 + 0.2, 0.3); ASSERT_NEAR(1e-13, 0); ASSERT_NEAR(INFINITY, INFINITY);
            ASSERT_NEAR(101, 100, .rel = 0.02, .abs = 0); ASSERT_NEAR(1.0f + 0x1p-23f, 1.0f, .ulp = 1);
            struct { uint64_t wide : 40; int64_t low : 33; } fields = {1ULL << 35, -1};
            ASSERT_EQ(fields.wide, 1ULL << 35); ASSERT_LT(fields.low, 0u);
            int calls = 0;
            ASSERT(++calls); ASSERT_EQ(++calls, 2); ASSERT_NEAR(++calls, 3); ASSERT_EQ(calls, 3);
        }
        TEST(truth) { int count = 0; ASSERT(count > 0); }
        TEST(sign) { int small = -1; ASSERT_EQ(small, 4294967295u); }
        TEST(less) { ASSERT_LT(2, 2); }
        TEST(at_most) { ASSERT_LE(3, 2); }
        TEST(greater) { ASSERT_GT(-1, 1u); }
        TEST(at_least) { ASSERT_GE(NAN, 0); }
        TEST(unequal) { char copy[] = "abc"; ASSERT_NE(copy, "abc"); }
        TEST(floats) { ASSERT_EQ(0.1 + 0.2, 0.3); }
        TEST(null) { const char *name = NULL; ASSERT_EQ(name, ""); }
        TEST(bytes) { unsigned char a[] = "x", b[] = "x"; ASSERT_EQ(a, b); }
        TEST(address) { char copy[] = "abc"; ASSERT_PTR_EQ(copy, "abc"); }
        TEST(near) { ASSERT_NEAR(1.00001, 1); }
        TEST(zero_counts) { ASSERT_NEAR(0.1 + 0.2, 0.3, .abs = 0); }
        TEST(ulp) { ASSERT_NEAR(1.0f + 0x1p-22f, 1.0f, .ulp = 1); }
        TEST(not_a_number) { ASSERT_NEAR(NAN, NAN, .abs = INFINITY); }
        TEST(goes_on) { EXPECT_EQ(1, 2); EXPECT_NEAR(3, 4); FAIL("reached %s", "the end"); }
        TEST(stops) { ASSERT(0); fputs("too far", stderr); }
    ));
    return made;
}

TEST(test_true_claims_pass_and_evaluate_once, claims) {
    ASSERT_SUMMARY(RUNNER(claims, "test_a.so::holds"), "1 passed");
}

struct falsehood {
    const char *id;
    const char *regex;
};

/* The report quotes the source too, so each pattern is held to the lines that explain. */
PARAMS(struct falsehood, falsehood, {.id = "truth", "count > 0"}, {.id = "sign", "-1 .*4294967295"},
       {.id = "less", "2 < 2"}, {.id = "at_most", "3 <= 2"}, {.id = "greater", "-1 > 1"},
       {.id = "at_least", "nan"}, {.id = "unequal", "\"abc\" != \"abc\""},
       {.id = "floats", "0.30000000000000004"}, {.id = "null", "NULL"},
       {.id = "bytes", "0x[0-9a-f]+"}, {.id = "address", "0x[0-9a-f]+"},
       {.id = "near", "within 1e-06"}, {.id = "zero_counts", "within 0 "},
       {.id = "ulp", "within 1.19e-07"}, {.id = "not_a_number", "nan"},
       {.id = "goes_on", "1 == 2(.|\n)*off by 1(.|\n)*reached the end"});

TEST(test_a_false_claim_fails_with_its_values, claims, falsehood) {
    const struct run *run = RUNNER(claims, formatted("test_a.so::%s", falsehood.id));
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT_MATCHES(run, formatted("^E .*%s", falsehood.regex));
}

TEST(test_a_failed_assertion_ends_the_case, claims) {
    const struct run *run = RUNNER(claims, "-s", "test_a.so::stops");
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_EQ(run->err, "");
}
