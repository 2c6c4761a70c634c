/* What the macros of <tine/assert.h> expand to. */
#ifndef TINE_INTERNAL_ASSERT_H
#define TINE_INTERNAL_ASSERT_H

#include <tine/extend.h>
#include <tine/internal/value.h>

#pragma GCC system_header

/* A relation is the set of orders that satisfy it, and how the operands are to be read. */
enum tine_relation {
    TINE_LESS = 1,
    TINE_EQUAL = 2,
    TINE_GREATER = 4,
    TINE_UNORDERED = 8,
    TINE_BY_ADDRESS = 16,
    TINE_BY_TEXT = 32,
    TINE_DISTINCT_OBJECTS = 64,  /* if the operands are pointers, they cannot be equal */
    TINE_HAS_UNSIGNED_INT = 128, /* which an operand has ceased to be on its way */
    TINE_AT_MOST = TINE_LESS | TINE_EQUAL,
    TINE_AT_LEAST = TINE_GREATER | TINE_EQUAL,
    TINE_UNEQUAL = TINE_LESS | TINE_GREATER | TINE_UNORDERED
};

/* No one asks for this tolerance; a NaN would not survive -ffast-math. */
#define TINE_UNSET (-0x1.7e57p+999)

struct tine_tolerance {
    double abs;
    double rel;
    double ulp;
    const char *message;
};

/* The common assertions go through this. A macro is not expanded inside itself, so from inside it
 * secure.h can read their definitions for each test, without the cost of a whole expansion. */
#define TINE_EXPAND(macro, ...) macro(__VA_ARGS__)

#if defined(__SANITIZE_THREAD__)
#define TINE_RACES_ARE_WATCHED
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define TINE_RACES_ARE_WATCHED
#endif
#endif

/* Optimisers assume that most of libc touches no static variable, but a mock's replacement may. So
 * in a file that has mocks, assertions read their operands anew. In any other this folds away. */
static int tine_has_mocks;

TINE_INLINE void tine_forget_values(void) {
    if (tine_has_mocks) {
        __asm__ volatile("" : : : "memory");
    }
}

#if defined(__OPTIMIZE__) && !defined(TINE_RACES_ARE_WATCHED)
#define TINE_NOTE_HAS_MOCKS tine_has_mocks = 1
#define TINE_ANEW(...) (tine_forget_values(), __VA_ARGS__)
#else
#define TINE_NOTE_HAS_MOCKS (void)0
#define TINE_ANEW(...) __VA_ARGS__
#endif

/* A mode for a check that has a message: its failure waits for tine_add_message(). */
#define TINE_AWAITS_MESSAGE "W"

/* The message is evaluated only if the check fails. */
#define TINE_WITH_MESSAGE(site, operands, check, ...) \
    tine_conclude(site, check || tine_add_message(site, operands, __VA_ARGS__))

/* These pick a macro's other form if more follows its operands. Each is given a last, empty
 * argument, since ISO C has no empty variadic list. */
#define TINE_AFTER_ONE(macro, a, ...) macro##__VA_OPT__(_AND_MORE)
#define TINE_AFTER_TWO(macro, a, b, ...) macro##__VA_OPT__(_AND_MORE)

/* Calls `check(site, arguments..., last(x))`, where `arguments` is in parentheses, and `...` is `x`
 * and any message. */
#define TINE_CHECK(mode, name, text, check, arguments, last, ...) \
    TINE_AFTER_ONE(TINE_CHECK_CALL, __VA_ARGS__, )                \
    (mode, name, text, check, arguments, last, __VA_ARGS__)
#define TINE_CHECK_CALL(mode, name, text, check, arguments, last, x) \
    check(TINE_SITE(mode, name, text), TINE_UNWRAP(arguments), last(x))
#define TINE_CHECK_CALL_AND_MORE(mode, name, text, check, arguments, last, x, ...)                 \
    TINE_WITH_MESSAGE(TINE_SITE(mode, name, text), TINE_COUNT(~, TINE_UNWRAP(arguments), x),       \
                      TINE_CHECK_CALL(TINE_AWAITS_MESSAGE, name, text, check, arguments, last, x), \
                      __VA_ARGS__)

#define TINE_ASSERT_TRUE(text, ...)          \
    TINE_AFTER_ONE(TINE_TRUE, __VA_ARGS__, ) \
    (tine_assert_true, TINE_SITE(TINE_ASSERTS, "ASSERT", text), __VA_ARGS__)
