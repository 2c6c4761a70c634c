#include "plugins/audio/measurement/fourier.h"

#include <fftw3.h>
#include <math.h>
#include <pthread.h>

enum {
    LARGEST_SIZE = 1 << 27
};

/* Of FFTW, only the execution of a plan is thread-safe. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

static void transform_in_place(double complex *bins, int size, int direction) {
    pthread_mutex_lock(&planner);
    fftw_plan plan = direction == FFTW_FORWARD
                         ? fftw_plan_dft_r2c_1d(size, (double *)bins, bins, FFTW_ESTIMATE)
                         : fftw_plan_dft_c2r_1d(size, bins, (double *)bins, FFTW_ESTIMATE);
    if (!plan) {
        memory_exhausted();
    }
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    pthread_mutex_unlock(&planner);
}

double complex *fourier_bins(struct wave wave, int64_t size, struct buffer *why) {
    if (size > LARGEST_SIZE) {
        problem_say(why, "the sound", "is too long for this measurement; take a part of it");
        return NULL;
    }
    double complex *bins = memory_new((size_t)size / 2 + 1, sizeof *bins);
    double *samples = (double *)bins;
    for (int64_t i = 0; i < wave.frames; i++) {
        samples[i] = wave.samples[i];
    }
    transform_in_place(bins, (int)size, FFTW_FORWARD);
    return bins;
}

double *fourier_invert(double complex *bins, int64_t size) {
    transform_in_place(bins, (int)size, FFTW_BACKWARD);
    return (double *)bins;
}

struct fourier_point fourier_at(struct wave wave, double hz) {
    double complex turn = cexp(-2 * M_PI * I * hz / wave.rate);
    struct fourier_point point = {0};
    for (int64_t i = wave.frames - 1; i >= 0; i--) {
        point.value = point.value * turn + wave.samples[i];
        point.moment = point.moment * turn + (double)i * wave.samples[i];
    }
    point.moment /= wave.rate;
    return point;
}

int64_t fourier_size_from(int64_t frames) {
    int64_t size = 2;
    while (size < frames) {
        size *= 2;
    }
    return size;
}
