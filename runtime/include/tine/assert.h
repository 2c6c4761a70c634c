/* The scalar assertions. Include <tine.h>.
 *
 * Each evaluates its arguments once. ASSERT* ends the case on failure; its EXPECT* twin goes on. */
#ifndef TINE_ASSERT_H
#define TINE_ASSERT_H

#include <tine/internal/assert.h>

/* Any non-zero value is true. */
#define TINE_ASSERT(condition) TINE_EXPAND(TINE_ASSERT_TRUE, #condition, condition)
#define TINE_EXPECT(condition) TINE_EXPAND(TINE_EXPECT_TRUE, #condition, condition)

/* Integers by value whatever their sign, floats, pointers, and `char *` by content. */
#define TINE_ASSERT_EQ(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "EQ", #a ", " #b, TINE_EQUAL, a, b)
#define TINE_ASSERT_NE(a, b) TINE_EXPAND(TINE_ASSERT_APART, "NE", #a ", " #b, a, b)
#define TINE_ASSERT_LT(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "LT", #a ", " #b, TINE_LESS, a, b)
#define TINE_ASSERT_LE(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "LE", #a ", " #b, TINE_AT_MOST, a, b)
#define TINE_ASSERT_GT(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "GT", #a ", " #b, TINE_GREATER, a, b)
#define TINE_ASSERT_GE(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "GE", #a ", " #b, TINE_AT_LEAST, a, b)
#define TINE_EXPECT_EQ(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "EQ", #a ", " #b, TINE_EQUAL, a, b)
#define TINE_EXPECT_NE(a, b) TINE_EXPAND(TINE_EXPECT_APART, "NE", #a ", " #b, a, b)
#define TINE_EXPECT_LT(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "LT", #a ", " #b, TINE_LESS, a, b)
#define TINE_EXPECT_LE(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "LE", #a ", " #b, TINE_AT_MOST, a, b)
#define TINE_EXPECT_GT(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "GT", #a ", " #b, TINE_GREATER, a, b)
#define TINE_EXPECT_GE(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "GE", #a ", " #b, TINE_AT_LEAST, a, b)

/* By address, even for strings. */
#define TINE_ASSERT_PTR_EQ(a, b) TINE_ASSERT_PTR("EQ", #a ", " #b, TINE_EQUAL, a, b)
#define TINE_ASSERT_PTR_NE(a, b) TINE_ASSERT_PTR("NE", #a ", " #b, TINE_UNEQUAL, a, b)
#define TINE_ASSERT_PTR_LT(a, b) TINE_ASSERT_PTR("LT", #a ", " #b, TINE_LESS, a, b)
#define TINE_ASSERT_PTR_LE(a, b) TINE_ASSERT_PTR("LE", #a ", " #b, TINE_AT_MOST, a, b)
#define TINE_ASSERT_PTR_GT(a, b) TINE_ASSERT_PTR("GT", #a ", " #b, TINE_GREATER, a, b)
#define TINE_ASSERT_PTR_GE(a, b) TINE_ASSERT_PTR("GE", #a ", " #b, TINE_AT_LEAST, a, b)
#define TINE_EXPECT_PTR_EQ(a, b) TINE_EXPECT_PTR("EQ", #a ", " #b, TINE_EQUAL, a, b)
#define TINE_EXPECT_PTR_NE(a, b) TINE_EXPECT_PTR("NE", #a ", " #b, TINE_UNEQUAL, a, b)
#define TINE_EXPECT_PTR_LT(a, b) TINE_EXPECT_PTR("LT", #a ", " #b, TINE_LESS, a, b)
#define TINE_EXPECT_PTR_LE(a, b) TINE_EXPECT_PTR("LE", #a ", " #b, TINE_AT_MOST, a, b)
#define TINE_EXPECT_PTR_GT(a, b) TINE_EXPECT_PTR("GT", #a ", " #b, TINE_GREATER, a, b)
#define TINE_EXPECT_PTR_GE(a, b) TINE_EXPECT_PTR("GE", #a ", " #b, TINE_AT_LEAST, a, b)

