#include "runtime/assert/sieve.h"

#include "runtime/assert/near.h"

#include <float.h>
#include <string.h>
#include <sys/param.h>

#define MARGIN (1 - 8 * (double)FLT_EPSILON)

/* Each of two items, and their difference, may be flushed to zero. */
#define MOST_FLUSHES 3

/* The compiler's vectors, at any alignment. A comparison sets every bit of a lane where it holds.
 */
#define VECTOR __attribute__((vector_size(16), aligned(1), may_alias))
typedef float floats VECTOR;
typedef double doubles VECTOR;
typedef int32_t bits __attribute__((vector_size(16))); /* only in registers */
typedef double step
    __attribute__((vector_size(SIEVE_STEP * sizeof(double)), aligned(1), may_alias));

struct sieve sieve_for(struct tine_array actual, struct tine_array expected,
                       const struct tine_tolerance *tolerance) {
    enum tine_value_kind precision = near_precision(actual.kind, expected.kind);
    /* A unit in the last place is more than this part of its number. */
    double unit = (precision == TINE_FLOAT ? FLT_EPSILON : DBL_EPSILON) / 2;
    bool has_floats = actual.kind == TINE_FLOAT || expected.kind == TINE_FLOAT;
    return (struct sieve){.actual = actual,
                          .expected = expected,
                          .abs = tolerance->abs * MARGIN,
                          .rel = MAX(tolerance->rel, tolerance->ulp * unit) * MARGIN,
                          .flushed = MOST_FLUSHES * (has_floats ? FLT_MIN : DBL_MIN)};
}

static const void *item_at(const struct tine_array *array, size_t index) {
    return (const char *)array->items + index * array->item_size;
}

static bool is_zero(bits lanes) {
    return (lanes[0] | lanes[1] | lanes[2] | lanes[3]) == 0;
}

/* By their bits, since a processor that flushes tiny numbers to zero calls them all equal. */
static bool floats_are_same(const floats *left, const floats *right, size_t count) {
    bits wrong = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        wrong |= ((bits)left[i] ^ (bits)right[i]) | (bits)(left[i] != right[i]);
    }
    return is_zero(wrong);
}

static bool doubles_are_same(const doubles *left, const doubles *right, size_t count) {
    bits wrong = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        wrong |= ((bits)left[i] ^ (bits)right[i]) | (bits)(left[i] != right[i]);
    }
    return is_zero(wrong);
}

static bool is_same(const struct sieve *sieve, size_t first, size_t count) {
    const struct tine_array *actual = &sieve->actual;
    if (actual->kind != sieve->expected.kind || actual->item_size != sieve->expected.item_size) {
        return false;
    }
    const void *left = item_at(actual, first);
    const void *right = item_at(&sieve->expected, first);
    size_t size = count * actual->item_size;
    switch (actual->kind) {
    case TINE_FLOAT:
        return floats_are_same(left, right, size / sizeof(floats));
    case TINE_DOUBLE:
        return doubles_are_same(left, right, size / sizeof(doubles));
    case TINE_LONG_DOUBLE:
    case TINE_HALF:
    case TINE_COMPLEX_FLOAT:
    case TINE_COMPLEX_DOUBLE:
    case TINE_COMPLEX_LONG_DOUBLE:
        return false;
    default:
        return memcmp(left, right, size) == 0;
    }
}

#define WIDEN(type, out, items, count)                                       \
    for (size_t i = 0; i < (count); i += SIEVE_STEP) {                       \
        type narrow __attribute__((vector_size(SIEVE_STEP * sizeof(type)))); \
        memcpy(&narrow, (const type *)(items) + i, sizeof narrow);           \
        *(step *)((out) + i) = __builtin_convertvector(narrow, step);        \
    }

/* The block as doubles, or NULL if those cannot hold every item of its type. */
static const doubles *as_doubles(double *out, const struct tine_array *array, size_t first,
                                 size_t count) {
    const void *items = item_at(array, first);
    bool is_signed = array->kind == TINE_SIGNED;
    if (array->kind == TINE_DOUBLE) {
        return items;
    }
    if (array->kind == TINE_FLOAT) {
        WIDEN(float, out, items, count)
    } else if (array->item_size == sizeof(int32_t) && is_signed) {
        WIDEN(int32_t, out, items, count)
    } else if (array->item_size == sizeof(int16_t) && is_signed) {
        WIDEN(int16_t, out, items, count)
    } else if (array->item_size == sizeof(uint8_t) && !is_signed) {
        WIDEN(uint8_t, out, items, count)
    } else {
        return NULL;
    }
    return (const doubles *)out;
}

/* Strictly within, here and below, which no infinity or NaN is. */
static bool floats_are_near(const struct sieve *sieve, const floats *actual, const floats *expected,
                            size_t count) {
    float abs = (float)MIN(sieve->abs, FLT_MAX);
    float rel = (float)MIN(sieve->rel, FLT_MAX);
    float flushed = (float)sieve->flushed;
    bits within = ~(bits){0};
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        floats distance = (floats)((bits)(actual[i] - expected[i]) & INT32_MAX) + flushed;
        floats size = (floats)((bits)expected[i] & INT32_MAX);
        within &= (bits)(distance < abs) | (bits)(distance < rel * size);
    }
    return is_zero(~within);
}

static bool doubles_are_near(const struct sieve *sieve, const doubles *actual,
                             const doubles *expected, size_t count) {
    bits magnitude = ~(bits)(doubles){-0.0, -0.0};
    bits within = ~(bits){0};
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        doubles distance = (doubles)((bits)(actual[i] - expected[i]) & magnitude) + sieve->flushed;
        doubles size = (doubles)((bits)expected[i] & magnitude);
        within &= (bits)(distance < sieve->abs) | (bits)(distance < sieve->rel * size);
    }
    return is_zero(~within);
}

static bool is_near(const struct sieve *sieve, size_t first, size_t count) {
    if (sieve->actual.kind == TINE_FLOAT && sieve->expected.kind == TINE_FLOAT) {
        return floats_are_near(sieve, item_at(&sieve->actual, first),
                               item_at(&sieve->expected, first),
                               count * sizeof(float) / sizeof(floats));
    }
    double room[2][SIEVE_BLOCK];
    const doubles *actual = as_doubles(room[0], &sieve->actual, first, count);
    const doubles *expected = as_doubles(room[1], &sieve->expected, first, count);
    return actual && expected &&
           doubles_are_near(sieve, actual, expected, count * sizeof(double) / sizeof(doubles));
}

bool sieve_clears(const struct sieve *sieve, size_t first, size_t count) {
    bool has_tolerance = sieve->abs > 0 || sieve->rel > 0;
    return (has_tolerance && is_near(sieve, first, count)) || is_same(sieve, first, count);
}

bool sieve_clears_whole(const struct sieve *sieve, size_t count) {
    return count == 0 || (sieve->actual.kind <= TINE_UNSIGNED && is_same(sieve, 0, count));
}
