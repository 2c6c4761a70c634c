/* Preprocessor tools for Tine's other headers. */
#ifndef TINE_INTERNAL_MACROS_H
#define TINE_INTERNAL_MACROS_H

#include <stddef.h>
#include <stdint.h>

/* In this header and its kin, the pragma has a compiler show a mistake at the user's line, without
 * the macros' insides. It follows the includes, which would otherwise drop out of -MMD's list. */
#pragma GCC system_header

#if defined(__cplusplus) && __cplusplus < 201703L
#error "Tine needs C++17 or later; compile with -std=c++17"
#endif

#ifdef __cplusplus
#define TINE_LINKAGE extern "C"
#define TINE_CAST(type, value) static_cast<type>(value)
#define TINE_STATIC_ASSERT static_assert
#else
#define TINE_LINKAGE extern
#define TINE_CAST(type, value) ((type)(value))
#define TINE_STATIC_ASSERT __extension__ _Static_assert
/* The compilers' classes for a struct and a union are 12 and 13. Outside `sizeof`, gcc would warn
 * of a float's promotion; inside an array's size, clang would doubt a literal format. */
#ifdef __clang__
#define TINE_IS_COMPOUND(value) (__builtin_classify_type(value) / 2 == 6)
#else
#define TINE_IS_COMPOUND(value) (sizeof(char[1 + __builtin_classify_type(value) / 2]) == 7)
#endif
#endif

#define TINE_API TINE_LINKAGE __attribute__((visibility("default")))
#define TINE_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define TINE_NORETURN __attribute__((noreturn))
#define TINE_UNUSED __attribute__((unused))

/* Folded into the caller when optimising; otherwise compiled once for the file, which is quick. */
#ifdef __OPTIMIZE__
#define TINE_INLINE static inline __attribute__((always_inline, artificial, unused))
#else
#define TINE_INLINE static inline __attribute__((unused))
#endif

/* A static assertion in C, in the form of an expression. */
/* Before C11, glibc's _Static_assert puts the condition in a struct, where clang takes a compound
 * literal for one outside any function. So it is worked out first. */
#define TINE_REQUIRE(condition, message)                  \
    __extension__({                                       \
        typedef char tine_holds[(condition) ? 2 : 1];     \
        _Static_assert(sizeof(tine_holds) == 2, message); \
    })

/* A user's statement, which cannot `break` out of the macro that holds it. Macros pass one on in
 * parentheses, since it may expand to bare commas, and those become this macro's own. */
#define TINE_STATEMENT(...) \
    do {                    \
        __VA_ARGS__;        \
    } while (0)

#define TINE_PASTE_(left, right) left##right
#define TINE_PASTE(left, right) TINE_PASTE_(left, right)
#define TINE_QUOTE_(...) #__VA_ARGS__
#define TINE_QUOTE(...) TINE_QUOTE_(__VA_ARGS__)
#define TINE_FIRST_(first, ...) first
#define TINE_FIRST(...) TINE_FIRST_(__VA_ARGS__, ~)

/* TINE_EACH(macro, none, head, a, b) is `macro(a, 2), macro(b, 1)`, and `none` with only a head.
 * The head is there because ISO C has no empty variadic list. */
#define TINE_EACH(macro, none, ...) \
    TINE_PASTE(TINE_EACH_, TINE_COUNT(__VA_ARGS__))(macro, none, __VA_ARGS__)

/* clang-format off */
#define TINE_PICK(head, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, picked, ...) picked
#define TINE_COUNT(...) \
    TINE_PICK(__VA_ARGS__, X, X, X, X, X, X, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define TINE_HAS_TAIL(...) \
    TINE_PICK(__VA_ARGS__, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, ~)
/* clang-format on */

#define TINE_EACH_0(m, none, head) none
#define TINE_EACH_1(m, none, head, item) m(item, 1)
#define TINE_EACH_2(m, none, head, item, ...) m(item, 2), TINE_EACH_1(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_3(m, none, head, item, ...) m(item, 3), TINE_EACH_2(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_4(m, none, head, item, ...) m(item, 4), TINE_EACH_3(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_5(m, none, head, item, ...) m(item, 5), TINE_EACH_4(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_6(m, none, head, item, ...) m(item, 6), TINE_EACH_5(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_7(m, none, head, item, ...) m(item, 7), TINE_EACH_6(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_8(m, none, head, item, ...) m(item, 8), TINE_EACH_7(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_9(m, none, head, item, ...) m(item, 9), TINE_EACH_8(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_10(m, none, head, item, ...) m(item, 10), TINE_EACH_9(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_11(m, none, head, item, ...) m(item, 11), TINE_EACH_10(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_12(m, none, head, item, ...) m(item, 12), TINE_EACH_11(m, ~, ~, __VA_ARGS__)
#define TINE_EACH_X(...) _Pragma("GCC error \"Tine takes at most 12 arguments here\"")

/* Takes off the parentheses, if there are any. */
#define TINE_UNWRAP(item) TINE_UNMARK(TINE_MARKED item)
#define TINE_MARKED(...) TINE_MARKED __VA_ARGS__
#define TINE_UNMARK(...) TINE_UNMARK_(__VA_ARGS__)
#define TINE_UNMARK_(...) TINE_NOT_##__VA_ARGS__
#define TINE_NOT_TINE_MARKED

/* As TINE_EACH, which cannot be used inside itself, for statements and declarations. */
#define TINE_IN_TURN(m, ...) TINE_PASTE(TINE_IN_TURN_, TINE_COUNT(__VA_ARGS__))(m, __VA_ARGS__)
/* clang-format off */
#define TINE_IN_TURN_0(m, head)
#define TINE_IN_TURN_1(m, head, item) m(item);
#define TINE_IN_TURN_2(m, head, item, ...) m(item); TINE_IN_TURN_1(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_3(m, head, item, ...) m(item); TINE_IN_TURN_2(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_4(m, head, item, ...) m(item); TINE_IN_TURN_3(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_5(m, head, item, ...) m(item); TINE_IN_TURN_4(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_6(m, head, item, ...) m(item); TINE_IN_TURN_5(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_7(m, head, item, ...) m(item); TINE_IN_TURN_6(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_8(m, head, item, ...) m(item); TINE_IN_TURN_7(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_9(m, head, item, ...) m(item); TINE_IN_TURN_8(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_10(m, head, item, ...) m(item); TINE_IN_TURN_9(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_11(m, head, item, ...) m(item); TINE_IN_TURN_10(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_12(m, head, item, ...) m(item); TINE_IN_TURN_11(m, ~, __VA_ARGS__)
#define TINE_IN_TURN_X TINE_EACH_X
/* clang-format on */

/* Sets the fields of `tine_options` from arguments such as `.abs = 1e-9` that follow the head.
 * Assignments, unlike designated initialisers, come in any order and tell 0 from absent. */
#define TINE_SET_OPTIONS(...) TINE_EACH(TINE_SET_OPTION, (void)0, __VA_ARGS__)
#define TINE_SET_OPTION(option, from_end) (void)(tine_options option)

#endif
