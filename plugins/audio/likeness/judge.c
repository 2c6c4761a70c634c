#include "plugins/audio/likeness/judge.h"

#include "plugins/audio/likeness/causes.h"
#include "plugins/audio/likeness/residual.h"

#include <stdlib.h>
#include <string.h>

static const double peak_limit_db = 0.5;
static const double dc_limit = 0.0005;
static const double band_limit_db = 0.25;
static const double pitch_limit_cents = 5;
static const double power_limit_db = 1;
static const double edge_limit_db = 1.5;
static const double wave_limit = 0.1; /* 0 is the same wave, 1 an unrelated one, 2 its inverse */

/* Floors, well above 16-bit dither. */
static const double level_floor = 2e-8;
static const double peak_floor = 0.001;
static const double band_floor = 4e-8;
static const double power_floor = 1e-7;

/* Floors that are a share of the power nearby. */
static const double band_masking = 1e-4;
static const double power_masking = 0.1;
static const double wave_masking = 0.02;

static const double band_steps = 1.5; /* of a cast to 16 bits, in the lowest band */
static const double peak_steps = 5;   /* of the dither that is shaped for a low rate */

/* What noise-shaped dither can add to each amplitude, in multiples of its hiss. */
static const double level_hiss = 2;
static const double power_hiss = 3.5;
static const double wave_hiss = 6;
static const double peak_hiss = 9;
static const double edge_hiss = 36;

static const double lowest_pitch_hz = 50;

static void note_total(struct finding *finding, double amount, double limit) {
    if (fabs(amount) > limit) {
        *finding = (struct finding){.weight = fabs(amount), .amount = amount};
    }
}

/* How much more dither one side may have than the other. Treble that both have explains nothing. */
static double dither_power_gap(const struct judge *judge) {
    double gap = pow(judge->sides->actual->hiss.least_treble, 2) -
                 pow(judge->sides->expected->hiss.least_treble, 2);
    return pow(level_hiss, 2) * fmin(fabs(gap), pow(sides_hiss(judge->sides), 2));
}

/* The value nearest to `is` that losing some or all of `lost` can make of `was`. */
static double after_loss(double was, double lost, double is) {
    return fmin(fmax(is, fmin(was, was - lost)), fmax(was, was - lost));
}

static void judge_overall_level(struct judge *judge, int channel, double frames, struct loss loss) {
    double energy = judge->sides->actual->of[channel].energy;
    double is = energy / frames + level_floor;
    double was =
        after_loss(judge->sides->expected->of[channel].energy, loss.energy, energy) / frames +
        level_floor;
    if (fabs(is - was) < dither_power_gap(judge)) {
        return;
    }
    /* Truncation to 16 bits can change an RMS amplitude by most of a step, and in a short sound
     * dither does not average out. */
    double slack = ONE_STEP / 2 + 2 * level_hiss * sides_hiss(judge->sides) / sqrt(frames);
    double step_db = amplitude_db(1 + slack / sqrt(was));
    struct finding *found = &judge->findings->of[channel][FOUND_LEVEL];
    note_total(found, power_ratio_db(is, was),
               fmax(LEVEL_LIMIT_DB * judge->findings->tolerance, step_db));
    found->to_or_from_silence = fmin(is, was) < 2 * level_floor;
}

static void judge_peak(struct judge *judge, int channel, struct loss loss) {
    float was = judge->sides->expected->of[channel].peak;
    float is = judge->sides->actual->of[channel].peak;
    bool was_pushed_off = is < was && loss.peak > is;
    if (!was_pushed_off &&
        fabsf(is - was) > peak_steps * ONE_STEP + peak_hiss * sides_hiss(judge->sides)) {
        note_total(&judge->findings->of[channel][FOUND_PEAK],
                   amplitude_db((is + peak_floor) / (was + peak_floor)),
                   peak_limit_db * judge->findings->tolerance);
    }
}

static void judge_mean(struct judge *judge, int channel, double frames, struct loss loss) {
    const struct channel_outline *was = &judge->sides->expected->of[channel];
    const struct channel_outline *is = &judge->sides->actual->of[channel];
    double stored_rounding = 1e-6;
    double gain_change = fabs(gain_between(was->energy, is->energy) - 1) + stored_rounding;
    note_total(&judge->findings->of[channel][FOUND_DC],
               (is->sum - after_loss(was->sum, loss.sum, is->sum)) / frames,
               dc_limit * judge->findings->tolerance + gain_change * fabs(was->sum) / frames);
}

