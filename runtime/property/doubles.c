/* A double is two choices: its form, and an integer that is read in that form. */
#include "runtime/case/case.h"
#include "runtime/property/choices.h"

#include <float.h>
#include <math.h>
#include <tine/property.h>

/* From the simplest. */
enum form {
    WHOLE,
    TENTHS,
    HUNDREDTHS,
    THOUSANDTHS,
    FRACTION_OF_RANGE,
    ORDINAL,
    EXTRA
};

/* Up to here, every integer is a double. */
#define EXACT_INTEGERS ((int64_t)1 << DBL_MANT_DIG)

struct range {
    double low;
    double high;
};

/* Counts the doubles from 0 to this one. */
static int64_t ordinal_of(double value) {
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? -(bits & INT64_MAX) : bits;
}

static double from_ordinal(int64_t ordinal) {
    int64_t bits = ordinal < 0 ? -ordinal : ordinal;
    double size = 0;
    memcpy(&size, &bits, sizeof size);
    return ordinal < 0 ? -size : size;
}

static double within(double value, struct range range) {
    double raised = value < range.low ? range.low : value;
    return raised > range.high ? range.high : raised;
}

static double choose_decimal(struct chance *chance, struct range range, enum form form) {
    static const double scales[] = {1, 10, 100, 1000};
    const struct range exact = {(double)-EXACT_INTEGERS, (double)EXACT_INTEGERS};
    double scaled_low = within(range.low * scales[form], exact);
    double scaled_high = within(range.high * scales[form], exact);
    /* Rounded outwards, so that the bounds themselves come up. */
    int64_t low = (int64_t)scaled_low - ((double)(int64_t)scaled_low > scaled_low);
    int64_t high = (int64_t)scaled_high + ((double)(int64_t)scaled_high < scaled_high);
    int64_t digits = choose(CHOICE_VALUE, low, high, chance_integer(chance, low, high));
    return (double)digits / scales[form];
}

static double choose_fraction(struct chance *chance, struct range range) {
    const struct range finite = {-DBL_MAX, DBL_MAX};
    int64_t low = range.low < 0 ? -EXACT_INTEGERS : 0;
    int64_t high = range.high > 0 ? EXACT_INTEGERS : 0;
    int64_t steps = choose(CHOICE_VALUE, low, high, chance_between(chance, low, high));
    double start = within(within(0, range), finite);
    double end = within(steps < 0 ? range.low : range.high, finite);
    /* Stored, so that no processor fuses the product with the sum and rounds otherwise. */
    volatile double way = (end - start) * (fabs((double)steps) / (double)EXACT_INTEGERS);
    return start + way;
}

static double choose_ordinal(struct chance *chance, struct range range) {
    static const double edges[] = {DBL_MIN, FLT_MIN, DBL_EPSILON, 1,      0x1p31,
                                   0x1p53,  0x1p63,  FLT_MAX,     DBL_MAX};
    int64_t low = ordinal_of(range.low);
    int64_t high = ordinal_of(range.high);
    int64_t proposal = chance_integer(chance, low, high);
    if (chance_one_in(chance, 4)) {
        proposal = ordinal_of(edges[chance_between(chance, 0, COUNT_OF(edges) - 1)]);
        proposal += chance_between(chance, -1, 1);
        proposal *= chance_one_in(chance, 2) ? 1 : -1;
    }
    return from_ordinal(choose(CHOICE_VALUE, low, high, proposal));
}

static double choose_extra(struct chance *chance, struct range range, unsigned extras) {
    double values[4] = {range.low <= 0 && range.high >= 0 ? -0.0 : range.low};
    int64_t last = 0;
    if (extras & TINE_INFINITIES) {
        values[++last] = INFINITY;
        values[++last] = -INFINITY;
    }
    if (extras & TINE_NAN) {
        values[++last] = NAN;
    }
    return values[choose(CHOICE_VALUE, 0, last, chance_between(chance, 0, last))];
}

static double choose_double(struct chance *chance, struct range range, unsigned extras) {
    static const enum form forms[] = {WHOLE,
                                      WHOLE,
                                      TENTHS,
                                      HUNDREDTHS,
                                      THOUSANDTHS,
                                      ORDINAL,
                                      ORDINAL,
                                      ORDINAL,
                                      FRACTION_OF_RANGE,
                                      FRACTION_OF_RANGE,
                                      FRACTION_OF_RANGE,
                                      EXTRA};
    enum form proposal = forms[chance_between(chance, 0, COUNT_OF(forms) - 1)];
    enum form form = (enum form)choose(CHOICE_VALUE, WHOLE, EXTRA, proposal);
    if (form == EXTRA) {
        return choose_extra(chance, range, extras);
    }
    double value = 0;
    if (form == ORDINAL) {
        value = choose_ordinal(chance, range);
    } else if (form == FRACTION_OF_RANGE) {
        value = choose_fraction(chance, range);
    } else {
        value = choose_decimal(chance, range, form);
    }
    bool is_unwanted = fabs(value) < DBL_MIN && !(extras & TINE_SUBNORMALS);
    return within(is_unwanted ? 0 : value, range);
}

double tine_any_double_with(const char *label, double low, double high, unsigned extras) {
    struct chance *chance = draw_begin("tine_any_double", label);
    if (!(low <= high)) {
        case_misuse("tine_any_double: the range of '%s', from %g to %g, is empty", label, low,
                    high);
    }
    double value = choose_double(chance, (struct range){low, high}, extras);
    draw_end(DRAW_DOUBLE, label, &value, sizeof value);
    return value;
}

double tine_any_double(const char *label, double low, double high) {
    return tine_any_double_with(label, low, high, 0);
}
