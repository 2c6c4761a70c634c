/* Random proposals for choices, which favour what finds faults: edges, small values, and repeats
 * of earlier ones. All is integer arithmetic, so it is the same on every machine. */
#ifndef RUNTIME_PROPERTY_CHANCE_H
#define RUNTIME_PROPERTY_CHANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    REMEMBERED_VALUES = 16,
    MOST_LETTERS = 8
};

/* Of one example. */
struct chance {
    uint64_t state;
    uint64_t longest; /* the first examples are short */
    size_t choices;   /* how many it has so far */
    size_t budget;    /* after so many, lists within lists are empty */
    unsigned favourite;
    size_t value_count;
    int64_t values[REMEMBERED_VALUES];
};

void chance_open(struct chance *chance, uint64_t seed, uint64_t number);

bool chance_one_in(struct chance *chance, unsigned count);

/* Each is as likely as any other. */
int64_t chance_between(struct chance *chance, int64_t low, int64_t high);

int64_t chance_integer(struct chance *chance, int64_t low, int64_t high);
size_t chance_length(struct chance *chance, size_t longest);

/* The characters that one string of bytes or of text is made of. */
struct alphabet {
    unsigned kind;
    int32_t highest;
    size_t letter_count;
    int32_t letters[MOST_LETTERS];
};

struct alphabet chance_alphabet(struct chance *chance, int32_t highest);
int32_t chance_letter(struct chance *chance, const struct alphabet *alphabet);

#endif