void judge_totals(struct judge *judge) {
    const struct sides *sides = judge->sides;
    double frames = (double)most(most(sides->expected->frames, sides->actual->frames), 1);
    bool is_comparable = judge->lost.first >= judge->lost.end;
    for (int channel = 0; is_comparable && channel < sides->expected->channels; channel++) {
        struct loss loss = shift_loss(judge->shift, channel);
        judge_overall_level(judge, channel, frames, loss);
        judge_peak(judge, channel, loss);
        judge_mean(judge, channel, frames, loss);
    }
}

/* The stretch of time for which a check has been failing. */
struct run {
    bool begun;
    double from;
    double to;
};

struct lane {
    struct run bands[MAX_BANDS];
    struct run pitches[MAX_BANDS];
    struct run power;
    struct run edge;
    struct run wave;
    struct residual residual;
    struct causes causes;
};

static bool have_traces(const struct sides *sides) {
    return least(sides->expected->version, sides->actual->version) >= VERSION_WITH_TRACES;
}

void judge_init(struct judge *judge, struct findings *findings, const struct sides *sides,
                const struct shift *shift, bool is_exact) {
    *judge = (struct judge){.findings = findings, .sides = sides, .shift = shift};
    layout_init(&judge->layout, sides->expected);
    judge->lost = shift_lost_span(shift, sides, judge->layout.window);
    /* A wider tolerance says that more than rounding may differ. */
    judge->sees_residual = is_exact && have_traces(sides) && findings->tolerance <= 1;
    judge->lanes = memory_new((size_t)findings->channels + 1, sizeof *judge->lanes);
    for (int channel = 0; channel < findings->channels; channel++) {
        residual_init(&judge->lanes[channel].residual, sides, &judge->layout, channel, shift);
    }
}

/* Blocks date a change more finely than windows do, where both have seen the same one. */
static void sharpen_dates(struct finding *band, const struct finding *power) {
    double blur = 0.07;
    if (band->weight > 0 && power->weight > 0 && fabs(band->from - power->from) < blur &&
        fabs(band->to - power->to) < blur) {
        band->from = power->from;
        band->to = power->to;
    }
}

void judge_finish(struct judge *judge) {
    for (int lane = 0; lane < judge->findings->channels; lane++) {
        struct finding *found = judge->findings->of[lane];
        sharpen_dates(&found[FOUND_BAND], &found[FOUND_POWER]);
        residual_finish(&judge->lanes[lane].residual, &judge->layout, found);
        causes_finish(&judge->lanes[lane].causes, found, judge->sides->expected->of[lane].energy,
                      judge->lanes[lane].residual.power * judge->layout.hop);
    }
    free(judge->lanes);
    judge->lanes = NULL;
}

/* Keeps the heaviest miss, dated by the whole run that it is part of. */
static void note_miss(struct finding *worst, struct run *run, struct finding miss) {
    double longest_gap = 0.015;
    if (!run->begun || miss.from > run->to + longest_gap) {
        *run = (struct run){.begun = true, .from = miss.from};
    }
    run->to = miss.to;
    miss.from = run->from;
    if (miss.weight > worst->weight) {
        *worst = miss;
    } else if (worst->band == miss.band && worst->from == run->from) {
        worst->to = run->to;
    }
}

static struct finding in_band(const struct moment *moment, int band, const struct slice *slice) {
    struct finding miss = moment_dated(moment, moment->layout->hop / 2, moment->layout->hop);
    miss.band = band;
    miss.hz = slice_partial_hz(slice, moment->layout, band);
    return miss;
}

double moment_floor(const struct moment *moment) {
    double loudest = 0;
    for (int when = 0; when < NEIGHBOURHOOD; when++) {
        double power = 0;
        for (int band = 0; band < moment->layout->bands; band++) {
            power += level_decode(moment->expected[when]->levels[band]);
        }
        loudest = fmax(loudest, power);
    }
    return band_floor + band_masking * loudest;
}

double moment_band_change_db(const struct moment *moment, int band, double floor) {
    return power_ratio_db(level_decode(moment->actual[NOW]->levels[band]) + floor,
                          level_decode(moment->expected[NOW]->levels[band]) + floor);
}

/* The amplitude that noise-shaped dither may have in a band. */
static double band_hiss(const struct judge *judge, const struct layout *layout, int band) {
    int top = layout->centres[least(band + 1, layout->bands - 1)];
    return top > HISS_BEGINS * layout->hop ? level_hiss * judge->hiss : 0;
}

