#include "plugins/audio/signal/transform.h"

#include "plugins/audio/signal/numbers.h"
#include "runtime/support/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Of FFTW, only the execution of a plan is thread-safe. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

static const double cosine_terms[][4] = {
    [WINDOW_HANN] = {0.5, -0.5},
    [WINDOW_BLACKMAN] = {0.42, -0.5, 0.08},
    [WINDOW_BLACKMAN_HARRIS] = {0.35875, -0.48829, 0.14128, -0.01168},
};

static void *aligned_floats(int count) {
    size_t size = (size_t)count * sizeof(float);
    void *memory = NULL;
    if (posix_memalign(&memory, 64, size) != 0) {
        memory_exhausted();
    }
    return memset(memory, 0, size);
}

static struct transform_room *room_of(struct transform *transform, int worker) {
    struct transform_room *room = &transform->rooms[worker];
    if (!room->input) {
        room->input = aligned_floats(transform->size);
        room->paired = aligned_floats(2 * transform->bins);
        room->mirrored = aligned_floats(2 * transform->bins);
        room->real = aligned_floats(transform->bins);
        room->imaginary = aligned_floats(transform->bins);
        room->power = aligned_floats(transform->bins);
    }
    return room;
}

void transform_init(struct transform *transform, enum window_shape shape, int length, int size,
                    double gain) {
    *transform = (struct transform){.length = length, .size = size, .bins = size / 2 + 1};
    transform->window = aligned_floats(length);
    const double *terms = cosine_terms[shape];
    for (int i = 0; i < length; i++) {
        double once = cos(2 * M_PI * i / length);
        double twice = 2 * once * once - 1;
        double thrice = 2 * once * twice - once;
        double height = terms[0] + terms[1] * once + terms[2] * twice + terms[3] * thrice;
        transform->window[i] = (float)(gain * height);
    }
    transform->cosines = aligned_floats(transform->bins);
    transform->sines = aligned_floats(transform->bins);
    for (int bin = 0; bin < transform->bins; bin++) {
        transform->cosines[bin] = (float)(cos(2 * M_PI * bin / size) / 2);
        transform->sines[bin] = (float)(sin(2 * M_PI * bin / size) / 2);
    }
    struct transform_room *room = room_of(transform, 0);
    pthread_mutex_lock(&planner);
    transform->plan =
        fftwf_plan_dft_1d(size / 2, (void *)room->input, room->paired, FFTW_FORWARD, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner);
    if (!transform->plan) {
        memory_exhausted();
    }
}

void transform_dispose(struct transform *transform) {
    if (transform->plan) {
        pthread_mutex_lock(&planner);
        fftwf_destroy_plan(transform->plan);
        pthread_mutex_unlock(&planner);
    }
    for (int worker = 0; worker < MAX_WORKERS; worker++) {
        free(transform->rooms[worker].input);
        free(transform->rooms[worker].paired);
        free(transform->rooms[worker].mirrored);
        free(transform->rooms[worker].real);
        free(transform->rooms[worker].imaginary);
        free(transform->rooms[worker].power);
    }
    free(transform->window);
    free(transform->cosines);
    free(transform->sines);
    *transform = (struct transform){0};
}

/* From the spectrum of the pairs to that of the samples. FFTW's own real transform does the same
 * with narrow vectors, which takes as long as all the rest, or longer. */
WIDE static void separate(const struct transform *transform, struct transform_room room) {
    int last = transform->bins - 1;
    memcpy(room.paired[last], room.paired[0], sizeof(fftwf_complex));
#pragma omp simd
    for (int bin = 0; bin <= last; bin++) {
        memcpy(room.mirrored[bin], room.paired[last - bin], sizeof(fftwf_complex));
    }
    const float *cosines = transform->cosines;
    const float *sines = transform->sines;
#pragma omp simd
    for (int bin = 0; bin <= last; bin++) {
        const float *own = room.paired[bin];
        const float *mirror = room.mirrored[bin];
        float odd_real = own[1] + mirror[1];
        float odd_imaginary = mirror[0] - own[0];
        float real =
            (own[0] + mirror[0]) / 2 + cosines[bin] * odd_real + sines[bin] * odd_imaginary;
        float imaginary =
            (own[1] - mirror[1]) / 2 + cosines[bin] * odd_imaginary - sines[bin] * odd_real;
        room.real[bin] = real;
        room.imaginary[bin] = imaginary;
        room.power[bin] = real * real + imaginary * imaginary;
    }
}

WIDE static void apply_window(const struct transform *transform, const float *samples,
                              float *input) {
    const float *window = transform->window;
#pragma omp simd
    for (int i = 0; i < transform->length; i++) {
        input[i] = window[i] * samples[i];
    }
}

float *transform_power(struct transform *transform, int worker, const float *samples) {
    struct transform_room room = *room_of(transform, worker);
    apply_window(transform, samples, room.input);
    fftwf_execute_dft(transform->plan, (void *)room.input, room.paired);
    separate(transform, room);
    return room.power;
}

WIDE static void take_roots(float *values, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        values[i] = sqrtf(values[i]);
    }
}

float *transform_magnitudes(struct transform *transform, int worker, const float *samples) {
    float *values = transform_power(transform, worker, samples);
    take_roots(values, transform->bins);
    return values;
}