/* By content, in strcmp()'s order, for any kind of `char`. */
#define TINE_ASSERT_STR_EQ(a, b) TINE_ASSERT_STR("EQ", #a ", " #b, TINE_EQUAL, a, b)
#define TINE_ASSERT_STR_NE(a, b) TINE_ASSERT_STR("NE", #a ", " #b, TINE_UNEQUAL, a, b)
#define TINE_ASSERT_STR_LT(a, b) TINE_ASSERT_STR("LT", #a ", " #b, TINE_LESS, a, b)
#define TINE_ASSERT_STR_LE(a, b) TINE_ASSERT_STR("LE", #a ", " #b, TINE_AT_MOST, a, b)
#define TINE_ASSERT_STR_GT(a, b) TINE_ASSERT_STR("GT", #a ", " #b, TINE_GREATER, a, b)
#define TINE_ASSERT_STR_GE(a, b) TINE_ASSERT_STR("GE", #a ", " #b, TINE_AT_LEAST, a, b)
#define TINE_EXPECT_STR_EQ(a, b) TINE_EXPECT_STR("EQ", #a ", " #b, TINE_EQUAL, a, b)
#define TINE_EXPECT_STR_NE(a, b) TINE_EXPECT_STR("NE", #a ", " #b, TINE_UNEQUAL, a, b)
#define TINE_EXPECT_STR_LT(a, b) TINE_EXPECT_STR("LT", #a ", " #b, TINE_LESS, a, b)
#define TINE_EXPECT_STR_LE(a, b) TINE_EXPECT_STR("LE", #a ", " #b, TINE_AT_MOST, a, b)
#define TINE_EXPECT_STR_GT(a, b) TINE_EXPECT_STR("GT", #a ", " #b, TINE_GREATER, a, b)
#define TINE_EXPECT_STR_GE(a, b) TINE_EXPECT_STR("GE", #a ", " #b, TINE_AT_LEAST, a, b)

/* ASSERT_NEAR(actual, expected, .abs = 1e-9, .rel = 1e-6, .ulp = 4), with any of the tolerances. */
#define TINE_ASSERT_NEAR(actual, ...)                                                      \
    TINE_EXPAND(TINE_NEAR, TINE_ASSERTS, "ASSERT_NEAR", #actual ", " #__VA_ARGS__, actual, \
                __VA_ARGS__)
#define TINE_EXPECT_NEAR(actual, ...)                                                      \
    TINE_EXPAND(TINE_NEAR, TINE_EXPECTS, "EXPECT_NEAR", #actual ", " #__VA_ARGS__, actual, \
                __VA_ARGS__)

/* Each takes printf's arguments. A note is shown only if the case fails. */
#define TINE_FAIL(...) tine_fail(TINE_SITE(TINE_ASSERTS, "FAIL", ""), __VA_ARGS__)
#define TINE_SKIP(...) tine_skip(TINE_SITE(TINE_ASSERTS, "SKIP", ""), __VA_ARGS__)
#define TINE_NOTE(...) tine_note(TINE_SITE(TINE_EXPECTS, "NOTE", ""), __VA_ARGS__)

/* Here and in the other headers, a short name takes arguments, which leaves a constant or a
 * variable of that name alone. It quotes them itself, since passing them on would expand them. */
#ifndef TINE_NO_SHORT_NAMES
#define ASSERT(condition) TINE_EXPAND(TINE_ASSERT_TRUE, #condition, condition)
#define ASSERT_EQ(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "EQ", #a ", " #b, TINE_EQUAL, a, b)
#define ASSERT_NE(a, b) TINE_EXPAND(TINE_ASSERT_APART, "NE", #a ", " #b, a, b)
#define ASSERT_LT(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "LT", #a ", " #b, TINE_LESS, a, b)
#define ASSERT_LE(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "LE", #a ", " #b, TINE_AT_MOST, a, b)
#define ASSERT_GT(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "GT", #a ", " #b, TINE_GREATER, a, b)
#define ASSERT_GE(a, b) TINE_EXPAND(TINE_ASSERT_ORDER, "GE", #a ", " #b, TINE_AT_LEAST, a, b)
#define ASSERT_NEAR(actual, ...)                                                           \
    TINE_EXPAND(TINE_NEAR, TINE_ASSERTS, "ASSERT_NEAR", #actual ", " #__VA_ARGS__, actual, \
                __VA_ARGS__)
#define EXPECT(condition) TINE_EXPAND(TINE_EXPECT_TRUE, #condition, condition)
#define EXPECT_EQ(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "EQ", #a ", " #b, TINE_EQUAL, a, b)
#define EXPECT_NE(a, b) TINE_EXPAND(TINE_EXPECT_APART, "NE", #a ", " #b, a, b)
#define EXPECT_LT(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "LT", #a ", " #b, TINE_LESS, a, b)
#define EXPECT_LE(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "LE", #a ", " #b, TINE_AT_MOST, a, b)
#define EXPECT_GT(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "GT", #a ", " #b, TINE_GREATER, a, b)
#define EXPECT_GE(a, b) TINE_EXPAND(TINE_EXPECT_ORDER, "GE", #a ", " #b, TINE_AT_LEAST, a, b)
#define EXPECT_NEAR(actual, ...)                                                           \
    TINE_EXPAND(TINE_NEAR, TINE_EXPECTS, "EXPECT_NEAR", #actual ", " #__VA_ARGS__, actual, \
                __VA_ARGS__)