static void judge_level(struct judge *judge, const struct moment *moment, int band, double floor) {
    double change = moment_band_change_db(moment, band, floor);
    double was = level_decode(moment->expected[NOW]->levels[band]);
    double is = level_decode(moment->actual[NOW]->levels[band]);
    double weight = fabs(sqrt(is) - sqrt(was));
    if (fabs(change) <= band_limit_db * judge->findings->tolerance ||
        weight < band_steps * ONE_STEP + band_hiss(judge, moment->layout, band)) {
        return;
    }
    struct finding miss =
        in_band(moment, band, change > 0 ? moment->actual[NOW] : moment->expected[NOW]);
    miss.weight = weight;
    bool is_masked = fmin(is, was) < floor;
    miss.to_or_from_silence = is_masked && fabs(change) > 10;
    miss.amount = is_masked ? change : power_ratio_db(is, was);
    note_miss(&judge->findings->of[moment->lane][FOUND_BAND],
              &judge->lanes[moment->lane].bands[band], miss);
}

static void judge_pitch(struct judge *judge, const struct moment *moment, int band, double floor) {
    const struct slice *was = moment->expected[NOW];
    const struct slice *is = moment->actual[NOW];
    int cents = is->pitches[band] - was->pitches[band];
    if (abs(cents) <= pitch_limit_cents * judge->findings->tolerance) {
        return;
    }
    int bands = moment->layout->bands;
    double power = level_decode((int)least(was->levels[band], is->levels[band]));
    struct finding miss = in_band(moment, band, was);
    double hiss = band_hiss(judge, moment->layout, band);
    if (power < 100 * floor + 1000 * hiss * hiss || miss.hz < lowest_pitch_hz ||
        was->levels[band] < slice_pitched_level(was, bands) ||
        is->levels[band] < slice_pitched_level(is, bands)) {
        return;
    }
    miss.weight = power;
    /* The better measure, unless a neighbour that came or went has thrown it. */
    double partial_cents = 1200 * log2(slice_partial_hz(is, moment->layout, band) / miss.hz);
    miss.amount = partial_cents / cents > 1 && partial_cents / cents < 3 ? partial_cents : cents;
    note_miss(&judge->findings->of[moment->lane][FOUND_PITCH],
              &judge->lanes[moment->lane].pitches[band], miss);
}

/* The greatest of a block and the two beside it. */
static int nearby(const int16_t *before, const int16_t *now, const int16_t *after, int block) {
    int left = block == 0 ? before[BLOCKS - 1] : now[block - 1];
    int right = block == BLOCKS - 1 ? after[0] : now[block + 1];
    return (int)most(now[block], most(left, right));
}

static double edge_nearby(const struct slice *const slices[NEIGHBOURHOOD], int block) {
    return edge_decode(
        nearby(slices[BEFORE]->edges, slices[NOW]->edges, slices[AFTER]->edges, block));
}

/* An edge may slip into the next block, as a rounding error can move a saw's step by a sample. */
static void judge_edge(struct judge *judge, const struct moment *moment, int block) {
    double was = edge_decode(moment->expected[NOW]->edges[block]);
    double is = edge_decode(moment->actual[NOW]->edges[block]);
    double change = is > was ? fmax(amplitude_db(is / edge_nearby(moment->expected, block)), 0)
                             : fmin(amplitude_db(edge_nearby(moment->actual, block) / was), 0);
    if (fabs(change) > edge_limit_db * judge->findings->tolerance &&
        fabs(is - was) > edge_hiss * judge->hiss) {
        int length = moment->layout->hop / BLOCKS;
        struct finding miss = moment_dated(moment, block * length, length);
        miss.weight = fabs(change);
        miss.amount = change;
        note_miss(&judge->findings->of[moment->lane][FOUND_EDGE], &judge->lanes[moment->lane].edge,
                  miss);
    }
}

static void judge_power(struct judge *judge, const struct moment *moment, int block) {
    const struct slice *const *slices = moment->expected;
    int loudest = nearby(slices[BEFORE]->powers, slices[NOW]->powers, slices[AFTER]->powers, block);
    double floor = power_floor + power_masking * power_decode(loudest);
    double was = power_decode(slices[NOW]->powers[block]);
    double is = power_decode(moment->actual[NOW]->powers[block]);
    double change = power_ratio_db(is + floor, was + floor);
    double weight = fabs(sqrt(is) - sqrt(was));
    if (fabs(change) > power_limit_db * judge->findings->tolerance &&
        weight > power_hiss * judge->hiss) {
        int length = moment->layout->hop / BLOCKS;
        struct finding miss = moment_dated(moment, block * length, length);
        miss.weight = weight;
        miss.to_or_from_silence = fmin(is, was) < power_floor;
        miss.amount = power_ratio_db(is + power_floor, was + power_floor);
        note_miss(&judge->findings->of[moment->lane][FOUND_POWER],
                  &judge->lanes[moment->lane].power, miss);
    }
}

