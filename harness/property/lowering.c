/* Passes that move values towards the simplest. */
#include "harness/property/passes.h"

#include <sys/param.h>

enum {
    /* An attempt that passes is far cheaper than one that fails, so a search tries many values. */
    FINE_STEPS = 16,
    COARSE_STEPS = 2,
    WIDEST_GAP = 256
};

/* The amounts by which to lower a distance, from all of it down to 1. Returns 0 after the last.
 * They first leave only a little of it, and at last take only a little. */
static uint64_t next_amount(uint64_t distance, uint64_t amount, unsigned steps) {
    uint64_t left = distance - amount;
    uint64_t step = MIN(left, amount) / steps;
    return amount - MAX(step, 1);
}

#define FOR_AMOUNTS(amount, distance, steps)         \
    for (uint64_t amount = (distance); (amount) > 0; \
         (amount) = next_amount(distance, amount, steps))

void simplify_stretch(struct draft *draft, size_t at) {
    for (size_t size = at > 0 ? at & -at : draft->count; size > 1; size /= 2) {
        for (size_t i = at; i < MIN(at + size, draft->count); i++) {
            draft_lower(draft, i, draft->original[i].is_shape ? 0 : UINT64_MAX);
        }
        draft->offer(draft);
    }
}

void lower_one(struct draft *draft, size_t at) {
    const struct choice *choice = &draft->original[at];
    uint64_t distance = choice_distance(choice);
    bool has_both_signs = choice->low < 0 && choice->high > 0;
    FOR_AMOUNTS(amount, distance, FINE_STEPS) {
        draft_lower(draft, at, amount);
        int64_t lowered = draft->values[at];
        draft->values[at] = has_both_signs && lowered < 0 ? -lowered : lowered;
        draft->offer(draft);
        if (has_both_signs) {
            draft->values[at] = lowered < 0 ? lowered : -lowered;
            draft->offer(draft);
        }
    }
    if (has_both_signs && choice->value < 0 && choice->value > INT64_MIN) {
        draft->values[at] = -choice->value;
        draft->offer(draft);
    }
}

/* The values that fail may be few and far apart, as when a remainder or one bit matters. */
void lower_sparsely(struct draft *draft, size_t at) {
    uint64_t distance = draft->count > SHORT_EXAMPLE ? 0 : choice_distance(&draft->original[at]);
    for (uint64_t bit = (uint64_t)1 << 63; bit > 0; bit /= 2) {
        if (distance & bit) {
            draft_lower(draft, at, bit);
            draft->offer(draft);
        }
    }
    for (uint64_t amount = MIN(distance, WIDEST_GAP); amount > 0; amount--) {
        draft_lower(draft, at, amount);
        draft->offer(draft);
    }
}

static bool is_equal(const struct draft *draft, size_t left, size_t right) {
    return draft->original[left].value == draft->original[right].value &&
           !draft->original[right].is_shape;
}

static bool is_twin(const struct draft *draft, size_t left, size_t right) {
    return is_equal(draft, left, right) &&
           draft->original[left].high == draft->original[right].high;
}

/* Lowers a choice with all that are related to it, if it is the first of them. */
static void lower_group(struct draft *draft, size_t at,
                        bool (*is_related)(const struct draft *, size_t, size_t)) {
    size_t members = 0;
    for (size_t i = 0; i < draft->count; i++) {
        bool is_member = is_related(draft, at, i) && draft_can_simplify(draft, i);
        if (is_member && i < at) {
            return;
        }
        members += is_member;
    }
    uint64_t distance = members > 1 ? choice_distance(&draft->original[at]) : 0;
    FOR_AMOUNTS(amount, distance, FINE_STEPS) {
        for (size_t i = at; i < draft->count; i++) {
            draft_lower(draft, i, is_related(draft, at, i) ? amount : 0);
        }
        draft->offer(draft);
    }
}

void lower_groups(struct draft *draft, size_t at) {
    if (!draft->original[at].is_shape && draft_can_simplify(draft, at)) {
        lower_group(draft, at, is_equal);
        lower_group(draft, at, is_twin);
        lower_group(draft, at, draft_is_alike);
    }
}

/* A sum that leaves the range comes round from its other end, as one of fixed width does. */
static int64_t wrapped(const struct choice *choice, __int128 value) {
    __int128 size = (__int128)choice->high - choice->low + 1;
    return (int64_t)(choice->low + ((value - choice->low) % size + size) % size);
}

/* What matters is often the sum of two values, or their difference. */
static void lower_pair(struct draft *draft, size_t at, size_t other) {
    const struct choice *second = &draft->original[other];
    uint64_t distance = choice_distance(&draft->original[at]);
    FOR_AMOUNTS(amount, distance, COARSE_STEPS) {
        for (int sign = -1; sign <= 1; sign += 2) {
            draft_lower(draft, at, amount);
            __int128 change = (__int128)draft->values[at] - draft->original[at].value;
            draft->values[other] = wrapped(second, second->value + sign * change);
            draft->offer(draft);
        }
    }
}

void lower_pairs(struct draft *draft, size_t at) {
    size_t tried = 0;
    for (size_t other = at + 1; other < draft->count && tried < NEIGHBOURS; other++) {
        if (!draft->original[at].is_shape && !draft->original[other].is_shape &&
            (draft_can_simplify(draft, other) || tried < NEIGHBOURS / 2)) {
            lower_pair(draft, at, other);
            tried++;
        }
    }
}

/* The next choice makes up for a simpler one, as the units do for a ten. Its range may change.
 * Along a long list that would creep from item to item. */
void lower_and_borrow(struct draft *draft, size_t at) {
    if (at + 1 == draft->count || draft->original[at].is_shape ||
        (draft->count > SHORT_EXAMPLE && draft_is_alike(draft, at, at + 1))) {
        return;
    }
    int64_t next = draft->original[at + 1].value;
    const int64_t values[] = {next / 10, next / 10 + 1, next / 10 - 1, 1, -1, 5,
                              -5,        INT64_MAX,     INT64_MIN};
    uint64_t distance = choice_distance(&draft->original[at]);
    FOR_AMOUNTS(amount, distance, COARSE_STEPS) {
        for (size_t i = 0; i < COUNT_OF(values) && (amount == 1 || distance < NEIGHBOURS); i++) {
            draft_lower(draft, at, amount);
            draft->values[at + 1] = values[i];
            draft->offer(draft);
        }
    }
}
