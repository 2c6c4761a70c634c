/* The strongest partial is located precisely in one long spectrum. The fundamental is that
 * frequency over the smallest whole number that makes the other strong partials harmonics. Vibrato
 * and unison scatter the partials, so that no number does: then it is the lowest partial near whose
 * harmonics most of the power lies. */
#include "plugins/audio/features/pitch.h"

#include "plugins/audio/signal/numbers.h"
#include "plugins/audio/signal/transform.h"

#include <stdlib.h>

enum {
    LONGEST_SECONDS = 2,
    SHORTEST_FRAMES = 16,
    LEAST_PADDED_SIZE = 1 << 16,
    HIGHEST_STRONGEST_HARMONIC = 16,
    LOWEST_HZ = 15,
    PROMINENCE = 20 /* the power of a partial over the mean; noise stays below it */
};

/* How far a partial may lie from a harmonic, as a share of the fundamental. */
static const double steady_spread = 0.04;
static const double wavering_spread = 0.1;
static const double most_of_the_power = 0.9;

struct spectrum {
    const float *power;
    int bins;
    int lowest_bin;
};

static bool is_peak(const struct spectrum *spectrum, int bin) {
    const float *power = spectrum->power + bin;
    return power[0] > power[-1] && power[0] >= power[1];
}

/* The top of the parabola through the logarithms around a peak, in bins. */
static double peak_position(const struct spectrum *spectrum, int bin) {
    double below = log(spectrum->power[bin - 1] + 1e-40);
    double at = log(spectrum->power[bin] + 1e-40);
    double above = log(spectrum->power[bin + 1] + 1e-40);
    return bin + (below - above) / (2 * (below - 2 * at + above));
}

/* 0 if no peak stands out. */
static int strongest_peak(const struct spectrum *spectrum) {
    int best = 0;
    double total = 0;
    for (int bin = spectrum->lowest_bin; bin < spectrum->bins - 1; bin++) {
        total += spectrum->power[bin];
        if (is_peak(spectrum, bin) && (!best || spectrum->power[bin] > spectrum->power[best])) {
            best = bin;
        }
    }
    return best && spectrum->power[best] > PROMINENCE * total / spectrum->bins ? best : 0;
}

/* Harmonic n of a naive saw or square has 1/n of the amplitude, and folds back from beyond half
 * the rate. A peak that weak is no sign of a lower fundamental. */
static bool is_strong_partial(const struct spectrum *spectrum, int bin, int strongest) {
    double least_folded_harmonic = (2.0 * (spectrum->bins - 1) - bin) / strongest;
    double share = fmax(0.1, 1.5 / least_folded_harmonic);
    return is_peak(spectrum, bin) &&
           spectrum->power[bin] > share * share * spectrum->power[strongest];
}

static bool has_partial_at(const struct spectrum *spectrum, int strongest, double position) {
    int first = (int)most(spectrum->lowest_bin, lround(position * (1 - steady_spread)));
    for (int bin = first; bin <= lround(position * (1 + steady_spread)); bin++) {
        if (is_strong_partial(spectrum, bin, strongest)) {
            return true;
        }
    }
    return false;
}

/* The share of the strong partials' power that lies near harmonics of the fundamental. */
static double harmonic_share(const struct spectrum *spectrum, int strongest, double fundamental,
                             double spread) {
    int end = (int)least(spectrum->bins - 1, 4 * (int64_t)strongest);
    double total = 0;
    double stray = 0;
    for (int bin = spectrum->lowest_bin; bin < end; bin++) {
        if (is_strong_partial(spectrum, bin, strongest)) {
            double harmonic = peak_position(spectrum, bin) / fundamental;
            total += spectrum->power[bin];
            stray += fabs(harmonic - round(harmonic)) > spread ? spectrum->power[bin] : 0;
        }
    }
    return stray > 0 ? 1 - stray / total : 1;
}

/* Each of these gives 0 if it finds none. */
static double steady_fundamental(const struct spectrum *spectrum, int strongest) {
    for (int harmonic = 1; harmonic <= HIGHEST_STRONGEST_HARMONIC; harmonic++) {
        double fundamental = peak_position(spectrum, strongest) / harmonic;
        if (fundamental >= spectrum->lowest_bin &&
            harmonic_share(spectrum, strongest, fundamental, steady_spread) == 1) {
            return fundamental;
        }
    }
    return 0;
}

static double wavering_fundamental(const struct spectrum *spectrum, int strongest) {
    double position = peak_position(spectrum, strongest);
    for (int harmonic = 2 * HIGHEST_STRONGEST_HARMONIC; harmonic > 1; harmonic--) {
        double fundamental = position / harmonic;
        if (has_partial_at(spectrum, strongest, fundamental) &&
            harmonic_share(spectrum, strongest, fundamental, wavering_spread) >=
                most_of_the_power) {
            return fundamental;
        }
    }
    return 0;
}

static double fundamental_position(const struct spectrum *spectrum) {
    int strongest = strongest_peak(spectrum);
    if (!strongest) {
        return 0;
    }
    double fundamental = steady_fundamental(spectrum, strongest);
    if (fundamental == 0) {
        fundamental = wavering_fundamental(spectrum, strongest);
    }
    return fundamental > 0 ? fundamental : peak_position(spectrum, strongest);
}

/* The mean is weighted as the transform weighs the samples, so that none of it leaks. */
static void remove_offset(float *samples, const struct transform *transform) {
    double sum = 0;
    double weight = 0;
    for (int i = 0; i < transform->length; i++) {
        sum += (double)samples[i] * transform->window[i];
        weight += transform->window[i];
    }
    for (int i = 0; i < transform->length; i++) {
        samples[i] -= (float)(sum / weight);
    }
}

static double fundamental_of(float *samples, int length, int rate) {
    int size = power_of_two_from(fmax(2 * length, LEAST_PADDED_SIZE));
    struct transform transform;
    transform_init(&transform, WINDOW_BLACKMAN_HARRIS, length, size, 1.0 / length);
    remove_offset(samples, &transform);
    struct spectrum spectrum = {
        .power = transform_power(&transform, 0, samples),
        .bins = transform.bins,
        .lowest_bin = (int)((int64_t)LOWEST_HZ * size / rate) + 1,
    };
    double hz = fundamental_position(&spectrum) * rate / size;
    transform_dispose(&transform);
    return hz;
}

int pitch_measure(double *hz, struct sound *sound, const struct survey *survey, int channel) {
    *hz = 0;
    int64_t onset = survey_find_onset(survey, sound, channel);
    if (onset < 0) {
        return -1;
    }
    int64_t length = least(survey->channels[channel].last_sound + 1 - onset,
                           (int64_t)LONGEST_SECONDS * sound->rate);
    if (length < SHORTEST_FRAMES) {
        return 0;
    }
    float *samples = memory_new((size_t)length, sizeof(float));
    int64_t got = sound_read_channel(sound, channel, onset, length, samples);
    if (got >= 0) {
        *hz = fundamental_of(samples, (int)length, sound->rate);
    }
    free(samples);
    return got < 0 ? -1 : 0;
}
