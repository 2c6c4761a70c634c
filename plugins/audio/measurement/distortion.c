/* A sine is fitted by least squares, its frequency too, and taken away. There is no window, so the
 * length need not hold whole periods, and a click counts the same wherever it lies. */
#include "plugins/audio/measurement/distortion.h"

#include "plugins/audio/measurement/fourier.h"
#include "plugins/audio/signal/numbers.h"

#include <stdlib.h>

enum {
    FEWEST_PERIODS = 2,
    PADDING = 4,
    MOST_STEPS = 12
};

static const double widest_detuning = 0.01;

enum term {
    COSINE,
    SINE,
    OFFSET,
    PACE, /* radians in half the wave's length */
    TERMS
};

/* How the model changes with each term, and what it leaves of the sample. */
static double residual(double slopes[TERMS], const double fit[TERMS], struct wave wave, int64_t i) {
    double time = 2 * (double)i / (double)wave.frames - 1;
    slopes[COSINE] = cos(fit[PACE] * time);
    slopes[SINE] = sin(fit[PACE] * time);
    slopes[OFFSET] = 1;
    slopes[PACE] = time * (fit[SINE] * slopes[COSINE] - fit[COSINE] * slopes[SINE]);
    return wave.samples[i] - fit[COSINE] * slopes[COSINE] - fit[SINE] * slopes[SINE] - fit[OFFSET];
}

/* Leaves in each row its own unknown alone. One that nothing depends on keeps a row of zeros. */
static void eliminate(double rows[TERMS][TERMS + 1]) {
    for (int pivot = 0; pivot < TERMS; pivot++) {
        for (int row = 0; row < TERMS && rows[pivot][pivot] > 0; row++) {
            double share = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; column <= TERMS; column++) {
                rows[row][column] -= share * rows[pivot][column];
            }
        }
    }
}

/* One step of Gauss and Newton. Returns the power that was left before it. */
static double improve(double fit[TERMS], struct wave wave) {
    double rows[TERMS][TERMS + 1] = {0};
    double energy = 0;
    for (int64_t i = 0; i < wave.frames; i++) {
        double slopes[TERMS];
        double left = residual(slopes, fit, wave, i);
        energy += left * left;
        for (int row = 0; row < TERMS; row++) {
            for (int column = 0; column < TERMS; column++) {
                rows[row][column] += slopes[row] * slopes[column];
            }
            rows[row][TERMS] += slopes[row] * left;
        }
    }
    eliminate(rows);
    for (int term = 0; term < TERMS; term++) {
        fit[term] += rows[term][term] > 0 ? rows[term][TERMS] / rows[term][term] : 0;
    }
    return energy / (double)wave.frames;
}

/* Moves `*hz` to the highest point of the spectrum near it. */
static int find_tone(double *hz, struct wave wave, struct buffer *why) {
    int64_t size = fourier_size_from(PADDING * wave.frames);
    double complex *bins = fourier_bins(wave, size, why);
    if (!bins) {
        return -1;
    }
    double place = *hz / wave.rate * (double)size;
    int64_t best = llround(place * (1 - widest_detuning));
    for (int64_t bin = best; bin < size / 2 && bin <= llround(place * (1 + widest_detuning));
         bin++) {
        best = cabs(bins[bin]) > cabs(bins[best]) ? bin : best;
    }
    free(bins);
    *hz = (double)best * wave.rate / (double)size;
    return 0;
}

int distortion_measure(double *db, struct wave wave, double hz, struct buffer *why) {
    double seconds = (double)wave.frames / wave.rate;
    double margin = FEWEST_PERIODS / seconds;
    if (!(hz >= margin && hz <= wave.rate / 2.0 - margin)) {
        return PROBLEM(why, "the frequency",
                       "%g Hz cannot be measured in %g s at %d Hz; it must lie %g Hz from 0 and "
                       "from half the rate",
                       hz, seconds, wave.rate, margin);
    }
    double found = hz;
    if (find_tone(&found, wave, why) != 0) {
        return -1;
    }
    double fit[TERMS] = {[PACE] = M_PI * found * seconds};
    double before = INFINITY;
    double left = improve(fit, wave);
    for (int step = 1; step < MOST_STEPS && (step < 3 || left < 0.9999 * before); step++) {
        before = left;
        left = improve(fit, wave);
    }
    double power = (fit[COSINE] * fit[COSINE] + fit[SINE] * fit[SINE]) / 2;
    if (!(power > 0 && fabs(fit[PACE] / M_PI / seconds / hz - 1) <= widest_detuning)) {
        return PROBLEM(why, "the sound", "has no tone within 1 %% of %g Hz", hz);
    }
    *db = amplitude_db(sqrt(left / power));
    return 0;
}
