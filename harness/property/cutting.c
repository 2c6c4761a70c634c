/* Passes that take choices away. */
#include "harness/property/passes.h"

#include <sys/param.h>

enum {
    LONGEST_BLIND_CUT = 8,
    MOST_COUNTERS = 2
};

/* Keeps the first 0, 1, 2, 4... choices. */
void cut_tail(struct draft *draft, size_t at) {
    if (powerof2(at)) {
        draft_cut(draft, at, draft->count);
        draft->offer(draft);
    }
}

static bool can_count(const struct draft *draft, size_t at, size_t items) {
    uint64_t distance = choice_distance(&draft->original[at]);
    return distance >= items && distance < draft->count;
}

/* An earlier choice may say how many items there are, as the length of some bytes does. */
static void cut_counted(struct draft *draft, size_t from, size_t to, size_t items) {
    size_t counters = 0;
    for (size_t at = from; at-- > 0 && counters < MOST_COUNTERS;) {
        if (can_count(draft, at, items) &&
            !draft_has_role_of(draft, from, MIN(to, from + SHORT_EXAMPLE), at)) {
            draft_lower(draft, at, items);
            draft_cut(draft, from, to);
            draft->offer(draft);
            counters++;
        }
    }
}

static void cut_items_at(struct draft *draft, size_t at, size_t items) {
    size_t end = draft_end_of_items(draft, at, items);
    if (end > 0 && !draft->original[at].is_shape) {
        cut_counted(draft, at, end, items);
    }
    if (end > 0) {
        draft_cut(draft, at, end);
        draft->offer(draft);
    }
}

/* Long stretches are tried at only a few places, and where a cut has just succeeded. */
static size_t longest_stretch(const struct draft *draft, size_t at) {
    size_t place = 0;
    for (size_t i = 0; i < at; i++) {
        place += draft_is_alike(draft, i, at);
    }
    size_t all = (size_t)1 << 30;
    return place == 0 || draft->has_just_gained ? all : place & -place;
}

/* From one choice to a later one with the same role is a run of items, or a node's way down to its
 * descendant. Without it, the rest means what it did. */
void cut_items(struct draft *draft, size_t at) {
    for (size_t items = longest_stretch(draft, at); items > 0; items /= 2) {
        cut_items_at(draft, at, items);
    }
}

void cut_blindly(struct draft *draft, size_t at) {
    size_t longest = draft->count > SHORT_EXAMPLE ? LONGEST_BLIND_CUT : SHORT_EXAMPLE;
    for (size_t end = MIN(at + longest, draft->count); end > at; end--) {
        draft_cut(draft, at, end);
        draft->offer(draft);
    }
}

/* Values may be the places of items, which move up when one before them goes. */
void cut_and_renumber(struct draft *draft, size_t at) {
    size_t end = draft->count > SHORT_EXAMPLE ? 0 : draft_end_of_items(draft, at, 1);
    for (size_t first = 0; end > 0 && first < draft->count; first++) {
        const struct choice *moved = &draft->original[first];
        if (moved->is_shape || moved->value <= 0 || moved->value > SHORT_EXAMPLE) {
            continue;
        }
        for (size_t i = 0; i < draft->count; i++) {
            draft_lower(draft, i,
                        draft_is_alike(draft, i, first) &&
                            draft->original[i].value >= moved->value);
        }
        draft_cut(draft, at, end);
        draft->offer(draft);
    }
}

/* A simpler choice may need fewer after it, as a leaf does in the place of a node. */
void lower_and_cut(struct draft *draft, size_t at) {
    uint64_t distance = choice_distance(&draft->original[at]);
    size_t limit = MIN(draft->count, at + SHORT_EXAMPLE);
    for (size_t end = limit; distance > 0 && end > at + 1; end--) {
        for (size_t kept = 0; kept <= 1 && at + 1 + kept < end; kept++) {
            draft_lower(draft, at, distance);
            draft_cut(draft, at + 1 + kept, end);
            draft->offer(draft);
        }
    }
    for (size_t from = at + 1; can_count(draft, at, 1) && from < limit; from++) {
        for (size_t end = from + 1; end <= MIN(from + 3, limit); end++) {
            draft_lower(draft, at, 1);
            draft_cut(draft, from, end);
            draft->offer(draft);
        }
    }
}

/* Another kind of thing may hold the same contents, after a shorter opening. */
void lower_and_unwrap(struct draft *draft, size_t at) {
    uint64_t distance = choice_distance(&draft->original[at]);
    size_t limit = distance <= NEIGHBOURS ? MIN(draft->count, at + NEIGHBOURS) : 0;
    for (size_t end = limit; end > at + 1; end--) {
        for (uint64_t amount = distance; amount > 0; amount--) {
            draft_lower(draft, at, amount);
            draft_cut(draft, at + 1, end);
            draft->offer(draft);
        }
    }
}

/* A node gives way to a descendant, and what followed that within the node goes too. */
void cut_twice(struct draft *draft, size_t at) {
    size_t limit = draft->count > SHORT_EXAMPLE ? 0 : draft->count;
    size_t tried = 0;
    for (size_t kept = draft_next_alike(draft, at); kept < limit && tried++ < NEIGHBOURS / 2;
         kept = draft_next_alike(draft, kept)) {
        for (size_t from = kept + 1; from < limit; from++) {
            for (size_t items = 1; items <= 3 && draft_end_of_items(draft, from, items) > 0;
                 items++) {
                draft_cut(draft, at, kept);
                draft_cut(draft, from, draft_end_of_items(draft, from, items));
                draft->offer(draft);
            }
        }
    }
}
