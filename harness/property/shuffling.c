/* Passes that put choices in another order, or change them at random. */
#include "harness/property/passes.h"

#include "runtime/support/map.h"
#include "runtime/support/random.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    RANDOM_EDITS = 2000
};

static bool is_first_of_long_list(const struct draft *draft, size_t at) {
    return draft->count > SHORT_EXAMPLE && !draft->original[at].is_shape &&
           !draft_has_role_of(draft, 0, at, at);
}

/* Where only the sum of a list matters, its last items take all of it, and the others can go. */
void gather_values(struct draft *draft, size_t at) {
    if (!is_first_of_long_list(draft, at)) {
        return;
    }
    __int128 sum = 0;
    for (size_t i = at; i < draft->count; i = draft_next_alike(draft, i)) {
        sum += (__int128)draft->original[i].value - choice_simplest(&draft->original[i]);
    }
    for (size_t i = draft->count; i-- > at;) {
        const struct choice *choice = &draft->original[i];
        if (draft_is_alike(draft, at, i)) {
            sum += choice_simplest(choice);
            draft->values[i] = (int64_t)MAX(choice->low, MIN(sum, choice->high));
            sum -= draft->values[i];
        }
    }
    draft->offer(draft);
}

static int compare_choices(const void *left, const void *right) {
    return choices_compare(left, right, 1);
}

/* Where the order of a list does not matter, swaps would take the square of its length. */
void sort_values(struct draft *draft, size_t at) {
    if (!is_first_of_long_list(draft, at)) {
        return;
    }
    struct choice *sorted = memory_new(draft->count, sizeof *sorted);
    size_t count = 0;
    for (size_t i = at; i < draft->count; i = draft_next_alike(draft, i)) {
        sorted[count++] = draft->original[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_choices);
    for (size_t i = at, next = 0; next < count; i = draft_next_alike(draft, i)) {
        draft->values[i] = sorted[next++].value;
    }
    free(sorted);
    draft->offer(draft);
}

void swap_values(struct draft *draft, size_t at) {
    const struct choice *choices = draft->original;
    size_t end = draft_can_simplify(draft, at) && !choices[at].is_shape ? draft->count : 0;
    size_t tried = 0;
    for (size_t other = end; other-- > at + 1 && tried < NEIGHBOURS;) {
        bool is_like = draft_is_alike(draft, at, other) || choices[at].high == choices[other].high;
        if (is_like && choices_compare(&choices[other], &choices[at], 1) < 0) {
            draft->values[at] = choices[other].value;
            draft->values[other] = choices[at].value;
            draft->offer(draft);
            tried++;
        }
    }
}

/* Puts the stretch from `middle` to `end` before the one from `at`, if that is simpler. */
static void swap_stretches(struct draft *draft, size_t at, size_t middle, size_t end) {
    const struct choice *choices = draft->original;
    size_t second_size = end - middle;
    int order = choices_compare(&choices[middle], &choices[at], second_size);
    if (order == 0) {
        order = choices_compare(&choices[at], &choices[at + second_size], middle - at);
    }
    if (order < 0) {
        for (size_t i = 0; i < end - at; i++) {
            draft->values[at + i] =
                choices[i < second_size ? middle + i : at + i - second_size].value;
        }
        draft->offer(draft);
    }
}

/* The end of the example, or a choice like the one at `at`, or like one before it. */
static bool can_end_item(const struct draft *draft, size_t at, size_t end) {
    return end == draft->count || draft_has_role_of(draft, 0, at + 1, end) ||
           !draft_has_role_of(draft, at, end, end);
}

void swap_items(struct draft *draft, size_t at) {
    size_t limit = draft->count > SHORT_EXAMPLE ? 0 : draft->count;
    for (size_t middle = at + 1; middle < limit; middle++) {
        bool is_like = draft->original[at].is_shape ? draft->original[middle].is_shape
                                                    : draft_is_alike(draft, at, middle);
        for (size_t end = middle + 1; is_like && end <= limit; end++) {
            if (can_end_item(draft, at, end)) {
                swap_stretches(draft, at, middle, end);
            }
        }
    }
}

static void edit_at_random(struct draft *draft, uint64_t *state) {
    size_t at = random_up_to(state, draft->count - 1);
    size_t other = random_up_to(state, draft->count - 1);
    switch (random_up_to(state, 3)) {
    case 0:
        draft->values[at] = draft->original[other].value;
        draft->values[other] = draft->original[at].value;
        break;
    case 1:
        draft->values[at] =
            draft->original[at].low < 0 ? -1 : choice_simplest(&draft->original[at]);
        break;
    default:
        draft->values[at] = (int64_t)random_up_to(state, 2);
    }
}

/* The last resort, where a smaller example needs several changes at once. */
void change_at_random(struct draft *draft, size_t at) {
    uint64_t state = hash_bytes(at, draft->values, draft->count * sizeof *draft->values);
    size_t tries =
        draft->count > SHORT_EXAMPLE ? 0 : MIN(RANDOM_EDITS / draft->count, 16 * draft->count);
    for (; tries > 0; tries--) {
        for (uint64_t edits = 1 + random_up_to(&state, 4); edits > 0; edits--) {
            edit_at_random(draft, &state);
        }
        size_t end = draft_end_of_items(draft, at, 1 + random_up_to(&state, 2));
        if (end > 0 && random_up_to(&state, 2) > 0) {
            draft_cut(draft, at, end);
        } else {
            draft_lower(draft, at, 1 + random_up_to(&state, choice_distance(&draft->original[at])));
        }
        draft->offer(draft);
    }
}
