/* What a property's driver and its generators say to each other.
 *
 * Generators make every value out of choices, each an integer in a range. The simplest choice is
 * the one nearest to 0. An example is its sequence of choices, and that is what gets shrunk. */
#ifndef RUNTIME_PROTOCOL_CHOICES_H
#define RUNTIME_PROTOCOL_CHOICES_H

#include "runtime/protocol/wire.h"

/* A question is one of these, and the numbers named here. */
enum example_source {
    EXAMPLE_RANDOM, /* the seed, and the example's number */
    /* How many choices it may have, and then its choices. Each is brought into its range, and those
     * after the last are the simplest. */
    EXAMPLE_GIVEN,
    /* The same from the user, who means these very choices. A 0 stands for the simplest. */
    EXAMPLE_NAMED
};

/* The number of an answer. */
enum example_fate {
    EXAMPLE_TRIED,
    EXAMPLE_DISCARDED,
    EXAMPLE_TOO_LARGE,
    /* Only one that is named. */
    EXAMPLE_OUT_OF_RANGE,
    EXAMPLE_HAS_CHOICES_LEFT
};

/* The bytes of an answer are a run of entries. For each call of a generator there are its choices,
 * and then the draw that it made of them. Each entry starts with its kind. */
enum choice_kind {
    /* Then low, high and the choice. */
    CHOICE_VALUE,
    CHOICE_SHAPE, /* how many choices follow it */
    CHOICE_KIND_COUNT
};

enum draw_kind {
    /* Then the label as a string, and as bytes what is named here. */
    DRAW_INT = CHOICE_KIND_COUNT, /* nothing, as it is the choice */
    DRAW_BOOL,                    /* likewise */
    DRAW_PICK,                    /* the values that the choice is among, as they were typed */
    DRAW_UINT,                    /* the value */
    DRAW_DOUBLE,
    DRAW_BYTES,
    DRAW_TEXT,
    DRAW_TURN, /* struct turn; the choice says whether it is taken */
    DRAW_KIND_END
};

struct turn {
    uint32_t depth;  /* how many lists are around its own */
    uint32_t number; /* from 0 */
};

static inline int64_t choice_within(int64_t value, int64_t low, int64_t high) {
    int64_t raised = value < low ? low : value;
    return raised > high ? high : raised;
}

/* Choices travel with the sign in the lowest bit, so that small ones take one byte. */
static inline void choice_put(struct buffer *out, int64_t value) {
    wire_put_number(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

static inline int64_t choice_get(struct wire *in) {
    uint64_t number = wire_number(in);
    return (int64_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

/* Users name an example by its code: its choices in decimal, such as "1,10,-3". This appends the
 * question for one, and returns false if the text is no code. */
bool choices_ask_for(struct buffer *question, enum example_source source, const char *code);
bool choices_are_code(const char *text);

#endif
