#include "plugins/audio/signal/hiss.h"

#include "plugins/audio/signal/numbers.h"

enum {
    MOMENT = 1024,
    SPOT_CHECKS = 8,
    GRID_CHECKS = 48,
    FEWEST_BITS = 4,
    GRIDS = 2 * (14 - FEWEST_BITS + 1)
};

/* About that of the strongest noise shaping in sox. */
static const float loudest_hiss = 8.0F / 32768;

/* Some programs divide by 32767. */
static bool has_16_bits(const float *samples, int count) {
    for (int i = 0; i < least(count, SPOT_CHECKS); i++) {
        float sample = samples[i];
        if (sample * 32768 != rintf(sample * 32768) && sample != rintf(sample * 32767) / 32767) {
            return false;
        }
    }
    return true;
}

/* Each number of bits has two grids: full scale is a power of two steps, or one step less. */
static float steps_of(int grid) {
    return (float)((1 << (FEWEST_BITS - 1 + grid / 2)) - grid % 2);
}

static void strike_grids(struct hiss *hiss, const float *samples, int count) {
    for (int i = 0; hiss->grids != 0 && i < count; i += count / GRID_CHECKS + 1) {
        hiss->has_sounded = hiss->has_sounded || samples[i] != 0;
        for (uint32_t rest = samples[i] != 0 ? hiss->grids : 0; rest != 0; rest &= rest - 1) {
            int grid = __builtin_ctz(rest);
            float steps = samples[i] * steps_of(grid);
            if (!(fabsf(steps - rintf(steps)) < 0.002F) || fabsf(steps) < 0.5F) {
                hiss->grids &= ~(1U << grid);
            }
        }
    }
}

/* The eighth difference is steep enough to leave out a loud tone of 3 kHz. It has a gain of 256 at
 * the Nyquist frequency. */
WIDE static float treble_of(const float *samples, int count) {
    float energy = 0;
#pragma omp simd reduction(+ : energy)
    for (int i = 4; i < count - 4; i++) {
        const float *at = samples + i;
        float treble = 70 * at[0] - 56 * (at[-1] + at[1]) + 28 * (at[-2] + at[2]) -
                       8 * (at[-3] + at[3]) + (at[-4] + at[4]);
        energy += treble * treble;
    }
    return sqrtf(energy / (float)count) / 256;
}

/* A moment counts only once sound has followed it: silence may be added after the dither. */
static void add_moment(struct hiss *hiss, const struct chunk *chunk, int64_t start) {
    int count = (int)least(MOMENT, chunk->frames - start);
    float treble = INFINITY;
    bool sounds = false;
    for (int channel = 0; channel < chunk->sound->channels; channel++) {
        const float *samples = chunk_plane(chunk, channel) + start;
        float own = treble_of(samples, count);
        treble = fminf(treble, own);
        sounds = sounds || own > 0 || samples[0] != 0;
        hiss->has_16_bits = hiss->has_16_bits && has_16_bits(samples, count);
        strike_grids(hiss, samples, count);
    }
    if (chunk->start + start == 0) {
        hiss->least_treble = hiss->least_yet = treble;
    } else if (sounds) {
        hiss->least_treble = hiss->least_yet;
    }
    hiss->least_yet = fminf(hiss->least_yet, treble);
}

void hiss_add(struct hiss *hiss, const struct chunk *chunk) {
    if (chunk->start == 0) {
        *hiss = (struct hiss){.has_16_bits = true, .grids = (1U << GRIDS) - 1};
    }
    for (int64_t start = 0; start < chunk->frames; start += MOMENT) {
        add_moment(hiss, chunk, start);
    }
}

int hiss_coarse_bits(struct hiss hiss) {
    return hiss.has_sounded && hiss.grids != 0 ? FEWEST_BITS + __builtin_ctz(hiss.grids) / 2 : 0;
}

float hiss_of_dither(struct hiss hiss) {
    bool may_be_dithered = hiss.has_16_bits && hiss_coarse_bits(hiss) == 0;
    return may_be_dithered ? fminf(hiss.least_treble, loudest_hiss) : 0;
}
