#include "plugins/audio/likeness/residual.h"

#include <stdlib.h>
#include <string.h>

/* Anywhere in the spectrum: dither on both sides, and rounding as a share of the whole sound. */
static const double dither_floor = 2.5 * ONE_STEP;
static const double rounding_share = 1e-4;

/* The rounding in a recursive filter, as a share of the sound: it lies beside each partial, and in
 * the lowest bass. */
static const double filter_share = 1e-3;

/* An oscillator's phase may drift, and jitter, by so many frames for each frame that has passed.
 * Jitter spreads over the whole spectrum. Neither may come near a whole frame. */
static const double drift_rate = 1e-5;
static const double jitter_rate = 1e-6;
static const double most_drift = 0.3;

/* Drift comes and goes with the sound. A residual so many times those around it is no drift. */
static const double spike_ratio = 10;

/* What noise-shaped dither can add to a trace, in multiples of its hiss. */
static const double trace_hiss = 6;

double gain_between(double was, double is) {
    double limit = pow(10, LEVEL_LIMIT_DB / 20);
    return was > 0 ? fmin(fmax(sqrt(is / was), 1 / limit), limit) : 1;
}

void residual_init(struct residual *residual, const struct sides *sides,
                   const struct layout *layout, int channel, const struct shift *shift) {
    const struct channel_outline *was = &sides->expected->of[channel];
    const struct channel_outline *is = &sides->actual->of[channel];
    double end_peak = outline_end_peak(was);
    double shifted = (double)least(abs(shift->lag), USUAL_SHIFT);
    double least_gain = gain_between(was->energy, is->energy);
    double most_gain = gain_between(was->energy - shift_loss(shift, channel).energy, is->energy);
    double fill = layout_fill(layout, most(sides->expected->frames, sides->actual->frames));
    int coarse_bits = hiss_coarse_bits(sides->actual->hiss); /* if so, that side has no dither */
    *residual = (struct residual){
        .floor = fmax(dither_floor * fill * (coarse_bits ? M_SQRT1_2 : 1), 3 * layout->trace_step),
        .low_weight = sides->expected->hiss.has_16_bits || sides->actual->hiss.has_16_bits ? 1 : 4,
        .gain = (least_gain + most_gain) / 2,
        .gain_doubt = (most_gain - least_gain) / 2,
        .end_error = shifted * pow(end_peak / EXCERPT_STEPS, 2),
        .frames = sides->expected->frames,
        .coarse_bits = coarse_bits,
    };
}

/* The expected sound's amplitude, and that of its change from one frame to the next. */
struct content {
    double amplitude;
    double slope;
};

/* Of the bands that reach between two bins. */
static struct content content_of(const struct layout *layout, const double *powers, int from,
                                 int to) {
    double power = 0;
    double slope_power = 0;
    const int *centres = layout->centres;
    for (int band = 0; band < layout->bands && (band == 0 || centres[band - 1] < to); band++) {
        if (band + 1 == layout->bands || centres[band + 1] > from) {
            double radians = 2 * M_PI * layout_band_hz(layout, band) / layout->rate;
            power += powers[band];
            slope_power += powers[band] * radians * radians;
        }
    }
    return (struct content){sqrt(power), sqrt(slope_power)};
}

/* What harmless changes may leave of a moment. */
struct allowance {
    double anywhere;
    double stripes[MAX_STRIPES];
};

static double end_floor(const struct residual *residual, const struct layout *layout,
                        int64_t start) {
    bool sees_an_end =
        start < USUAL_SHIFT || start + layout->window > residual->frames - USUAL_SHIFT;
    return sees_an_end ? sqrt(residual->end_error) * layout_fill(layout, 1) : 0;
}

static struct allowance allowance_for(const struct residual *residual, const struct moment *moment,
                                      double hiss) {
    const struct layout *layout = moment->layout;
    double powers[MAX_BANDS];
    for (int band = 0; band < layout->bands; band++) {
        powers[band] = level_decode(moment->expected[NOW]->levels[band]);
    }
    struct content all = content_of(layout, powers, 0, layout->hop);
    /* Samples of few bits differ by whole steps or not at all: that is never rounding. */
    bool rounds = residual->coarse_bits == 0;
    double elapsed = rounds ? (double)within(moment->start + layout->hop, 0, residual->frames) : 0;
    double drift = fmin(drift_rate * elapsed, most_drift);
    double jitter = fmin(jitter_rate * elapsed, most_drift) * all.slope;
    double filtering = rounds ? filter_share : 0;
    double anywhere = hypot(residual->floor, rounding_share * all.amplitude);
    struct allowance allowance = {.anywhere =
                                      anywhere + end_floor(residual, layout, moment->start)};
    for (int stripe = 0; stripe < layout->stripes; stripe++) {
        int from = layout->borders[stripe];
        int to = layout->borders[stripe + 1];
        struct content own = content_of(layout, powers, from, to);
        double width = (double)(to - from) / layout->hop;
        double bass = filtering * all.amplitude / (2 + from);
        double shaped = to > HISS_BEGINS * layout->hop ? trace_hiss * hiss : 0;
        allowance.stripes[stripe] =
            filtering * own.amplitude + drift * own.slope + jitter * sqrt(width) + bass + shaped;
    }
    return allowance;
}

static double trace_gap(const struct residual *residual, const struct moment *moment, int stripe) {
    double was = moment->expected[NOW]->traces[stripe];
    double is = moment->actual[NOW]->traces[stripe];
    double levelled = fabs(is - residual->gain * was) - residual->gain_doubt * fabs(was);
    return fmax(fmin(fabs(is - was), levelled), 0);
}

