/* The top of the cross-correlation: found among whole frames, and then climbed between them. */
#include "plugins/audio/measurement/delay.h"

#include "plugins/audio/measurement/fourier.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    STEPS = 5
};

static const double least_likeness = 0.2;
static const double closest_rival = 0.98;

struct correlation {
    int64_t size;
    double complex *bins;
    double *values; /* negative lags lie at the end */
};

static int correlate(struct correlation *correlation, struct wave later, struct wave earlier,
                     struct buffer *why) {
    int64_t size = correlation->size = fourier_size_from(later.frames + earlier.frames);
    double complex *bins = correlation->bins = fourier_bins(later, size, why);
    double complex *other = bins ? fourier_bins(earlier, size, why) : NULL;
    if (!other) {
        return -1;
    }
    for (int64_t bin = 0; bin <= size / 2; bin++) {
        other[bin] = bins[bin] = bins[bin] * conj(other[bin]) / (double)size;
    }
    correlation->values = fourier_invert(other, size);
    return 0;
}

static double height(const struct correlation *correlation, int64_t lag) {
    return fabs(correlation->values[(lag + correlation->size) % correlation->size]);
}

/* Whether no neighbour of the same sign is higher. */
static bool is_peak(const struct correlation *correlation, int64_t lag) {
    int64_t size = correlation->size;
    double at = correlation->values[(lag + size) % size];
    return at * (at - correlation->values[(lag + size - 1) % size]) > 0 &&
           at * (at - correlation->values[(lag + size + 1) % size]) >= 0;
}

/* The correlation is a sum of waves, whose slope and curvature are known everywhere: Newton's
 * method finds where the slope is 0. */
static double climb(const struct correlation *correlation, int64_t start) {
    double lag = (double)start;
    double spacing = 2 * M_PI / (double)correlation->size;
    for (int step = 0; step < STEPS; step++) {
        double complex turn = cexp(I * spacing * lag);
        double complex phase = 1;
        double slope = 0;
        double curvature = 0;
        for (int64_t bin = 1; bin < correlation->size / 2; bin++) {
            phase *= turn;
            double complex term = correlation->bins[bin] * phase;
            slope += (double)bin * cimag(term);
            curvature += (double)bin * (double)bin * creal(term);
        }
        lag -= curvature == 0 ? 0 : fmax(-0.3, fmin(0.3, slope / curvature / spacing));
    }
    return lag;
}

static int find_top(double *frames, const struct correlation *correlation, struct wave later,
                    struct wave earlier, struct buffer *why) {
    int64_t best = 0;
    for (int64_t lag = 1 - earlier.frames; lag < later.frames; lag++) {
        best = height(correlation, lag) > height(correlation, best) ? lag : best;
    }
    double top = height(correlation, best);
    if (!(top > least_likeness * sqrt(wave_energy(later) * wave_energy(earlier)))) {
        return PROBLEM(why, "the sounds", "have too little in common to show a delay");
    }
    for (int64_t lag = 1 - earlier.frames; lag < later.frames; lag++) {
        if (lag != best && height(correlation, lag) > closest_rival * top &&
            is_peak(correlation, lag)) {
            return PROBLEM(why, "the sounds",
                           "fit as well at %lld frames as at %lld; measure a delay with noise, a "
                           "sweep or an impulse, which do not repeat",
                           (long long)lag, (long long)best);
        }
    }
    *frames = climb(correlation, best);
    return 0;
}

int delay_measure(double *frames, struct wave later, struct wave earlier, struct buffer *why) {
    struct correlation correlation = {0};
    int status = correlate(&correlation, later, earlier, why);
    if (status == 0) {
        status = find_top(frames, &correlation, later, earlier, why);
    }
    free(correlation.bins);
    free(correlation.values);
    return status;
}
