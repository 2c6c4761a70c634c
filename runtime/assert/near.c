#include "runtime/assert/near.h"

#include "runtime/assert/site.h"

#include <float.h>
#include <math.h>
#include <sys/param.h>

#define DEFAULT_REL 1e-6
#define DEFAULT_ABS 1e-12
#define NEWTON_STEPS 7

static bool is_set(double tolerance) {
    return tolerance != TINE_UNSET;
}

static bool is_valid(double tolerance) {
    return !is_set(tolerance) || tolerance >= 0;
}

void near_check_tolerance(tine_site site, const struct tine_tolerance *tolerance) {
    if (!is_valid(tolerance->abs) || !is_valid(tolerance->rel) || !is_valid(tolerance->ulp)) {
        site_misuse(site, "a tolerance cannot be negative or NaN");
    }
}

static long double unit_in_last_place(long double number, enum tine_value_kind kind) {
    int digits = DBL_MANT_DIG;
    int lowest = DBL_MIN_EXP;
    if (kind == TINE_FLOAT) {
        digits = FLT_MANT_DIG;
        lowest = FLT_MIN_EXP;
    } else if (kind == TINE_LONG_DOUBLE) {
        digits = LDBL_MANT_DIG;
        lowest = LDBL_MIN_EXP;
    }
    int exponent = lowest;
    if (number != 0) {
        frexpl(number, &exponent);
    }
    return ldexpl(1, MAX(exponent, lowest) - digits);
}

struct tine_tolerance near_with_defaults(const struct tine_tolerance *given) {
    bool has_none = !is_set(given->abs) && !is_set(given->rel) && !is_set(given->ulp);
    if (has_none) {
        return (struct tine_tolerance){.abs = DEFAULT_ABS, .rel = DEFAULT_REL};
    }
    double default_abs = is_set(given->rel) ? DEFAULT_ABS : 0;
    return (struct tine_tolerance){
        .abs = is_set(given->abs) ? given->abs : default_abs,
        .rel = is_set(given->rel) ? given->rel : 0,
        .ulp = is_set(given->ulp) ? given->ulp : 0,
    };
}

enum tine_value_kind near_precision(enum tine_value_kind actual, enum tine_value_kind expected) {
    bool has_float = expected == TINE_FLOAT || expected == TINE_HALF || actual == TINE_HALF;
    return has_float ? TINE_FLOAT : actual;
}

long double near_allowance(const struct tine_tolerance *tolerance, long double expected,
                           enum tine_value_kind precision) {
    long double relative = tolerance->rel * fabsl(expected);
    long double allowance = relative > tolerance->abs ? relative : tolerance->abs;
    if (tolerance->ulp > 0) {
        long double units = tolerance->ulp * unit_in_last_place(expected, precision);
        allowance = MAX(allowance, units);
    }
    return allowance;
}

/* Newton's square root, since the runtime links no libm. */
static long double length_of(long double real, long double imaginary) {
    if (imaginary == 0 || !isfinite(real) || !isfinite(imaginary)) {
        return fabsl(real) + fabsl(imaginary);
    }
    long double longer = MAX(fabsl(real), fabsl(imaginary));
    long double square =
        (real / longer) * (real / longer) + (imaginary / longer) * (imaginary / longer);
    long double root = 1;
    for (int i = 0; i < NEWTON_STEPS; i++) {
        root = (root + square / root) / 2;
    }
    return longer * root;
}

long double near_size(const struct operand *operand) {
    return length_of(operand->number, operand->imaginary);
}

long double near_distance(const struct operand *actual, const struct operand *expected) {
    /* A long double cannot tell neighbouring 128-bit integers apart. */
    if (operand_is_integer(actual) && operand_is_integer(expected) &&
        actual->is_negative == expected->is_negative) {
        return (long double)(MAX(actual->magnitude, expected->magnitude) -
                             MIN(actual->magnitude, expected->magnitude));
    }
    return length_of(actual->number - expected->number, actual->imaginary - expected->imaginary);
}

bool near_holds(const struct operand *actual, const struct operand *expected,
                long double allowance) {
    if (!isfinite(actual->number) || !isfinite(expected->number) || !isfinite(actual->imaginary) ||
        !isfinite(expected->imaginary)) {
        return actual->number == expected->number && actual->imaginary == expected->imaginary;
    }
    return near_distance(actual, expected) <= allowance;
}

void near_add_message(struct draft *draft, const char *message) {
    if (message) {
        draft_add(draft, "%s: ", message);
    }
}

static __attribute__((noinline)) void explain(tine_site site, struct operand *actual,
                                              struct operand *expected, long double allowance,
                                              const char *message) {
    operands_tell_apart(actual, expected);
    struct draft draft;
    draft_begin(&draft);
    near_add_message(&draft, message);
    operand_print(&draft, actual);
    draft_add(&draft, " is not within %.3Lg of ", allowance);
    operand_print(&draft, expected);
    draft_add(&draft, " (off by %.3Lg)", near_distance(actual, expected));
    operand_explain(&draft, site, 0, actual);
    operand_explain(&draft, site, 1, expected);
    tine_check(site, false, "%s", draft.text);
}

static bool is_plain(struct tine_value value) {
    return value.kind == TINE_FLOAT || value.kind == TINE_DOUBLE;
}

static long double plain_number(struct tine_value value) {
    if (value.kind == TINE_FLOAT) {
        return tine_as_float(value);
    }
    return tine_as_double(value);
}

/* The common pass, without unpacking the operands. No infinity or NaN is strictly within. */
static bool is_plainly_near(struct tine_value actual, struct tine_value expected,
                            const struct tine_tolerance *whole) {
    if (!is_plain(actual) || !is_plain(expected)) {
        return false;
    }
    long double wanted = plain_number(expected);
    return fabsl(plain_number(actual) - wanted) <
           near_allowance(whole, wanted, near_precision(actual.kind, expected.kind));
}

void tine_near(tine_site site, struct tine_value actual, struct tine_value expected,
               const struct tine_tolerance *tolerance) {
    tine_count_assertion();
    near_check_tolerance(site, tolerance);
    struct tine_tolerance whole = near_with_defaults(tolerance);
    if (is_plainly_near(actual, expected, &whole)) {
        return;
    }
    struct operand got = operand_from(actual);
    struct operand wanted = operand_from(expected);
    if (operand_is_address(&got) || operand_is_address(&wanted)) {
        site_misuse(site, "it takes numbers; ASSERT_ARRAY_NEAR compares arrays");
    }
    long double allowance =
        near_allowance(&whole, near_size(&wanted), near_precision(got.kind, wanted.kind));
    if (!near_holds(&got, &wanted, allowance)) {
        explain(site, &got, &wanted, allowance, tolerance->message);
    }
}
