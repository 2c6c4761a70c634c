/* Fourier transforms in double precision. Those of signal/transform.h are faster, but their own
 * noise lies above the stop band of a good resampler. */
#ifndef PLUGINS_AUDIO_MEASUREMENT_FOURIER_H
#define PLUGINS_AUDIO_MEASUREMENT_FOURIER_H

#include "plugins/audio/measurement/wave.h"
#include "plugins/audio/signal/problem.h"

#include <complex.h>

/* The least size that holds the frames and is quick to transform. */
int64_t fourier_size_from(int64_t frames);

/* The wave, padded with zeros to `size`, as size / 2 + 1 bins, for free(). NULL if that is too
 * long. */
double complex *fourier_bins(struct wave wave, int64_t size, struct buffer *why);

/* Turns such bins, in their place, into `size` samples that are `size` times too large. */
double *fourier_invert(double complex *bins, int64_t size);

/* The transform at one frequency. */
struct fourier_point {
    double complex value;
    double complex moment; /* the same of each sample times its time in seconds */
};

struct fourier_point fourier_at(struct wave wave, double hz);

#endif