#define TINE_EXPECT_TRUE(text, ...)          \
    TINE_AFTER_ONE(TINE_TRUE, __VA_ARGS__, ) \
    (tine_expect_true, TINE_SITE(TINE_EXPECTS, "EXPECT", text), __VA_ARGS__)
#define TINE_TRUE(function, site, condition) TINE_ANEW(function(site, !!(condition)))

/* In C++ a comma may belong to the condition, and only the compiler can tell. */
#ifdef __cplusplus
#define TINE_TRUE_AND_MORE(function, site, ...) TINE_ANEW(tine_check_true(site, __VA_ARGS__))
#else
#define TINE_TRUE_AND_MORE(function, site, condition, ...)                                        \
    TINE_WITH_MESSAGE(                                                                            \
        site, 1, (TINE_REFUSE_TEXT(condition), tine_count_assertion(), TINE_ANEW(!!(condition))), \
        __VA_ARGS__)

/* Some frameworks take the message first. Here it would be a condition that always holds. */
#define TINE_REFUSE_TEXT(condition)         \
    TINE_REQUIRE(!TINE_IS_ARRAY(condition), \
                 "a text or an array always holds; the condition comes first, then the message")
#endif

/* An optimiser folds a comparison into its caller. Without one, a single call is quicker, both to
 * compile and to run. */
#if defined(__OPTIMIZE__) || defined(__cplusplus) || defined(__clang_analyzer__)
#define TINE_ORDER(function, mode, name, text, relation, a, b) \
    TINE_ANEW(function(TINE_SITE(mode, name, text), relation, TINE_VALUE(a), TINE_VALUE(b)))
#else
#define TINE_ORDER(function, mode, name, text, relation, a, b)                                   \
    __extension__ tine_compare_scalars(TINE_SITE(mode, name, text),                              \
                                       (int)(relation | TINE_KIND(a) << 8 | TINE_KIND(b) << 16), \
                                       TINE_SCALAR(a), TINE_SCALAR(b))
#endif

#define TINE_ORDER_AND_MORE(function, mode, name, text, relation, a, b, ...)            \
    TINE_WITH_MESSAGE(                                                                  \
        TINE_SITE(mode, name, text), 2,                                                 \
        TINE_ORDER(tine_expect_order, TINE_AWAITS_MESSAGE, name, text, relation, a, b), \
        __VA_ARGS__)

#define TINE_ASSERT_ORDER(suffix, text, relation, ...) \
    TINE_AFTER_TWO(TINE_ORDER, __VA_ARGS__, )          \
    (tine_assert_order, TINE_ASSERTS, "ASSERT_" suffix, text, relation, __VA_ARGS__)
#define TINE_EXPECT_ORDER(suffix, text, relation, ...) \
    TINE_AFTER_TWO(TINE_ORDER, __VA_ARGS__, )          \
    (tine_expect_order, TINE_EXPECTS, "EXPECT_" suffix, text, relation, __VA_ARGS__)

#define TINE_ASSERT_PTR(suffix, text, relation, ...) \
    TINE_ASSERT_ORDER("PTR_" suffix, text, (relation) | TINE_BY_ADDRESS, __VA_ARGS__)
#define TINE_EXPECT_PTR(suffix, text, relation, ...) \
    TINE_EXPECT_ORDER("PTR_" suffix, text, (relation) | TINE_BY_ADDRESS, __VA_ARGS__)
#define TINE_ASSERT_STR(suffix, text, relation, ...) \
    TINE_ASSERT_ORDER("STR_" suffix, text, (relation) | TINE_BY_TEXT, __VA_ARGS__)
#define TINE_EXPECT_STR(suffix, text, relation, ...) \
    TINE_EXPECT_ORDER("STR_" suffix, text, (relation) | TINE_BY_TEXT, __VA_ARGS__)

#define TINE_ASSERT_APART(suffix, text, ...) \
    TINE_ASSERT_ORDER(suffix, text, TINE_APART(__VA_ARGS__, ~), __VA_ARGS__)
#define TINE_EXPECT_APART(suffix, text, ...) \
    TINE_EXPECT_ORDER(suffix, text, TINE_APART(__VA_ARGS__, ~), __VA_ARGS__)

/* The relation of ASSERT_NE. Two arrays never share an address, nor does a string literal with a
 * copy, so whoever compares those means their contents. */
