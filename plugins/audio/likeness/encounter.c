#include "plugins/audio/likeness/encounter.h"

#include <math.h>
#include <stdlib.h>

static const double audible_power = 2.5e-9; /* ten times that of 16-bit dither */

/* The tail only decides between lags that suit the attack equally well, as in a steady tone. */
static const double tail_weight = 1e-3;

static int read_actual(struct encounter *encounter, int source) {
    const struct sides *sides = encounter->sides;
    int64_t start = encounter->start - encounter->reach;
    int count = sides->expected->attack_length + 2 * encounter->reach;
    int tail_count = 2 * (USUAL_SHIFT + encounter->reach);
    encounter->attack = memory_new((size_t)count + (size_t)tail_count, sizeof(float));
    encounter->tail = encounter->attack + count;
    if (sides->sound) {
        int64_t tail_start = sides->expected->frames - tail_count / 2;
        bool failed =
            sound_read_channel(sides->sound, source, start, count, encounter->attack) < 0 ||
            sound_read_channel(sides->sound, source, tail_start, tail_count, encounter->tail) < 0;
        return failed ? -1 : 0;
    }
    /* Dither moves a reference's excerpt a little, so what lies just outside it is unknown. */
    int near = sides->actual->attack_length / 8;
    for (int i = 0; i < count; i++) {
        int64_t index = start + i - outline_attack_start(sides->actual, source);
        if (index >= 0 && index < sides->actual->attack_length) {
            encounter->attack[i] = excerpt_sample(&sides->actual->of[source].attack, index);
        } else if (index >= -near && index < sides->actual->attack_length + near) {
            encounter->attack[i] = NAN;
        }
    }
    return 0;
}

int encounter_open(struct encounter *encounter, const struct sides *sides, int channel,
                   int source) {
    const struct channel_outline *expected = &sides->expected->of[channel];
    *encounter = (struct encounter){
        .sides = sides,
        .expected = expected,
        .reach = encounter_reach(sides),
        .start = outline_attack_start(sides->expected, channel),
        .gain = sqrt((sides->actual->of[source].energy + 1e-30) / (expected->energy + 1e-30)),
    };
    for (int i = 0; i < sides->expected->attack_length; i++) {
        encounter->expected_attack[i] = excerpt_sample(&expected->attack, i);
        encounter->energy += pow(encounter->expected_attack[i], 2);
    }
    if (encounter->energy < audible_power * sides->expected->attack_length) {
        return 0;
    }
    return read_actual(encounter, source) == 0 ? 1 : -1;
}

void encounter_close(struct encounter *encounter) {
    free(encounter->attack);
    encounter->attack = encounter->tail = NULL;
}

static bool is_pushed_off(const struct encounter *encounter, int64_t frame, int lag) {
    int64_t end = encounter->sides->actual->frames;
    return (frame >= 0 && frame + lag < 0) || (frame < end && frame + lag >= end);
}

/* In a circular buffer, a delay brings the tail round to the front, and an advance the head to the
 * back. */
static bool has_wrapped(const struct encounter *encounter, int64_t frame, float actual) {
    const struct outline *outline = encounter->sides->expected;
    if (frame >= 0 && frame < outline->frames) {
        return false;
    }
    const struct excerpt *end = frame < 0 ? &encounter->expected->tail : &encounter->expected->head;
    int64_t index = frame < 0 ? outline->end_length + frame : frame - outline->frames;
    return index >= 0 && index < outline->end_length &&
           fabsf(actual - excerpt_sample(end, index)) < end->peak / EXCERPT_STEPS;
}

void overlap_add(struct overlap *sums, double expected, double actual) {
    sums->expected += expected * expected;
    sums->actual += actual * actual;
    sums->product += expected * actual;
}

struct overlap encounter_overlap(const struct encounter *encounter, int lag) {
    struct overlap sums = {0};
    for (int i = 0; i < encounter->sides->expected->attack_length; i++) {
        int64_t frame = encounter->start + i;
        float actual = encounter->attack[encounter->reach + lag + i];
        if (!isnan(actual) && !is_pushed_off(encounter, frame, lag) &&
            !has_wrapped(encounter, frame, actual)) {
            overlap_add(&sums, encounter->expected_attack[i], actual);
        }
    }
    return sums;
}

/* Over the last samples and the silence after them. */
static struct overlap tail_overlap(const struct encounter *encounter, int lag) {
    const struct outline *outline = encounter->sides->expected;
    struct overlap sums = {0};
    for (int i = -outline->end_length; encounter->sides->sound && i < USUAL_SHIFT; i++) {
        int64_t frame = outline->frames + i;
        float actual = encounter->tail[USUAL_SHIFT + encounter->reach + lag + i];
        if (!is_pushed_off(encounter, frame, lag) && !has_wrapped(encounter, frame, actual)) {
            float expected =
                i < 0 ? excerpt_sample(&encounter->expected->tail, outline->end_length + i) : 0;
            overlap_add(&sums, expected, actual);
        }
    }
    return sums;
}

static double difference_energy(struct overlap sums, double scale) {
    return fmax(sums.expected + scale * scale * sums.actual - 2 * scale * sums.product, 0);
}

double overlap_misfit(struct overlap sums, double scale) {
    return difference_energy(sums, scale) / sums.expected;
}

static double signed_misfit(struct overlap attack, struct overlap tail, double sign, double gain) {
    double levelled = sign / gain;
    double scale =
        overlap_misfit(attack, sign) <= overlap_misfit(attack, levelled) ? sign : levelled;
    double tail_misfit = difference_energy(tail, scale) / attack.expected;
    return overlap_misfit(attack, scale) + tail_weight * fmin(tail_misfit, 1);
}

struct misfits encounter_misfits(const struct encounter *encounter, int lag) {
    struct overlap attack = encounter_overlap(encounter, lag);
    struct overlap tail = tail_overlap(encounter, lag);
    double pushed_off = encounter->energy - attack.expected;
    if (pushed_off > attack.expected) { /* then the tail must stand in */
        attack = (struct overlap){attack.expected + tail.expected, attack.actual + tail.actual,
                                  attack.product + tail.product};
    }
    if (encounter_is_mostly_gone(encounter, attack) ||
        pushed_off > encounter->expected->energy / 2) {
        return (struct misfits){2, 2};
    }
    return (struct misfits){signed_misfit(attack, tail, 1, encounter->gain),
                            signed_misfit(attack, tail, -1, encounter->gain)};
}