#define ASSERT_PTR_EQ(a, b) TINE_ASSERT_PTR("EQ", #a ", " #b, TINE_EQUAL, a, b)
#define ASSERT_PTR_NE(a, b) TINE_ASSERT_PTR("NE", #a ", " #b, TINE_UNEQUAL, a, b)
#define ASSERT_PTR_LT(a, b) TINE_ASSERT_PTR("LT", #a ", " #b, TINE_LESS, a, b)
#define ASSERT_PTR_LE(a, b) TINE_ASSERT_PTR("LE", #a ", " #b, TINE_AT_MOST, a, b)
#define ASSERT_PTR_GT(a, b) TINE_ASSERT_PTR("GT", #a ", " #b, TINE_GREATER, a, b)
#define ASSERT_PTR_GE(a, b) TINE_ASSERT_PTR("GE", #a ", " #b, TINE_AT_LEAST, a, b)
#define EXPECT_PTR_EQ(a, b) TINE_EXPECT_PTR("EQ", #a ", " #b, TINE_EQUAL, a, b)
#define EXPECT_PTR_NE(a, b) TINE_EXPECT_PTR("NE", #a ", " #b, TINE_UNEQUAL, a, b)
#define EXPECT_PTR_LT(a, b) TINE_EXPECT_PTR("LT", #a ", " #b, TINE_LESS, a, b)
#define EXPECT_PTR_LE(a, b) TINE_EXPECT_PTR("LE", #a ", " #b, TINE_AT_MOST, a, b)
#define EXPECT_PTR_GT(a, b) TINE_EXPECT_PTR("GT", #a ", " #b, TINE_GREATER, a, b)
#define EXPECT_PTR_GE(a, b) TINE_EXPECT_PTR("GE", #a ", " #b, TINE_AT_LEAST, a, b)
#define FAIL(...) TINE_FAIL(__VA_ARGS__)
#define SKIP(...) TINE_SKIP(__VA_ARGS__)
#define NOTE(...) TINE_NOTE(__VA_ARGS__)

/* Many projects have macros of these names already, and keep them. */
#if !defined(ASSERT_STR_EQ) && !defined(EXPECT_STR_EQ) && !defined(ASSERT_STR_NE)
#define ASSERT_STR_EQ(a, b) TINE_ASSERT_STR("EQ", #a ", " #b, TINE_EQUAL, a, b)
#define ASSERT_STR_NE(a, b) TINE_ASSERT_STR("NE", #a ", " #b, TINE_UNEQUAL, a, b)
#define ASSERT_STR_LT(a, b) TINE_ASSERT_STR("LT", #a ", " #b, TINE_LESS, a, b)
#define ASSERT_STR_LE(a, b) TINE_ASSERT_STR("LE", #a ", " #b, TINE_AT_MOST, a, b)
#define ASSERT_STR_GT(a, b) TINE_ASSERT_STR("GT", #a ", " #b, TINE_GREATER, a, b)
#define ASSERT_STR_GE(a, b) TINE_ASSERT_STR("GE", #a ", " #b, TINE_AT_LEAST, a, b)
#define EXPECT_STR_EQ(a, b) TINE_EXPECT_STR("EQ", #a ", " #b, TINE_EQUAL, a, b)
#define EXPECT_STR_NE(a, b) TINE_EXPECT_STR("NE", #a ", " #b, TINE_UNEQUAL, a, b)
#define EXPECT_STR_LT(a, b) TINE_EXPECT_STR("LT", #a ", " #b, TINE_LESS, a, b)
#define EXPECT_STR_LE(a, b) TINE_EXPECT_STR("LE", #a ", " #b, TINE_AT_MOST, a, b)
#define EXPECT_STR_GT(a, b) TINE_EXPECT_STR("GT", #a ", " #b, TINE_GREATER, a, b)
#define EXPECT_STR_GE(a, b) TINE_EXPECT_STR("GE", #a ", " #b, TINE_AT_LEAST, a, b)
#endif
#endif

#endif
