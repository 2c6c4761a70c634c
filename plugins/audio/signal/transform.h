/* Windowed power spectra, with room for each worker of parallel_run() to take its own. */
#ifndef PLUGINS_AUDIO_SIGNAL_TRANSFORM_H
#define PLUGINS_AUDIO_SIGNAL_TRANSFORM_H

#include "plugins/audio/signal/parallel.h"

#include <fftw3.h>

enum window_shape {
    WINDOW_HANN,
    WINDOW_BLACKMAN,
    WINDOW_BLACKMAN_HARRIS
};

struct transform {
    int length; /* of the window, which is padded with zeros to `size` */
    int size;
    int bins;
    float *window;
    float *cosines; /* of each bin's angle, halved */
    float *sines;
    fftwf_plan plan;
    struct transform_room {
        float *input;
        fftwf_complex *paired; /* the spectrum of the samples taken as pairs */
        fftwf_complex *mirrored;
        float *real;
        float *imaginary;
        float *power;
    } rooms[MAX_WORKERS];
};

/* The window peaks at `gain`. A zeroed transform may be disposed of too. */
void transform_init(struct transform *transform, enum window_shape shape, int length, int size,
                    double gain);
void transform_dispose(struct transform *transform);

/* Each returns `bins` values. They, and the real and imaginary parts in the room, are the worker's
 * until its next call. */
float *transform_power(struct transform *transform, int worker, const float *samples);
float *transform_magnitudes(struct transform *transform, int worker, const float *samples);

#endif