static void note_miss(struct residual *residual, const struct layout *layout,
                      struct remainder remainder, double excess) {
    struct moment moment = {.layout = layout, .start = remainder.start};
    struct finding miss = moment_dated(&moment, layout->hop / 2, layout->hop);
    struct finding *found = &residual->found;
    found->from = residual->misses == 0 ? miss.from : fmin(found->from, miss.from);
    found->to = fmax(found->to, miss.to);
    if (excess > found->weight) {
        found->weight = excess;
        found->at = miss.at;
    }
    residual->misses++;
    residual->power += remainder.power;
}

static void judge_stripes(struct residual *residual, const struct moment *moment,
                          struct remainder remainder) {
    int stripes = moment->layout->stripes;
    struct allowance allowance = allowance_for(residual, moment, remainder.hiss);
    double excesses[MAX_STRIPES];
    double excess = 0;
    for (int stripe = 0; stripe < stripes; stripe++) {
        double gap = trace_gap(residual, moment, stripe);
        bool is_low = moment->layout->borders[stripe] < moment->layout->hop / 8;
        double weight = is_low ? residual->low_weight : 1;
        excesses[stripe] = weight * pow(fmax(gap - allowance.stripes[stripe], 0), 2);
        excess += excesses[stripe];
    }
    if (excess > pow(allowance.anywhere, 2)) {
        note_miss(residual, moment->layout, remainder, excess);
        for (int stripe = 0; stripe < stripes; stripe++) {
            residual->excesses[stripe] += excesses[stripe];
        }
    }
}

/* Adds the latest moment, and holds the middle one against those whose windows do not touch it. */
static void judge_spike(struct residual *residual, const struct layout *layout,
                        struct remainder latest) {
    struct remainder *recent = residual->recent;
    memmove(recent, recent + 1, (RECENT_MOMENTS - 1) * sizeof *recent);
    recent[RECENT_MOMENTS - 1] = latest;
    struct remainder middle = recent[RECENT_MOMENTS / 2];
    if (middle.power <= pow(residual->floor, 2)) {
        return;
    }
    double around = 0;
    double sound_around = 1e-30;
    for (int i = 0; i < RECENT_MOMENTS; i++) {
        if (abs(i - RECENT_MOMENTS / 2) > 1) {
            around = fmax(around, sqrt(recent[i].power) - 1.5 * layout->trace_step);
            sound_around += recent[i].sound_power;
        }
    }
    double dither = residual->floor + trace_hiss * middle.hiss;
    double rounding =
        end_floor(residual, layout, middle.start) + 5 * rounding_share * sqrt(middle.sound_power);
    double limit = dither + rounding + spike_ratio * around;
    /* A fainter sound around it shows less of a drift. */
    double dimming = fmax(3 * middle.sound_power / sound_around, 1);
    if (middle.power > limit * limit * dimming) {
        note_miss(residual, layout, middle, middle.power);
    }
}

static double loudest_band(const struct moment *moment) {
    int code = 0;
    for (int band = 0; band < moment->layout->bands; band++) {
        code = (int)most(code, moment->expected[NOW]->levels[band]);
    }
    return level_decode(code);
}

void residual_judge(struct residual *residual, const struct moment *moment, double hiss) {
    struct remainder remainder = {
        .start = moment->start, .sound_power = loudest_band(moment), .hiss = hiss};
    for (int stripe = 0; stripe < moment->layout->stripes; stripe++) {
        remainder.power += pow(trace_gap(residual, moment, stripe), 2);
    }
    if (remainder.power * residual->low_weight > pow(residual->floor, 2)) {
        judge_stripes(residual, moment, remainder);
    }
    judge_spike(residual, moment->layout, remainder);
}

/* The middle of the stripe that holds nearly all of the excess, or 0. */
static double main_hz(const struct residual *residual, const struct layout *layout) {
    double total = 0;
    for (int stripe = 0; stripe < layout->stripes; stripe++) {
        total += residual->excesses[stripe];
    }
    for (int stripe = 0; stripe < layout->stripes; stripe++) {
        if (residual->excesses[stripe] > 0.9 * total) {
            double bin = (layout->borders[stripe] + layout->borders[stripe + 1]) / 2.0;
            return bin * layout->rate / layout->window;
        }
    }
    return 0;
}

void residual_finish(struct residual *residual, const struct layout *layout,
                     struct finding found[FINDING_KINDS]) {
    for (int i = 0; i < RECENT_MOMENTS / 2; i++) {
        judge_spike(residual, layout, (struct remainder){0});
    }
    if (residual->misses == 0) {
        return;
    }
    double amplitude = sqrt(residual->power / (double)residual->misses);
    found[FOUND_RESIDUAL] = residual->found;
    found[FOUND_RESIDUAL].amount = amplitude_db(amplitude);
    found[FOUND_RESIDUAL].hz = main_hz(residual, layout);
    /* Rounding leaves less than a step, but not far less. A square wave fits in 4 bits as it is. */
    double steps =
        amplitude * exp2(residual->coarse_bits - 1) / layout_fill(layout, residual->frames);
    bool is_lasting =
        (residual->found.to - residual->found.from) * layout->rate * 4 > (double)residual->frames;
    if (residual->coarse_bits > 4 && is_lasting && steps > 0.1 && steps < 1) {
        found[FOUND_BITS] = (struct finding){
            .weight = 1, .amount = residual->coarse_bits, .at = residual->found.at};
    }
}