#define TINE_APART(a, b, ...)                                                                     \
    (TINE_UNEQUAL | TINE_HAS_UNSIGNED_INT * (TINE_IS_UNSIGNED_INT(a) | TINE_IS_UNSIGNED_INT(b)) | \
     TINE_DISTINCT_OBJECTS *                                                                      \
         ((TINE_IS_ARRAY(a) & TINE_IS_ARRAY(b)) | TINE_IS_LITERAL(a) | TINE_IS_LITERAL(b)))
#define TINE_IS_LITERAL(...) (__extension__(#__VA_ARGS__[sizeof #__VA_ARGS__ - 2] == '"'))

#define TINE_NEAR(mode, name, text, actual, ...)                                         \
    do {                                                                                 \
        struct tine_tolerance tine_options = {TINE_UNSET, TINE_UNSET, TINE_UNSET, NULL}; \
        TINE_SET_OPTIONS(__VA_ARGS__);                                                   \
        TINE_ANEW(tine_near(TINE_SITE(mode, name, text), TINE_VALUE(actual),             \
                            TINE_VALUE(TINE_FIRST(__VA_ARGS__)), &tine_options));        \
    } while (0)

TINE_API TINE_NORETURN TINE_PRINTF(2) void tine_fail(tine_site site, const char *format, ...);
TINE_API TINE_NORETURN TINE_PRINTF(2) void tine_skip(tine_site site, const char *format, ...);
TINE_API TINE_PRINTF(2) void tine_note(tine_site site, const char *format, ...);
TINE_API TINE_PRINTF(2) void tine_note_latest(tine_site site, const char *format, ...);
TINE_API void tine_near(tine_site site, struct tine_value actual, struct tine_value expected,
                        const struct tine_tolerance *tolerance);

/* These report a failure and return; tine_compare says whether the relation holds. */
TINE_API __attribute__((cold)) void tine_report_false(tine_site site);
TINE_API int tine_compare(tine_site site, int relation, struct tine_value left,
                          struct tine_value right);

/* Reports a failure with the message, and returns 0. The call has `operands` before that. */
TINE_API TINE_PRINTF(3) __attribute__((cold)) int tine_add_message(tine_site site, int operands,
                                                                   const char *format, ...);

/* A whole assertion. The kinds of its two operands are the second byte and the third. */
TINE_API int tine_compare_scalars(tine_site site, int relation_and_kinds, ...);

TINE_API TINE_NORETURN __attribute__((cold)) void
tine_fail_order(tine_site site, int relation, struct tine_value left, struct tine_value right);

TINE_API TINE_NORETURN __attribute__((cold)) void tine_fail_int_order(tine_site site, int relation,
                                                                      int left, int right);

/* Whether the case has made an assertion, for --require-assertions. */
TINE_API short tine_asserted;

/* All threads store the same value. Unlike an atomic store, a plain one can leave a hot loop. */
TINE_INLINE void tine_count_assertion(void) {
#ifdef TINE_RACES_ARE_WATCHED
    __atomic_store_n(&tine_asserted, 1, __ATOMIC_RELAXED);
#else
    tine_asserted = 1;
#endif
}

#define TINE_ORDERED(relation, a, b) \
    ((((relation)&TINE_LESS) && (a) < (b)) || (((relation)&TINE_GREATER) && (a) > (b)))
#define TINE_RELATED(relation, a, b) \
    (TINE_ORDERED(relation, a, b) || (((relation)&TINE_EQUAL) && (a) == (b)))

TINE_INLINE int tine_is_address(struct tine_value value) {
    return value.kind == TINE_POINTER || value.kind == TINE_BYTE_POINTER;
}

/* A float or a double that is not NaN. */
TINE_INLINE int tine_is_real_number(struct tine_value value) {
    const uint64_t float_infinity = 0x7f800000;
    const uint64_t double_infinity = 0x7ff0000000000000;
    if (value.kind == TINE_FLOAT) {
        return (value.bits & INT32_MAX) <= float_infinity;
    }
    return value.kind == TINE_DOUBLE && (value.bits & INT64_MAX) <= double_infinity;
}