/* Levels are blind to polarity and phase. */
static void judge_wave(struct judge *judge, const struct moment *moment) {
    double difference = 0;
    double both = 0;
    double floor = 0;
    for (int block = 0; block < BLOCKS; block++) {
        double was = wave_decode(moment->expected[NOW], block);
        double is = wave_decode(moment->actual[NOW], block);
        difference += (is - was) * (is - was);
        both += is * is + was * was;
        floor += level_floor + pow(wave_hiss * judge->hiss, 2) +
                 wave_masking * power_decode(moment->expected[NOW]->powers[block]);
    }
    if (difference > wave_limit * judge->findings->tolerance * both + floor) {
        struct finding miss = moment_dated(moment, 0, moment->layout->hop);
        miss.weight = difference;
        note_miss(&judge->findings->of[moment->lane][FOUND_WAVEFORM],
                  &judge->lanes[moment->lane].wave, miss);
    }
}

/* Where a side is silent, it has no dither. */
static float hiss_in(const struct slice *slice, const struct outline *outline) {
    static const struct slice silence;
    return slice_same_codes(slice, &silence) ? 0 : hiss_of_dither(outline->hiss);
}

/* Whether a band is so nearly the same that it passes under any floor. */
static bool is_within_limits(const struct judge *judge, const struct moment *moment, int band) {
    const struct slice *was = moment->expected[NOW];
    const struct slice *is = moment->actual[NOW];
    double tolerance = judge->findings->tolerance;
    return abs(is->levels[band] - was->levels[band]) <
               band_limit_db * LEVEL_STEPS_PER_DB * tolerance &&
           abs(is->pitches[band] - was->pitches[band]) <= pitch_limit_cents * tolerance;
}

static void judge_bands(struct judge *judge, const struct moment *moment) {
    double floor = 0;
    for (int band = 0; band < moment->layout->bands; band++) {
        if (!is_within_limits(judge, moment, band)) {
            floor = floor > 0 ? floor : moment_floor(moment);
            judge_level(judge, moment, band, floor);
            judge_pitch(judge, moment, band, floor);
        }
    }
}

static void judge_blocks(struct judge *judge, const struct moment *moment) {
    const struct slice *was = moment->expected[NOW];
    const struct slice *is = moment->actual[NOW];
    int64_t length = moment->layout->hop / BLOCKS;
    for (int block = 0; block < BLOCKS; block++) {
        /* An edge is held against those of the blocks beside it. */
        if (span_overlaps(judge->lost, moment->start + (block - 1) * length, 3 * length + 2)) {
            continue;
        }
        if (was->edges[block] != is->edges[block]) {
            judge_edge(judge, moment, block);
        }
        if (was->powers[block] != is->powers[block]) {
            judge_power(judge, moment, block);
        }
    }
}

static void seek_causes(struct judge *judge, const struct moment *moment) {
    struct causes *causes = &judge->lanes[moment->lane].causes;
    causes_weigh_partials(causes, moment);
    if (have_traces(judge->sides)) {
        int64_t end =
            least(judge->sides->expected->frames, judge->sides->actual->frames - judge->shift->lag);
        causes_count_silence(causes, moment, end);
    }
}

bool judge_moment(struct judge *judge, const struct moment *moment) {
    const struct slice *was = moment->expected[NOW];
    const struct slice *is = moment->actual[NOW];
    struct residual *residual = &judge->lanes[moment->lane].residual;
    bool is_whole = !span_overlaps(judge->lost, moment->start, moment->layout->window);
    bool is_channel = moment->lane < moment->layout->channels;
    judge->hiss = larger(hiss_in(was, judge->sides->expected), hiss_in(is, judge->sides->actual));
    if (judge->sees_residual && is_whole && is_channel) {
        residual_judge(residual, moment, judge->hiss);
    }
    if (slice_same_codes(was, is)) {
        return residual->misses == 0;
    }
    judge_blocks(judge, moment);
    if (is_whole) {
        judge_bands(judge, moment);
    }
    if (is_whole && memcmp(was->waves, is->waves, sizeof is->waves) != 0) {
        judge_wave(judge, moment);
    }
    bool differs = residual->misses > 0 || findings_in_lane(judge->findings, moment->lane);
    if (differs && is_whole && is_channel) {
        seek_causes(judge, moment);
    }
    return !differs;
}
