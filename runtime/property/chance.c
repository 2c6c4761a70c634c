#include "runtime/property/chance.h"

#include "runtime/support/map.h"
#include "runtime/support/random.h"

#include <sys/param.h>

enum {
    SMALL = 16,
    NEARBY = 4,
    SHORT_LENGTH = 8,
    MIDDLING_LENGTH = 64,
    /* A limit above this is taken to mean "any length". */
    GREATEST_LENGTH = 1 << 20,
    LONG_LENGTH = 4096,
    /* So many of the first examples are kept short. */
    EARLY_EXAMPLES = 16
};

enum integer_kind {
    UNIFORM,
    ANY_WIDTH,
    NEAR_ZERO,
    NEAR_BOUND,
    NEAR_POWER,
    NEAR_EARLIER,
    INTEGER_KIND_COUNT
};

enum alphabet_kind {
    ALL_LETTERS,
    PRINTABLE,
    AWKWARD,
    LETTER_KIND_COUNT,
    MIXED = LETTER_KIND_COUNT,
    FEW_LETTERS,
    ALPHABET_KIND_COUNT = FEW_LETTERS + 2 /* which makes that twice as likely */
};

static uint64_t up_to(struct chance *chance, uint64_t most) {
    return random_up_to(&chance->state, most);
}

void chance_open(struct chance *chance, uint64_t seed, uint64_t number) {
    chance->state = hash_bytes(seed, &number, sizeof number);
    chance->longest = number < EARLY_EXAMPLES ? number * number : UINT64_MAX;
    chance->choices = 0;
    chance->budget = (size_t)16 << up_to(chance, 7);
    chance->favourite = (unsigned)up_to(chance, 2 * INTEGER_KIND_COUNT - 1);
    chance->value_count = 0;
}

bool chance_one_in(struct chance *chance, unsigned count) {
    return up_to(chance, count - 1) == 0;
}

int64_t chance_between(struct chance *chance, int64_t low, int64_t high) {
    return (int64_t)((uint64_t)low + up_to(chance, (uint64_t)high - (uint64_t)low));
}

static unsigned width_of(uint64_t number) {
    return 64 - (unsigned)__builtin_clzll(number | 1);
}

/* Each number of digits is as likely as any other. */
static uint64_t of_any_width(struct chance *chance, uint64_t most) {
    uint64_t shift = up_to(chance, width_of(most) - 1);
    return up_to(chance, most >> shift);
}

static uint64_t either_sign(struct chance *chance, uint64_t size) {
    return chance_one_in(chance, 2) ? size : -size;
}

/* Mostly 0. */
static uint64_t slight_offset(struct chance *chance) {
    if (chance_one_in(chance, 2)) {
        return 0;
    }
    return either_sign(chance, chance_one_in(chance, 2) ? 1 : up_to(chance, NEARBY));
}

/* It may lie outside the range. Sums wrap. */
static uint64_t integer_of_kind(struct chance *chance, unsigned kind, int64_t low, int64_t high) {
    uint64_t simplest = (uint64_t)MIN(MAX(0, low), high);
    uint64_t span = (uint64_t)high - (uint64_t)low;
    if (kind == NEAR_EARLIER && chance->value_count > 0) {
        size_t index = up_to(chance, MIN(chance->value_count, REMEMBERED_VALUES) - 1);
        return (uint64_t)chance->values[index] + slight_offset(chance);
    }
    if (kind == NEAR_BOUND) {
        uint64_t bound = (uint64_t)(chance_one_in(chance, 2) ? low : high);
        return bound + slight_offset(chance);
    }
    if (kind == NEAR_POWER) {
        uint64_t power = either_sign(chance, (uint64_t)1 << up_to(chance, width_of(span) - 1));
        return power + slight_offset(chance);
    }
    uint64_t distance = of_any_width(chance, kind == NEAR_ZERO ? MIN(span, SMALL) : span);
    return low < 0 && high > 0 ? either_sign(chance, distance)
                               : simplest + (high > 0 ? distance : -distance);
}

