/* The scalar assertions. Include <tine.h>.
 *
 * Each evaluates its arguments once. ASSERT* ends the case on failure; its EXPECT* twin goes on.
 * A message may follow, as printf's arguments: ASSERT(c, "frame %d", i), ASSERT_EQ(a, b, "left").
 */
#ifndef TINE_ASSERT_H
#define TINE_ASSERT_H

#include <tine/internal/assert.h>

#pragma GCC system_header

/* Any non-zero value is true. */
#define TINE_ASSERT(...) TINE_EXPAND(TINE_ASSERT_TRUE, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT(...) TINE_EXPAND(TINE_EXPECT_TRUE, #__VA_ARGS__, __VA_ARGS__)

/* Integers by value whatever their sign, floats, pointers, and `char *` by content. */
#define TINE_ASSERT_EQ(...) \
    TINE_EXPAND(TINE_ASSERT_ORDER, "EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define TINE_ASSERT_NE(...) TINE_EXPAND(TINE_ASSERT_APART, "NE", #__VA_ARGS__, __VA_ARGS__)
#define TINE_ASSERT_LT(...) \
    TINE_EXPAND(TINE_ASSERT_ORDER, "LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define TINE_ASSERT_LE(...) \
    TINE_EXPAND(TINE_ASSERT_ORDER, "LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define TINE_ASSERT_GT(...) \
    TINE_EXPAND(TINE_ASSERT_ORDER, "GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define TINE_ASSERT_GE(...) \
    TINE_EXPAND(TINE_ASSERT_ORDER, "GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#define TINE_EXPECT_EQ(...) \
    TINE_EXPAND(TINE_EXPECT_ORDER, "EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define TINE_EXPECT_NE(...) TINE_EXPAND(TINE_EXPECT_APART, "NE", #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_LT(...) \
    TINE_EXPAND(TINE_EXPECT_ORDER, "LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define TINE_EXPECT_LE(...) \
    TINE_EXPAND(TINE_EXPECT_ORDER, "LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define TINE_EXPECT_GT(...) \
    TINE_EXPAND(TINE_EXPECT_ORDER, "GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define TINE_EXPECT_GE(...) \
    TINE_EXPAND(TINE_EXPECT_ORDER, "GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)

/* By address, even for strings. */
#define TINE_ASSERT_PTR_EQ(...) TINE_ASSERT_PTR("EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define TINE_ASSERT_PTR_NE(...) TINE_ASSERT_PTR("NE", #__VA_ARGS__, TINE_UNEQUAL, __VA_ARGS__)
#define TINE_ASSERT_PTR_LT(...) TINE_ASSERT_PTR("LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define TINE_ASSERT_PTR_LE(...) TINE_ASSERT_PTR("LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define TINE_ASSERT_PTR_GT(...) TINE_ASSERT_PTR("GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define TINE_ASSERT_PTR_GE(...) TINE_ASSERT_PTR("GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#define TINE_EXPECT_PTR_EQ(...) TINE_EXPECT_PTR("EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define TINE_EXPECT_PTR_NE(...) TINE_EXPECT_PTR("NE", #__VA_ARGS__, TINE_UNEQUAL, __VA_ARGS__)
#define TINE_EXPECT_PTR_LT(...) TINE_EXPECT_PTR("LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define TINE_EXPECT_PTR_LE(...) TINE_EXPECT_PTR("LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define TINE_EXPECT_PTR_GT(...) TINE_EXPECT_PTR("GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define TINE_EXPECT_PTR_GE(...) TINE_EXPECT_PTR("GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)

/* By content, in strcmp()'s order, for any kind of `char`. */
#define TINE_ASSERT_STR_EQ(...) TINE_ASSERT_STR("EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define TINE_ASSERT_STR_NE(...) TINE_ASSERT_STR("NE", #__VA_ARGS__, TINE_UNEQUAL, __VA_ARGS__)
#define TINE_ASSERT_STR_LT(...) TINE_ASSERT_STR("LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define TINE_ASSERT_STR_LE(...) TINE_ASSERT_STR("LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define TINE_ASSERT_STR_GT(...) TINE_ASSERT_STR("GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define TINE_ASSERT_STR_GE(...) TINE_ASSERT_STR("GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#define TINE_EXPECT_STR_EQ(...) TINE_EXPECT_STR("EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define TINE_EXPECT_STR_NE(...) TINE_EXPECT_STR("NE", #__VA_ARGS__, TINE_UNEQUAL, __VA_ARGS__)
#define TINE_EXPECT_STR_LT(...) TINE_EXPECT_STR("LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define TINE_EXPECT_STR_LE(...) TINE_EXPECT_STR("LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define TINE_EXPECT_STR_GT(...) TINE_EXPECT_STR("GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define TINE_EXPECT_STR_GE(...) TINE_EXPECT_STR("GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)

/* ASSERT_NEAR(actual, expected, .abs = 1e-9, .rel = 1e-6, .ulp = 4), with any of the tolerances,
 * and `.message = text`. */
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

/* For a loop: it replaces the note that this statement made last. */
#define TINE_NOTE_LATEST(...) \
    tine_note_latest(TINE_SITE(TINE_EXPECTS, "NOTE_LATEST", #__VA_ARGS__), __VA_ARGS__)

/* Here and in the other headers, a short name takes arguments, which leaves a constant or a
 * variable of that name alone. It quotes them itself, since passing them on would expand them. */
#ifndef TINE_NO_SHORT_NAMES
#define ASSERT(...) TINE_EXPAND(TINE_ASSERT_TRUE, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_EQ(...) TINE_EXPAND(TINE_ASSERT_ORDER, "EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define ASSERT_NE(...) TINE_EXPAND(TINE_ASSERT_APART, "NE", #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_LT(...) TINE_EXPAND(TINE_ASSERT_ORDER, "LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define ASSERT_LE(...) TINE_EXPAND(TINE_ASSERT_ORDER, "LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define ASSERT_GT(...) TINE_EXPAND(TINE_ASSERT_ORDER, "GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define ASSERT_GE(...) \
    TINE_EXPAND(TINE_ASSERT_ORDER, "GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#define ASSERT_NEAR(actual, ...)                                                           \
    TINE_EXPAND(TINE_NEAR, TINE_ASSERTS, "ASSERT_NEAR", #actual ", " #__VA_ARGS__, actual, \
                __VA_ARGS__)
#define EXPECT(...) TINE_EXPAND(TINE_EXPECT_TRUE, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_EQ(...) TINE_EXPAND(TINE_EXPECT_ORDER, "EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define EXPECT_NE(...) TINE_EXPAND(TINE_EXPECT_APART, "NE", #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_LT(...) TINE_EXPAND(TINE_EXPECT_ORDER, "LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define EXPECT_LE(...) TINE_EXPAND(TINE_EXPECT_ORDER, "LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define EXPECT_GT(...) TINE_EXPAND(TINE_EXPECT_ORDER, "GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define EXPECT_GE(...) \
    TINE_EXPAND(TINE_EXPECT_ORDER, "GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#define EXPECT_NEAR(actual, ...)                                                           \
    TINE_EXPAND(TINE_NEAR, TINE_EXPECTS, "EXPECT_NEAR", #actual ", " #__VA_ARGS__, actual, \
                __VA_ARGS__)
#define ASSERT_PTR_EQ(...) TINE_ASSERT_PTR("EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define ASSERT_PTR_NE(...) TINE_ASSERT_PTR("NE", #__VA_ARGS__, TINE_UNEQUAL, __VA_ARGS__)
#define ASSERT_PTR_LT(...) TINE_ASSERT_PTR("LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define ASSERT_PTR_LE(...) TINE_ASSERT_PTR("LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define ASSERT_PTR_GT(...) TINE_ASSERT_PTR("GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define ASSERT_PTR_GE(...) TINE_ASSERT_PTR("GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#define EXPECT_PTR_EQ(...) TINE_EXPECT_PTR("EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define EXPECT_PTR_NE(...) TINE_EXPECT_PTR("NE", #__VA_ARGS__, TINE_UNEQUAL, __VA_ARGS__)
#define EXPECT_PTR_LT(...) TINE_EXPECT_PTR("LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define EXPECT_PTR_LE(...) TINE_EXPECT_PTR("LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define EXPECT_PTR_GT(...) TINE_EXPECT_PTR("GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define EXPECT_PTR_GE(...) TINE_EXPECT_PTR("GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#define FAIL(...) TINE_FAIL(__VA_ARGS__)
#define SKIP(...) TINE_SKIP(__VA_ARGS__)
#define NOTE(...) TINE_NOTE(__VA_ARGS__)
#define NOTE_LATEST(...) TINE_NOTE_LATEST(__VA_ARGS__)

/* Many projects have macros of these names already, and keep them. */
#if !defined(ASSERT_STR_EQ) && !defined(EXPECT_STR_EQ) && !defined(ASSERT_STR_NE)
#define ASSERT_STR_EQ(...) TINE_ASSERT_STR("EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define ASSERT_STR_NE(...) TINE_ASSERT_STR("NE", #__VA_ARGS__, TINE_UNEQUAL, __VA_ARGS__)
#define ASSERT_STR_LT(...) TINE_ASSERT_STR("LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define ASSERT_STR_LE(...) TINE_ASSERT_STR("LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define ASSERT_STR_GT(...) TINE_ASSERT_STR("GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define ASSERT_STR_GE(...) TINE_ASSERT_STR("GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#define EXPECT_STR_EQ(...) TINE_EXPECT_STR("EQ", #__VA_ARGS__, TINE_EQUAL, __VA_ARGS__)
#define EXPECT_STR_NE(...) TINE_EXPECT_STR("NE", #__VA_ARGS__, TINE_UNEQUAL, __VA_ARGS__)
#define EXPECT_STR_LT(...) TINE_EXPECT_STR("LT", #__VA_ARGS__, TINE_LESS, __VA_ARGS__)
#define EXPECT_STR_LE(...) TINE_EXPECT_STR("LE", #__VA_ARGS__, TINE_AT_MOST, __VA_ARGS__)
#define EXPECT_STR_GT(...) TINE_EXPECT_STR("GT", #__VA_ARGS__, TINE_GREATER, __VA_ARGS__)
#define EXPECT_STR_GE(...) TINE_EXPECT_STR("GE", #__VA_ARGS__, TINE_AT_LEAST, __VA_ARGS__)
#endif
#endif

#endif
