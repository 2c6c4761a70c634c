/* Assertions on arrays, memory and text. Include <tine.h>. The manual is docs/assertions.md. */
#ifndef TINE_COMPARE_H
#define TINE_COMPARE_H

#include <tine/internal/compare.h>

/* `count` items of any integer or floating type, or strings, compared as ASSERT_EQ would. */
#define TINE_ASSERT_ARRAY_EQ(a, b, count) \
    TINE_ARRAY_EQ(TINE_SITE(TINE_ASSERTS, "ASSERT_ARRAY_EQ", #a ", " #b ", " #count), a, b, count)
#define TINE_EXPECT_ARRAY_EQ(a, b, count) \
    TINE_ARRAY_EQ(TINE_SITE(TINE_EXPECTS, "EXPECT_ARRAY_EQ", #a ", " #b ", " #count), a, b, count)

/* ASSERT_ARRAY_NEAR(actual, expected, count, tolerances...), with ASSERT_NEAR's tolerances. */
#define TINE_ASSERT_ARRAY_NEAR(a, b, ...)                                                          \
    TINE_ARRAY_NEAR(TINE_SITE(TINE_ASSERTS, "ASSERT_ARRAY_NEAR", #a ", " #b ", " #__VA_ARGS__), a, \
                    b, __VA_ARGS__)
#define TINE_EXPECT_ARRAY_NEAR(a, b, ...)                                                          \
    TINE_ARRAY_NEAR(TINE_SITE(TINE_EXPECTS, "EXPECT_ARRAY_NEAR", #a ", " #b ", " #__VA_ARGS__), a, \
                    b, __VA_ARGS__)

#define TINE_ASSERT_MEM_EQ(a, b, size) \
    TINE_MEM_EQ(TINE_SITE(TINE_ASSERTS, "ASSERT_MEM_EQ", #a ", " #b ", " #size), a, b, size)
#define TINE_EXPECT_MEM_EQ(a, b, size) \
    TINE_MEM_EQ(TINE_SITE(TINE_EXPECTS, "EXPECT_MEM_EQ", #a ", " #b ", " #size), a, b, size)

/* POSIX extended, as `grep -E` reads it: ^ and $ hold at each line, and . stops at a newline. */
#define TINE_ASSERT_MATCHES(text, regex) \
    tine_matches(TINE_SITE(TINE_ASSERTS, "ASSERT_MATCHES", #text ", " #regex), text, regex)
#define TINE_EXPECT_MATCHES(text, regex) \
    tine_matches(TINE_SITE(TINE_EXPECTS, "EXPECT_MATCHES", #text ", " #regex), text, regex)

/* The text equals the file `name` beside the test's source. Only --update-refs writes that. */
#define TINE_ASSERT_GOLDEN(text, name) \
    tine_golden(TINE_SITE(TINE_ASSERTS, "ASSERT_GOLDEN", #text ", " #name), text, name)
#define TINE_EXPECT_GOLDEN(text, name) \
    tine_golden(TINE_SITE(TINE_EXPECTS, "EXPECT_GOLDEN", #text ", " #name), text, name)

#ifndef TINE_NO_SHORT_NAMES
#define ASSERT_ARRAY_EQ(a, b, count) \
    TINE_ARRAY_EQ(TINE_SITE(TINE_ASSERTS, "ASSERT_ARRAY_EQ", #a ", " #b ", " #count), a, b, count)
#define ASSERT_ARRAY_NEAR(a, b, ...)                                                               \
    TINE_ARRAY_NEAR(TINE_SITE(TINE_ASSERTS, "ASSERT_ARRAY_NEAR", #a ", " #b ", " #__VA_ARGS__), a, \
                    b, __VA_ARGS__)
#define ASSERT_MEM_EQ(a, b, size) \
    TINE_MEM_EQ(TINE_SITE(TINE_ASSERTS, "ASSERT_MEM_EQ", #a ", " #b ", " #size), a, b, size)
#define ASSERT_MATCHES(text, regex) \
    tine_matches(TINE_SITE(TINE_ASSERTS, "ASSERT_MATCHES", #text ", " #regex), text, regex)
#define ASSERT_GOLDEN(text, name) \
    tine_golden(TINE_SITE(TINE_ASSERTS, "ASSERT_GOLDEN", #text ", " #name), text, name)
#define EXPECT_ARRAY_EQ(a, b, count) \
    TINE_ARRAY_EQ(TINE_SITE(TINE_EXPECTS, "EXPECT_ARRAY_EQ", #a ", " #b ", " #count), a, b, count)
#define EXPECT_ARRAY_NEAR(a, b, ...)                                                               \
    TINE_ARRAY_NEAR(TINE_SITE(TINE_EXPECTS, "EXPECT_ARRAY_NEAR", #a ", " #b ", " #__VA_ARGS__), a, \
                    b, __VA_ARGS__)
#define EXPECT_MEM_EQ(a, b, size) \
    TINE_MEM_EQ(TINE_SITE(TINE_EXPECTS, "EXPECT_MEM_EQ", #a ", " #b ", " #size), a, b, size)
#define EXPECT_MATCHES(text, regex) \
    tine_matches(TINE_SITE(TINE_EXPECTS, "EXPECT_MATCHES", #text ", " #regex), text, regex)
#define EXPECT_GOLDEN(text, name) \
    tine_golden(TINE_SITE(TINE_EXPECTS, "EXPECT_GOLDEN", #text ", " #name), text, name)
#endif

#endif
