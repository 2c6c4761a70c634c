/* An example as its attempt has recorded it (runtime/protocol/choices.h). */
#ifndef HARNESS_PROPERTY_EXAMPLE_H
#define HARNESS_PROPERTY_EXAMPLE_H

#include "runtime/protocol/choices.h"
#include "runtime/support/arena.h"

struct choice {
    int64_t value;
    int64_t low;
    int64_t high;
    /* The same for choices that play the same part, such as the items of one list. */
    uint32_t role;
    bool is_shape;
};

struct draw {
    enum draw_kind kind;
    const char *label;
    struct choice last_choice;
    struct tine_text result;
};

/* Zeroed, it is empty. */
struct example {
    struct arena arena;
    LIST(struct choice) choices;
    LIST(struct draw) draws;
};

/* Reads as much of the record as is whole. */
struct example example_read(struct tine_text record);
void example_dispose(struct example *example);

static inline int64_t choice_simplest(const struct choice *choice) {
    return choice_within(0, choice->low, choice->high);
}

/* How far it is from the simplest. */
uint64_t choice_distance(const struct choice *choice);

/* Negative if the left is simpler: by the first choice that differs. */
int choices_compare(const struct choice *left, const struct choice *right, size_t count);

/* Whether it has fewer choices, or as many and simpler ones. */
bool example_is_smaller(const struct example *example, const struct example *other);

/* Appends its code. */
void example_add_code(struct buffer *out, const struct example *example);

#endif
