#include "plugins/audio/likeness/slice.h"

#include "plugins/audio/signal/numbers.h"

#include <stddef.h>
#include <string.h>

enum {
    LEAST_WINDOW = 1024,
    LEAST_BAND_SPACING = 3,
    NARROWEST_STRIPE = 4,
    BLOCK_STEPS_PER_DB = 4,
    WAVE_STEPS = 8,
    LOWEST_LEVEL_DB = -100,
    LOWEST_POWER_DB = -90,
    LOWEST_PITCHED_DB = -60,
    PITCHED_RANGE_DB = 20
};

static const float edge_floor = 0.002F;

static void lay_stripes(struct layout *layout, const struct outline *outline) {
    for (int border = 0; border < layout->hop;) {
        border += (int)within(border, NARROWEST_STRIPE, layout->hop / 8);
        layout->borders[++layout->stripes] = border;
    }
    float peak = 1;
    for (int channel = 0; channel < outline->channels; channel++) {
        peak = larger(outline->of[channel].peak, peak);
    }
    layout->trace_step = ONE_STEP / 2 * peak * layout_fill(layout, most(outline->frames, 64));
}

void layout_init(struct layout *layout, const struct outline *outline) {
    *layout = (struct layout){.rate = outline->rate, .channels = outline->channels};
    layout->lanes = outline->channels + (outline->channels > 1);
    layout->window = (int)most(power_of_two_from(outline->rate / 32.0), LEAST_WINDOW);
    int hop = layout->hop = layout->window / 2;
    for (int centre = 0; centre * 112 / 100 < hop;) {
        layout->centres[layout->bands++] = centre;
        centre = (int)most(centre + LEAST_BAND_SPACING, (centre * 126 + 50) / 100);
    }
    layout->centres[layout->bands++] = hop;
    /* The onset falls in the middle of a block. */
    layout->onset = outline_onset(outline);
    layout->start = (layout->onset + hop / BLOCKS / 2) % hop + 1 - layout->window;
    if (outline->version >= VERSION_WITH_TRACES) {
        lay_stripes(layout, outline);
    }
}

int64_t layout_slice_count(const struct layout *layout, int64_t frames) {
    return (frames - layout->start + layout->hop - 1) / layout->hop;
}

double layout_band_hz(const struct layout *layout, int band) {
    return (double)most(layout->centres[band], 1) * layout->rate / layout->window;
}

double layout_fill(const struct layout *layout, int64_t frames) {
    double peak_over_mean = 8.0 / 3; /* of the square of a Hann window */
    return sqrt(fmin(peak_over_mean * (double)frames / layout->window, 1));
}

bool slice_same_codes(const struct slice *a, const struct slice *b) {
    return memcmp(a, b, offsetof(struct slice, sounding)) == 0;
}

static int16_t encode(float power, int lowest_db, int steps_per_db) {
    float db = 3.0103F * log2f(power + 1e-20F) - (float)lowest_db;
    float half_more = larger(db, 0) * (float)steps_per_db + 0.5F; /* lroundf() is a slow call */
    return (int16_t)least((int)half_more, MAX_CODE);
}

static double decode(int code, int lowest_db, int steps_per_db) {
    return exp2(((double)code / steps_per_db + lowest_db) / 3.0103);
}

int16_t level_encode(float power) {
    return encode(power, LOWEST_LEVEL_DB, LEVEL_STEPS_PER_DB);
}

double level_decode(int code) {
    return decode(code, LOWEST_LEVEL_DB, LEVEL_STEPS_PER_DB);
}

int16_t power_encode(float power) {
    return encode(power, LOWEST_POWER_DB, BLOCK_STEPS_PER_DB);
}

double power_decode(int code) {
    return decode(code, LOWEST_POWER_DB, BLOCK_STEPS_PER_DB);
}

int16_t edge_encode(float edge) {
    float ratio = 1 + edge / edge_floor;
    return encode(ratio * ratio, 0, BLOCK_STEPS_PER_DB);
}

double edge_decode(int code) {
    return edge_floor * sqrt(decode(code, 0, BLOCK_STEPS_PER_DB));
}

int16_t wave_encode(float sum, float energy) {
    return (int16_t)lroundf(WAVE_STEPS * sum / sqrtf(energy));
}

double wave_decode(const struct slice *slice, int block) {
    return sqrt(power_decode(slice->powers[block])) * slice->waves[block] / WAVE_STEPS;
}

int slice_pitched_level(const struct slice *slice, int bands) {
    int level = (LOWEST_PITCHED_DB - LOWEST_LEVEL_DB) * LEVEL_STEPS_PER_DB;
    for (int band = 0; band < bands; band++) {
        level = (int)most(level, slice->levels[band] - PITCHED_RANGE_DB * LEVEL_STEPS_PER_DB);
    }
    return level;
}

static double centroid_hz(const struct layout *layout, const struct slice *slice, int band) {
    return layout_band_hz(layout, band) * exp2(slice->pitches[band] / 1200.0);
}

/* A band's own centroid leans to its centre. Together with its neighbours' it does not. */
double slice_partial_hz(const struct slice *slice, const struct layout *layout, int band) {
    int pitched = slice_pitched_level(slice, layout->bands);
    double power = 0;
    double moment = 0;
    for (int near = (int)most(band - 1, 0); near < least(band + 2, layout->bands); near++) {
        double hz = centroid_hz(layout, slice, near);
        bool is_same_partial =
            fabs(hz - centroid_hz(layout, slice, band)) * layout->window < 2.0 * layout->rate;
        if (near == band || (slice->levels[near] >= pitched && is_same_partial)) {
            power += level_decode(slice->levels[near]);
            moment += level_decode(slice->levels[near]) * hz;
        }
    }
    return moment / power;
}
