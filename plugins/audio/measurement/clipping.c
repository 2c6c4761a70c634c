/* A clipped low tone has flat tops. A high one has too few samples in a period for that: instead,
 * its samples crowd at the ceiling, though the wave through them would rise further. An unclipped
 * tone at a quarter of the rate crowds there too, but only with the very tops of its wave; and a
 * limiter or a saw touches the ceiling only now and then. */
#include "plugins/audio/measurement/clipping.h"

#include <math.h>
#include <stdbool.h>

enum {
    CROWD_FRAMES = 16,
    CROWD_AT_CEILING = 5,
    CROWD_CUT_OFF = 2
};

static const float lowest_ceiling = 32766.0F / 32768; /* full scale in 16 bits, and its dither */

/* The neighbours of a sine's sample that is that near its top differ by 0.022 of it at most. */
static const float least_tilt = 0.025F;

/* Whether the wave is still rising or already falling at this sample. */
static bool is_cut_off(struct wave wave, int64_t i) {
    if (i == 0 || i == wave.frames - 1) {
        return false;
    }
    return fabsf(wave.samples[i - 1] - wave.samples[i + 1]) > least_tilt * fabsf(wave.samples[i]);
}

static bool ends_a_crowd(struct wave wave, int64_t last, float height) {
    int at_ceiling = 0;
    int cut_off = 0;
    for (int64_t i = last; i >= 0 && i > last - CROWD_FRAMES; i--) {
        if (fabsf(wave.samples[i]) >= height) {
            at_ceiling++;
            cut_off += is_cut_off(wave, i);
        }
    }
    return at_ceiling >= CROWD_AT_CEILING && cut_off >= CROWD_CUT_OFF;
}

static bool ends_a_flat_top(struct wave wave, int64_t last) {
    const float *sample = wave.samples + last;
    return last >= 2 && sample[0] == sample[-1] && sample[0] == sample[-2];
}

struct clipping clipping_find(struct wave wave, float ceiling) {
    struct clipping clipping = {0};
    float height = ceiling * lowest_ceiling;
    for (int64_t i = 0; i < wave.frames; i++) {
        float size = fabsf(wave.samples[i]);
        if (size > ceiling ||
            (size >= height && (ends_a_flat_top(wave, i) || ends_a_crowd(wave, i, height)))) {
            clipping.first = clipping.count++ == 0 ? i : clipping.first;
        }
    }
    return clipping;
}
