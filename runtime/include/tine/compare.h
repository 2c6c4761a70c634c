/* Assertions on arrays, memory and text. Include <tine.h>. The manual is docs/assertions.md. */
#ifndef TINE_COMPARE_H
#define TINE_COMPARE_H

#include <tine/internal/compare.h>

#pragma GCC system_header

/* ASSERT_ARRAY_EQ(a, b, count): items of any integer or floating type, or strings, compared as
 * ASSERT_EQ would. */
#define TINE_ASSERT_ARRAY_EQ(a, b, ...) \
    TINE_ARRAY_EQ(TINE_ASSERTS, "ASSERT_ARRAY_EQ", #a ", " #b ", " #__VA_ARGS__, a, b, __VA_ARGS__)
#define TINE_EXPECT_ARRAY_EQ(a, b, ...) \
    TINE_ARRAY_EQ(TINE_EXPECTS, "EXPECT_ARRAY_EQ", #a ", " #b ", " #__VA_ARGS__, a, b, __VA_ARGS__)

/* ASSERT_ARRAY_NEAR(actual, expected, count, tolerances...), with ASSERT_NEAR's tolerances. */
#define TINE_ASSERT_ARRAY_NEAR(a, b, ...)                                                          \
    TINE_ARRAY_NEAR(TINE_SITE(TINE_ASSERTS, "ASSERT_ARRAY_NEAR", #a ", " #b ", " #__VA_ARGS__), a, \
                    b, __VA_ARGS__)
#define TINE_EXPECT_ARRAY_NEAR(a, b, ...)                                                          \
    TINE_ARRAY_NEAR(TINE_SITE(TINE_EXPECTS, "EXPECT_ARRAY_NEAR", #a ", " #b ", " #__VA_ARGS__), a, \
                    b, __VA_ARGS__)

/* ASSERT_MEM_EQ(a, b, size) */
#define TINE_ASSERT_MEM_EQ(a, b, ...) \
    TINE_MEM_EQ(TINE_ASSERTS, "ASSERT_MEM_EQ", #a ", " #b ", " #__VA_ARGS__, a, b, __VA_ARGS__)
#define TINE_EXPECT_MEM_EQ(a, b, ...) \
    TINE_MEM_EQ(TINE_EXPECTS, "EXPECT_MEM_EQ", #a ", " #b ", " #__VA_ARGS__, a, b, __VA_ARGS__)

/* Two structs of one type, member by member, as ASSERT_EQ would. It needs -g. */
#define TINE_ASSERT_STRUCT_EQ(a, ...)                                                    \
    TINE_STRUCT_EQ(TINE_SITE(TINE_ASSERTS, "ASSERT_STRUCT_EQ", #a ", " #__VA_ARGS__), a, \
                   __VA_ARGS__)
#define TINE_EXPECT_STRUCT_EQ(a, ...)                                                    \
    TINE_STRUCT_EQ(TINE_SITE(TINE_EXPECTS, "EXPECT_STRUCT_EQ", #a ", " #__VA_ARGS__), a, \
                   __VA_ARGS__)

/* ASSERT_MATCHES(text, regex), as `grep -E` reads it: ^ and $ hold at each line, and . stops at a
 * newline. */
#define TINE_ASSERT_MATCHES(text, ...) \
    TINE_MATCHES(TINE_ASSERTS, "ASSERT_MATCHES", #text ", " #__VA_ARGS__, text, __VA_ARGS__)
#define TINE_EXPECT_MATCHES(text, ...) \
    TINE_MATCHES(TINE_EXPECTS, "EXPECT_MATCHES", #text ", " #__VA_ARGS__, text, __VA_ARGS__)

/* The text equals the file `name` beside the test's source. Only --update-refs writes that. */
#define TINE_ASSERT_GOLDEN(text, name) \
    tine_golden(TINE_SITE(TINE_ASSERTS, "ASSERT_GOLDEN", #text ", " #name), text, name)
#define TINE_EXPECT_GOLDEN(text, name) \
    tine_golden(TINE_SITE(TINE_EXPECTS, "EXPECT_GOLDEN", #text ", " #name), text, name)

#ifndef TINE_NO_SHORT_NAMES
#define ASSERT_STRUCT_EQ(a, ...)                                                         \
    TINE_STRUCT_EQ(TINE_SITE(TINE_ASSERTS, "ASSERT_STRUCT_EQ", #a ", " #__VA_ARGS__), a, \
                   __VA_ARGS__)
#define EXPECT_STRUCT_EQ(a, ...)                                                         \
    TINE_STRUCT_EQ(TINE_SITE(TINE_EXPECTS, "EXPECT_STRUCT_EQ", #a ", " #__VA_ARGS__), a, \
                   __VA_ARGS__)
#define ASSERT_ARRAY_EQ(a, b, ...) \
    TINE_ARRAY_EQ(TINE_ASSERTS, "ASSERT_ARRAY_EQ", #a ", " #b ", " #__VA_ARGS__, a, b, __VA_ARGS__)
#define ASSERT_ARRAY_NEAR(a, b, ...)                                                               \
    TINE_ARRAY_NEAR(TINE_SITE(TINE_ASSERTS, "ASSERT_ARRAY_NEAR", #a ", " #b ", " #__VA_ARGS__), a, \
                    b, __VA_ARGS__)
#define ASSERT_MEM_EQ(a, b, ...) \
    TINE_MEM_EQ(TINE_ASSERTS, "ASSERT_MEM_EQ", #a ", " #b ", " #__VA_ARGS__, a, b, __VA_ARGS__)
#define ASSERT_MATCHES(text, ...) \
    TINE_MATCHES(TINE_ASSERTS, "ASSERT_MATCHES", #text ", " #__VA_ARGS__, text, __VA_ARGS__)
#define ASSERT_GOLDEN(text, name) \
    tine_golden(TINE_SITE(TINE_ASSERTS, "ASSERT_GOLDEN", #text ", " #name), text, name)
#define EXPECT_ARRAY_EQ(a, b, ...) \
    TINE_ARRAY_EQ(TINE_EXPECTS, "EXPECT_ARRAY_EQ", #a ", " #b ", " #__VA_ARGS__, a, b, __VA_ARGS__)
#define EXPECT_ARRAY_NEAR(a, b, ...)                                                               \
    TINE_ARRAY_NEAR(TINE_SITE(TINE_EXPECTS, "EXPECT_ARRAY_NEAR", #a ", " #b ", " #__VA_ARGS__), a, \
                    b, __VA_ARGS__)
#define EXPECT_MEM_EQ(a, b, ...) \
    TINE_MEM_EQ(TINE_EXPECTS, "EXPECT_MEM_EQ", #a ", " #b ", " #__VA_ARGS__, a, b, __VA_ARGS__)
#define EXPECT_MATCHES(text, ...) \
    TINE_MATCHES(TINE_EXPECTS, "EXPECT_MATCHES", #text ", " #__VA_ARGS__, text, __VA_ARGS__)
#define EXPECT_GOLDEN(text, name) \
    tine_golden(TINE_SITE(TINE_EXPECTS, "EXPECT_GOLDEN", #text ", " #name), text, name)
#endif

#endif