/* The common passes, decided in the caller. The rest go to tine_compare(), which has the rules. */
TINE_INLINE int tine_plainly_holds(int relation, struct tine_value left, struct tine_value right) {
    if (relation & TINE_BY_TEXT) {
        return 0;
    }
    /* Such as UINT_MAX and -1. */
    if (relation & TINE_HAS_UNSIGNED_INT && left.kind == TINE_SIGNED && right.kind == TINE_SIGNED &&
        (left.bits ^ right.bits) == ~TINE_CAST(uint64_t, UINT32_MAX)) {
        return 0;
    }
    if (left.kind == TINE_SIGNED && right.kind == TINE_SIGNED) {
        return TINE_RELATED(relation, TINE_CAST(int64_t, left.bits),
                            TINE_CAST(int64_t, right.bits));
    }
    if (left.kind == TINE_UNSIGNED && right.kind == TINE_UNSIGNED) {
        return TINE_RELATED(relation, left.bits, right.bits);
    }
    if (tine_is_address(left) && tine_is_address(right)) {
        return !(relation & TINE_DISTINCT_OBJECTS) && TINE_RELATED(relation, left.bits, right.bits);
    }
    if (left.kind <= TINE_UNSIGNED && right.kind <= TINE_UNSIGNED) {
        return (left.bits | right.bits) <= INT64_MAX &&
               TINE_RELATED(relation, left.bits, right.bits);
    }
    /* A processor that flushes subnormal numbers calls them all equal, so equality goes by bits. */
    if (relation & TINE_EQUAL && left.kind == right.kind && left.bits == right.bits) {
        return tine_is_real_number(left);
    }
#if !__FINITE_MATH_ONLY__
    if (left.kind == TINE_FLOAT && right.kind == TINE_FLOAT) {
        return TINE_ORDERED(relation, tine_as_float(left), tine_as_float(right));
    }
    if (left.kind == TINE_DOUBLE && right.kind == TINE_DOUBLE) {
        return TINE_ORDERED(relation, tine_as_double(left), tine_as_double(right));
    }
#endif
    return 0;
}

TINE_INLINE int tine_expect_order(tine_site site, int relation, struct tine_value left,
                                  struct tine_value right) {
    tine_count_assertion();
    return __builtin_expect(tine_plainly_holds(relation, left, right), 1) ||
           tine_compare(site, relation, left, right);
}

/* Whether the compiler can see that the value fits an int. */
TINE_INLINE int tine_is_known_int(struct tine_value value) {
    int fits = TINE_CAST(int64_t, value.bits) == TINE_CAST(int, value.bits);
    return value.kind == TINE_SIGNED && __builtin_constant_p(fits) && fits;
}

TINE_INLINE void tine_assert_order(tine_site site, int relation, struct tine_value left,
                                   struct tine_value right) {
    int holds = tine_plainly_holds(relation, left, right);
    tine_count_assertion();
    /* Were ints widened for the failing call, gcc would widen them on the passing path too. */
    if (!holds && tine_is_known_int(left) && tine_is_known_int(right)) {
        tine_fail_int_order(site, relation, TINE_CAST(int, left.bits), TINE_CAST(int, right.bits));
    }
    /* Where the plain test is the whole rule, one cold call keeps failure out of a hot loop. */
    if (!holds && left.kind == right.kind && left.kind <= TINE_UNSIGNED) {
        tine_fail_order(site, relation, left, right);
    }
    if (__builtin_expect(!holds, 0) && !tine_compare(site, relation, left, right)) {
        tine_stop(site);
    }
}

TINE_INLINE int tine_expect_true(tine_site site, int holds) {
    tine_count_assertion();
    if (!holds) {
        tine_report_false(site);
    }
    return holds;
}

TINE_INLINE void tine_assert_true(tine_site site, int holds) {
    if (!tine_expect_true(site, holds)) {
        tine_stop(site);
    }
}

TINE_INLINE int tine_conclude(tine_site site, int holds) {
    if (!holds && site[0] == TINE_ASSERTS[0]) {
        tine_stop(site);
    }
    return holds;
}

#ifdef __cplusplus
extern "C++" {
/* Takes what `if` would, a smart pointer too. */
struct tine_truth {
    bool holds;
    template <typename Condition>
    tine_truth(const Condition &condition) : holds(static_cast<bool>(condition)) {
    }
};

TINE_INLINE int tine_check_true(tine_site site, tine_truth truth) {
    return tine_conclude(site, tine_expect_true(site, truth.holds));
}

TINE_PRINTF(3)
TINE_UNUSED static int tine_check_true(tine_site site, tine_truth truth, const char *format, ...) {
    tine_count_assertion();
    if (truth.holds) {
        return 1;
    }
    char message[4096];
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    __builtin_vsnprintf(message, sizeof message, format, arguments);
    __builtin_va_end(arguments);
    return tine_conclude(site, tine_add_message(site, 1, "%s", message));
}
}
#endif

#endif
