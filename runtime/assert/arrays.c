#include "runtime/assert/arrays.h"

#include "runtime/assert/near.h"
#include "runtime/assert/sieve.h"
#include "runtime/assert/site.h"

#include <math.h>
#include <sys/param.h>

enum {
    NEIGHBOURS = 2,
    INDEX_WIDTH = 14,
    COLUMN_WIDTH = 26
};

struct pair {
    struct operand actual;
    struct operand expected;
    long double allowance;
    bool differs;
};

static struct pair pair_at(const struct comparison *comparison, size_t index) {
    struct pair pair = {.actual = operand_at(&comparison->actual, index),
                        .expected = operand_at(&comparison->expected, index)};
    enum tine_value_kind precision = near_precision(pair.actual.kind, pair.expected.kind);
    pair.allowance = near_allowance(&comparison->tolerance, near_size(&pair.expected), precision);
    pair.differs = pair.allowance > 0 ? !near_holds(&pair.actual, &pair.expected, pair.allowance)
                                      : operand_order(&pair.actual, &pair.expected) != TINE_EQUAL;
    return pair;
}

static void judge_item(struct comparison *comparison, size_t index) {
    struct pair pair = pair_at(comparison, index);
    if (!pair.differs) {
        return;
    }
    long double distance =
        operand_is_address(&pair.actual) ? 0 : near_distance(&pair.actual, &pair.expected);
    if (comparison->differing++ == 0) {
        comparison->first = index;
    } else if (isnan(comparison->worst_distance) || distance <= comparison->worst_distance) {
        return;
    }
    comparison->worst = index;
    comparison->worst_distance = distance;
}

static bool is_readable(const struct comparison *comparison, const struct tine_array *array,
                        int argument) {
    tine_site site = comparison->site;
    if (comparison->count > PTRDIFF_MAX / array->item_size) {
        site_misuse(site, "the count, %td, is negative or too large", (ptrdiff_t)comparison->count);
    }
    if (!array->items && comparison->count > 0) {
        struct span name = site_argument(site, argument);
        return tine_check(site, false, "%.*s is NULL", (int)name.size, name.start);
    }
    if (comparison->count > array->room / array->item_size) {
        struct span name = site_argument(site, argument);
        site_misuse(site, "the count is %zu, but %.*s has room for only %zu", comparison->count,
                    (int)name.size, name.start, array->room / array->item_size);
    }
    return true;
}

bool arrays_compare(struct comparison *comparison) {
    tine_count_assertion();
    if (!is_readable(comparison, &comparison->actual, 0) ||
        !is_readable(comparison, &comparison->expected, 1)) {
        return false;
    }
    struct sieve sieve =
        sieve_for(comparison->actual, comparison->expected, &comparison->tolerance);
    if (sieve_clears_whole(&sieve, comparison->count)) {
        return true;
    }
    for (size_t first = 0; first < comparison->count; first += SIEVE_BLOCK) {
        size_t count = MIN(comparison->count - first, SIEVE_BLOCK);
        size_t sieved = count - count % SIEVE_STEP;
        size_t cleared = sieve_clears(&sieve, first, sieved) ? sieved : 0;
        for (size_t i = cleared; i < count; i++) {
            judge_item(comparison, first + i);
        }
    }
    return true;
}

void arrays_summarise(struct draft *draft, const struct comparison *comparison, const char *noun) {
    draft_add(draft, "%zu of %zu %s differ%s; the first is at [%zu]", comparison->differing,
              comparison->count, noun, comparison->differing == 1 ? "s" : "", comparison->first);
    if (comparison->actual.kind != TINE_STRING) {
        draft_add(draft, ", and the worst at [%zu] is off by %.3Lg", comparison->worst,
                  comparison->worst_distance);
    }
}

/* Fills the cell that began at `start` to its width, with at least two spaces. */
static void end_cell(struct draft *draft, size_t start, int width) {
    draft_add(draft, "%*s", MAX(width - (int)(draft->size - start), 2), "");
}

static void add_row(struct draft *draft, const struct comparison *comparison, size_t index) {
    struct pair pair = pair_at(comparison, index);
    operands_tell_apart(&pair.actual, &pair.expected);
    operands_follow_source(comparison->site, &pair.actual, &pair.expected);
    draft_add(draft, "\n");
    size_t start = draft->size;
    draft_add(draft, "%c [%zu]", pair.differs ? '>' : ' ', index);
    end_cell(draft, start, INDEX_WIDTH);
    start = draft->size;
    operand_print(draft, &pair.actual);
    end_cell(draft, start, COLUMN_WIDTH);
    operand_print(draft, &pair.expected);
    if (pair.differs && pair.allowance > 0) {
        draft_add(draft, " +/- %.3Lg", pair.allowance);
    }
}

/* Adds the rows round `index` that lie at or after `from`, and returns the one after them. */
static size_t add_rows(struct draft *draft, const struct comparison *comparison, size_t index,
                       size_t from) {
    size_t row = MAX(index - MIN(index, NEIGHBOURS), from);
    if (row > from && from > 0) {
        draft_add(draft, "\n  ...");
    }
    for (; row <= index + NEIGHBOURS && row < comparison->count; row++) {
        add_row(draft, comparison, row);
    }
    return row;
}

static __attribute__((noinline)) int explain(const struct comparison *comparison,
                                             const char *message) {
    struct draft draft;
    draft_begin(&draft);
    near_add_message(&draft, message);
    arrays_summarise(&draft, comparison, "items");
    struct span actual = site_argument(comparison->site, 0);
    struct span expected = site_argument(comparison->site, 1);
    draft_add(&draft, "\n%*s%-*.*s  %.*s", INDEX_WIDTH, "", COLUMN_WIDTH - 2, (int)actual.size,
              actual.start, (int)expected.size, expected.start);
    size_t next = add_rows(&draft, comparison, comparison->first, 0);
    add_rows(&draft, comparison, comparison->worst, next);
    return tine_check(comparison->site, false, "%s", draft.text);
}

int tine_arrays(tine_site site, struct tine_array actual, struct tine_array expected, size_t count,
                const struct tine_tolerance *tolerance) {
    struct comparison comparison = {
        .site = site, .actual = actual, .expected = expected, .count = count};
    int of_strings = (actual.kind == TINE_STRING) + (expected.kind == TINE_STRING);
    if (of_strings == 1 || (of_strings > 0 && tolerance)) {
        site_misuse(site, "strings can only be equal, and only to strings");
    }
    if (tolerance) {
        near_check_tolerance(site, tolerance);
        comparison.tolerance = near_with_defaults(tolerance);
    }
    return arrays_compare(&comparison) &&
           (comparison.differing == 0 ||
            explain(&comparison, tolerance ? tolerance->message : NULL));
}
