#include "plugins/audio/reference/packing.h"

#include <stdlib.h>

/* The digits are '%' to '~', which leaves out the space and the sign of a comment. A first digit
 * below SHORT is the whole number; LONG_MARK has three more after it; any other has one. */
enum {
    FIRST_DIGIT = '%',
    BASE = 90,
    SHORT = 60,
    LONG_MARK = BASE - 1,
    LEAST_LONG = SHORT + (LONG_MARK - SHORT) * BASE,
    HALF_BASE = BASE / 2,
    MOST_TRACE_DIGITS = 6
};

static inline void put_digit(struct packer *packer, int digit) {
    buffer_add_char(packer->out, (char)(FIRST_DIGIT + digit));
}

static void put_number(struct packer *packer, int number) {
    if (number < SHORT) {
        put_digit(packer, number);
    } else if (number < LEAST_LONG) {
        put_digit(packer, SHORT + (number - SHORT) / BASE);
        put_digit(packer, (number - SHORT) % BASE);
    } else {
        put_digit(packer, LONG_MARK);
        put_digit(packer, number / BASE / BASE);
        put_digit(packer, number / BASE % BASE);
        put_digit(packer, number % BASE);
    }
}

static inline int take_digit(struct packer *packer) {
    if (*packer->in == '\0') {
        return 0;
    }
    int digit = *packer->in - FIRST_DIGIT;
    if (digit < 0 || digit >= BASE) {
        packer->failed = true;
        return 0;
    }
    packer->in++;
    return digit;
}

static inline int take_number(struct packer *packer) {
    int first = take_digit(packer);
    if (first < SHORT) {
        return first;
    }
    if (first < LONG_MARK) {
        return SHORT + (first - SHORT) * BASE + take_digit(packer);
    }
    int number = 0;
    for (int i = 0; i < 3; i++) {
        number = number * BASE + take_digit(packer);
    }
    return number;
}

/* 0, -1, 1, -2... become 0, 1, 2, 3... */
static int64_t folded(int64_t value) {
    return value < 0 ? -2 * value - 1 : 2 * value;
}

static int64_t unfolded(int64_t number) {
    return number % 2 ? -(number + 1) / 2 : number / 2;
}

static inline void pack(struct packer *packer, int16_t *value, int guess) {
    if (packer->out) {
        put_number(packer, (int)folded(*value - guess));
        return;
    }
    int found = guess + (int)unfolded(take_number(packer));
    packer->failed |= abs(found) > MAX_CODE;
    *value = (int16_t)(packer->failed ? 0 : found);
}

/* A trace cannot be guessed, and is often large. Its digits are in half the base, the least first;
 * one from the upper half has another after it. */
static void pack_trace(struct packer *packer, float *trace, double step) {
    if (packer->out) {
        int64_t number = folded(llrint(*trace / step));
        for (; number >= HALF_BASE; number /= HALF_BASE) {
            put_digit(packer, HALF_BASE + (int)(number % HALF_BASE));
        }
        put_digit(packer, (int)number);
        return;
    }
    int64_t number = 0;
    int64_t place = 1;
    int digit = HALF_BASE;
    for (int i = 0; i < MOST_TRACE_DIGITS && digit >= HALF_BASE; i++, place *= HALF_BASE) {
        digit = take_digit(packer);
        number += digit % HALF_BASE * place;
    }
    packer->failed |= digit >= HALF_BASE;
    *trace = (float)((double)unfolded(number) * step);
}

/* Zeros at the end of a record go without saying, but the first digit stays. */
static void drop_zeros(struct packer *packer, size_t start) {
    struct buffer *out = packer->out;
    while (out && out->size > start + 1 && out->bytes[out->size - 1] == FIRST_DIGIT) {
        out->size--;
    }
}

static size_t packed_size(const struct packer *packer) {
    return packer->out ? packer->out->size : 0;
}

bool packer_finished(const struct packer *packer) {
    return !packer->failed && *packer->in == '\0';
}

void pack_excerpt(struct packer *packer, struct excerpt *excerpt, int length) {
    size_t start = packed_size(packer);
    for (int i = 0; i < length; i++) {
        pack(packer, &excerpt->steps[i], 0);
    }
    drop_zeros(packer, start);
}

static void pack_blocks(struct packer *packer, int16_t *blocks, const int16_t *previous) {
    for (int block = 0; block < BLOCKS; block++) {
        pack(packer, &blocks[block], block == 0 ? previous[BLOCKS - 1] : blocks[block - 1]);
    }
}

static void pack_levels(struct packer *packer, int16_t *levels, const int16_t *previous,
                        int bands) {
    for (int band = 0; band < bands; band++) {
        /* A band is likely to move as the one below it has, if that moved far. */
        int trend = band == 0 ? 0 : levels[band - 1] - previous[band - 1];
        int guess = previous[band] + (abs(trend) > 2 * SHORT ? trend : 0);
        pack(packer, &levels[band], guess > 0 ? guess : 0);
    }
}

void pack_slice(struct packer *packer, struct slice *slice, const struct slice *previous,
                const struct layout *layout, int lane) {
    size_t start = packed_size(packer);
    pack_levels(packer, slice->levels, previous->levels, layout->bands);
    if (lane < layout->channels) {
        int pitched = slice_pitched_level(slice, layout->bands);
        for (int band = 1; band < layout->bands; band++) {
            if (slice->levels[band] >= pitched) {
                pack(packer, &slice->pitches[band], previous->pitches[band]);
            }
        }
        pack_blocks(packer, slice->powers, previous->powers);
        pack_blocks(packer, slice->edges, previous->edges);
        for (int block = 0; block < BLOCKS; block++) {
            pack(packer, &slice->waves[block], 0);
        }
        for (int stripe = 0; stripe < layout->stripes; stripe++) {
            pack_trace(packer, &slice->traces[stripe], layout->trace_step);
        }
        if (layout->stripes > 0) {
            pack_blocks(packer, slice->sounding, previous->sounding);
        }
    }
    drop_zeros(packer, start);
}
