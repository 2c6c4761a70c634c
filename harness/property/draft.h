/* A copy of an example's choices, which a pass edits and then offers as a candidate. */
#ifndef HARNESS_PROPERTY_DRAFT_H
#define HARNESS_PROPERTY_DRAFT_H

#include "harness/property/example.h"

struct draft {
    const struct choice *original;
    size_t count;
    int64_t *values;
    bool *is_cut;
    bool has_just_gained; /* by this pass, at this choice */

    /* Takes the draft as a candidate, and makes it a plain copy again. */
    void (*offer)(struct draft *draft);
};

void draft_cut(struct draft *draft, size_t from, size_t to);

bool draft_is_alike(const struct draft *draft, size_t left, size_t right);

/* The next choice with the same role, or the end. */
size_t draft_next_alike(const struct draft *draft, size_t at);

bool draft_has_role_of(const struct draft *draft, size_t from, size_t to, size_t at);

/* Where that many items end, if each starts with a choice like the one at `from`. The last is
 * taken to be as long as the one before it. Returns 0 if there are fewer. */
size_t draft_end_of_items(const struct draft *draft, size_t from, size_t items);

bool draft_can_simplify(const struct draft *draft, size_t at);

/* Moves a choice towards the simplest, and no further. */
void draft_lower(struct draft *draft, size_t at, uint64_t amount);

#endif
