/* The ways to make an example smaller. They know nothing of generators: they go by the choices,
 * and by which of those have the same role. */
#ifndef HARNESS_PROPERTY_PASSES_H
#define HARNESS_PROPERTY_PASSES_H

#include "harness/property/draft.h"

enum {
    NEIGHBOURS = 8, /* how far a pass looks for a second choice to change */
    /* The passes that try all combinations leave longer examples alone. */
    SHORT_EXAMPLE = 48
};

/* Offers what it can do at one choice, with the greatest gain first. */
typedef void pass(struct draft *draft, size_t at);

/* cutting.c */
pass cut_tail;
pass cut_items;
pass cut_blindly;
pass cut_and_renumber;
pass lower_and_cut;
pass lower_and_unwrap;
pass cut_twice;

/* lowering.c */
pass simplify_stretch;
pass lower_one;
pass lower_sparsely;
pass lower_groups;
pass lower_pairs;
pass lower_and_borrow;

/* shuffling.c */
pass gather_values;
pass sort_values;
pass swap_values;
pass swap_items;
pass change_at_random;

#endif