/* Half of the examples have a favourite kind, since some faults need many values to be alike. */
static unsigned pick_kind(struct chance *chance, uint64_t span) {
    if (chance->favourite < INTEGER_KIND_COUNT && !chance_one_in(chance, 4)) {
        return chance->favourite;
    }
    if (span < SMALL || chance_one_in(chance, 4)) {
        return UNIFORM;
    }
    return (unsigned)up_to(chance, INTEGER_KIND_COUNT - 1);
}

int64_t chance_integer(struct chance *chance, int64_t low, int64_t high) {
    unsigned kind = pick_kind(chance, (uint64_t)high - (uint64_t)low);
    int64_t value = kind == UNIFORM ? 0 : (int64_t)integer_of_kind(chance, kind, low, high);
    if (kind == UNIFORM || value < low || value > high) {
        value = chance_between(chance, low, high);
    }
    chance->values[chance->value_count++ % REMEMBERED_VALUES] = value;
    return value;
}

size_t chance_length(struct chance *chance, size_t longest) {
    longest = MIN(longest > GREATEST_LENGTH ? LONG_LENGTH : longest, chance->longest);
    /* Long lengths are dear, so they come up less often where they are very long. */
    if (chance_one_in(chance, 16 + (unsigned)(longest / LONG_LENGTH))) {
        return chance_one_in(chance, 2) ? longest : up_to(chance, longest);
    }
    if (chance_one_in(chance, 8)) {
        size_t power = (size_t)1 << up_to(chance, width_of(MIN(longest, LONG_LENGTH)) - 1);
        size_t length = power + (size_t)chance_between(chance, -1, 1);
        return MIN(length, longest);
    }
    size_t usual = chance_one_in(chance, 2) ? SHORT_LENGTH : MIDDLING_LENGTH;
    return up_to(chance, MIN(longest, usual));
}

static int32_t letter_of_kind(struct chance *chance, unsigned kind, int32_t highest) {
    /* What parsers treat specially, and the edges of ASCII and of UTF-8's sizes. */
    static const int32_t awkward[] = {
        0,    '\t', '\n',  '\r',  ' ',    '"',    '\'',   '\\',   '%',    '/',     ',',     '.',
        ':',  ';',  '=',   '-',   '#',    '[',    ']',    '{',    '}',    '0',     '1',     0x7f,
        0x80, 0xff, 0x301, 0x7ff, 0x0800, 0x2028, 0xd7ff, 0xfeff, 0xffff, 0x10000, 0x10ffff};
    if (kind == MIXED) {
        kind = (unsigned)up_to(chance, LETTER_KIND_COUNT - 1);
    }
    if (kind == PRINTABLE) {
        return (int32_t)chance_between(chance, ' ', '~');
    }
    int32_t letter = kind == AWKWARD ? awkward[up_to(chance, COUNT_OF(awkward) - 1)] : INT32_MAX;
    if (letter > highest) {
        uint64_t shift = up_to(chance, width_of((uint64_t)highest) - 8);
        letter = (int32_t)up_to(chance, (uint64_t)highest >> shift);
    }
    return letter;
}

struct alphabet chance_alphabet(struct chance *chance, int32_t highest) {
    struct alphabet alphabet = {.kind = (unsigned)up_to(chance, ALPHABET_KIND_COUNT - 1),
                                .highest = highest};
    if (alphabet.kind >= FEW_LETTERS) {
        alphabet.letter_count = 1 + up_to(chance, MOST_LETTERS - 1);
    }
    for (size_t i = 0; i < alphabet.letter_count; i++) {
        alphabet.letters[i] = letter_of_kind(chance, MIXED, highest);
    }
    return alphabet;
}

int32_t chance_letter(struct chance *chance, const struct alphabet *alphabet) {
    if (alphabet->letter_count > 0) {
        return alphabet->letters[up_to(chance, alphabet->letter_count - 1)];
    }
    return letter_of_kind(chance, alphabet->kind, alphabet->highest);
}
