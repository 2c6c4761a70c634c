/* Keeps the checks in a test from being turned off, by NDEBUG or by a later header. Include
 * <tine.h>. */
#ifndef TINE_INTERNAL_SECURE_H
#define TINE_INTERNAL_SECURE_H

#include <tine/assert.h>
#include <tine/internal/record.h>

/* Stands before each test and fixture. */
#define TINE_SECURE_CHECKS TINE_RESTORE_ASSERT TINE_REQUIRE_OWN_NAMES

/* NDEBUG stays defined, since the code under test may depend on it, and `assert` stays off in what
 * is included. It works in the file that is compiled, and from each test on wherever that lies.
 * Every #include <assert.h> turns it off again, so a working one waits on the macro's stack. */
#ifdef NDEBUG
#include <assert.h>

/* The runner then looks for an `assert` that these lines cannot keep on. */
__asm__(".ident \"" TINE_NDEBUG_MARK "\"");

#ifdef __cplusplus
#define TINE_ASSERT_NEVER_THROWS noexcept
#else
#define TINE_ASSERT_NEVER_THROWS
#endif
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wredundant-decls"
TINE_API TINE_NORETURN void __assert_fail(const char *condition, const char *file, unsigned line,
                                          const char *function) TINE_ASSERT_NEVER_THROWS;
#pragma GCC diagnostic pop

#define TINE_LIBC_ASSERT(text, ...) \
    ((__VA_ARGS__) ? TINE_CAST(void, 0) : __assert_fail(text, __FILE__, __LINE__, __func__))

#undef assert
#define assert(...) TINE_LIBC_ASSERT(#__VA_ARGS__, __VA_ARGS__)
#pragma push_macro("assert")
#define TINE_RESTORE_ASSERT _Pragma("pop_macro(\"assert\")") _Pragma("push_macro(\"assert\")")

/* Only level 0 gives a name that expands to two arguments, and so picks the working form. */
#define TINE_LEVEL_0 ~, ~
#define TINE_ASSERT_IN_MAIN_FILE_0(text, ...) TINE_CAST(void, 0)
#define TINE_ASSERT_IN_MAIN_FILE_1 TINE_LIBC_ASSERT
#undef assert
#define assert(...)                                                       \
    TINE_PASTE(TINE_ASSERT_IN_MAIN_FILE_,                                 \
               TINE_HAS_TAIL(TINE_PASTE(TINE_LEVEL_, __INCLUDE_LEVEL__))) \
    (#__VA_ARGS__, __VA_ARGS__)
#else
#define TINE_RESTORE_ASSERT
#endif

/* The names that other headers also like to define must still expand to what they do here. */
#ifdef TINE_NO_SHORT_NAMES
#define TINE_REQUIRE_OWN_NAMES
#else
/* clang-format off */
#define TINE_SIZE_OF_COMMON_NAMES(unused)                                                    \
    sizeof TINE_QUOTE(ASSERT() ASSERT_EQ(,) ASSERT_NE(,) ASSERT_LT(,)                          \
                      ASSERT_LE(,) ASSERT_GT(,) ASSERT_GE(,) ASSERT_NEAR(,)                  \
                      EXPECT() EXPECT_EQ(,) EXPECT_NE(,))
/* clang-format on */
enum {
    tine_size_of_own_names = TINE_EXPAND(TINE_SIZE_OF_COMMON_NAMES, ~)
};

#define TINE_REQUIRE_OWN_NAMES                                                              \
    TINE_STATIC_ASSERT(                                                                     \
        TINE_EXPAND(TINE_SIZE_OF_COMMON_NAMES, ~) == tine_size_of_own_names,                \
        "a header after <tine.h> has redefined ASSERT, EXPECT or one of their kin; define " \
        "TINE_NO_SHORT_NAMES, and write TINE_TEST and TINE_ASSERT");
#endif

#endif
