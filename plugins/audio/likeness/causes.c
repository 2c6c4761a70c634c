#include "plugins/audio/likeness/causes.h"

#include <stdlib.h>

enum {
    SHORTEST_DROPOUT = 6,
    LEAST_CENTS = 2,
    LEAST_MOMENTS = 6,
    STEADY_DB = 2 /* a partial whose level has changed by more is another one */
};

/* The share of the sound's energy that must vote, and of the votes that must be for one direction.
 */
static const double quorum = 0.15;
static const double majority = 0.75;

/* Of the residual's energy. A dropout is named even if it is one of many. */
static const double dropout_share = 0.01;
static const double beyond_chance = 15;

/* The weight of a silence is the energy that it took. */
static void add_silence(struct causes *causes, struct finding block, int block_length) {
    struct finding *silence = &causes->silence;
    if (silence->weight == 0 || block.from > silence->to + (block.to - block.from) / 2) {
        *silence = (struct finding){.from = block.from};
    }
    silence->to = block.to;
    silence->at = (silence->from + silence->to) / 2;
    silence->weight += block.weight;
    silence->amount += block.amount;
    double blocks = (silence->to - silence->from) / (block.to - block.from);
    double amplitude = sqrt(silence->weight / silence->amount);
    double by_chance = block_length * ONE_STEP / amplitude; /* as the wave crosses zero */
    if (silence->amount >= fmax(SHORTEST_DROPOUT, beyond_chance * by_chance) &&
        silence->amount > (blocks - 2) * block_length / 2 &&
        silence->weight > causes->dropout.weight) {
        causes->dropout = *silence;
    }
}

void causes_count_silence(struct causes *causes, const struct moment *moment, int64_t end) {
    const struct slice *was = moment->expected[NOW];
    const struct slice *is = moment->actual[NOW];
    int length = moment->layout->hop / BLOCKS;
    for (int block = 0; block < BLOCKS; block++) {
        int offset = block * length;
        int64_t first = moment->start + offset;
        int64_t inside = least(first + length, end) - most(first, 0);
        int64_t sounded = least(was->sounding[block], inside);
        int64_t fallen = sounded - is->sounding[block];
        /* In a faint sound, samples come and go by chance. */
        if (inside > 0 && fallen > 2 * (inside - sounded) &&
            is->powers[block] <= was->powers[block]) {
            struct finding silence = moment_dated(moment, offset, length);
            silence.amount = (double)fallen;
            silence.weight = (double)fallen * power_decode(was->powers[block]);
            add_silence(causes, silence, length);
        }
    }
}

static bool is_partial(const struct slice *slice, int band, int pitched) {
    const int16_t *level = &slice->levels[band];
    return level[0] >= pitched && level[0] > level[-1] && level[0] >= level[1];
}

void causes_weigh_partials(struct causes *causes, const struct moment *moment) {
    const struct layout *layout = moment->layout;
    const struct slice *was = moment->expected[NOW];
    const struct slice *is = moment->actual[NOW];
    int pitched =
        (int)most(slice_pitched_level(was, layout->bands), slice_pitched_level(is, layout->bands));
    double energy = 0;
    for (int band = 1; band + 1 < layout->bands; band++) {
        if (is_partial(was, band, pitched) &&
            abs(is->levels[band] - was->levels[band]) < STEADY_DB * LEVEL_STEPS_PER_DB &&
            is->levels[band] >= pitched) {
            double ratio = slice_partial_hz(is, layout, band) / slice_partial_hz(was, layout, band);
            int64_t cents = within(llround(1200 * log2(ratio)), -MOST_CENTS, MOST_CENTS);
            causes->votes[MOST_CENTS + cents] += (float)sqrt(level_decode(was->levels[band]));
            energy += level_decode(was->levels[band]) * layout->hop;
        }
    }
    causes->voting_energy += energy;
    causes->voting_moments += energy > 0;
}

/* The cents below which that share of the votes lies. */
static int quantile(const struct causes *causes, double share) {
    double total = 0;
    for (size_t i = 0; i < COUNT_OF(causes->votes); i++) {
        total += causes->votes[i];
    }
    double below = 0;
    for (int cents = -MOST_CENTS; cents <= MOST_CENTS; cents++) {
        below += causes->votes[MOST_CENTS + cents];
        if (below > share * total) {
            return cents;
        }
    }
    return 0;
}

void causes_finish(const struct causes *causes, struct finding found[FINDING_KINDS], double energy,
                   double residual_energy) {
    if (causes->dropout.weight > dropout_share * residual_energy) {
        found[FOUND_DROPOUT] = causes->dropout;
    }
    int median = quantile(causes, 0.5);
    bool agree = quantile(causes, 1 - majority) > 0 || quantile(causes, majority) < 0;
    bool has_quorum =
        causes->voting_energy > quorum * energy && causes->voting_moments >= LEAST_MOMENTS;
    if (agree && has_quorum && abs(median) >= LEAST_CENTS && abs(median) < MOST_CENTS) {
        found[FOUND_TUNING] = found[FOUND_RESIDUAL];
        found[FOUND_TUNING].weight = 1;
        found[FOUND_TUNING].amount = median;
        found[FOUND_TUNING].hz = 0;
    }
}
