#include "plugins/audio/likeness/slicer.h"

#include "plugins/audio/signal/numbers.h"

#include <stdlib.h>
#include <string.h>

/* Each slice of a run of so many takes its traces under other signs, so that no steady tone can
 * escape them all. */
enum {
    SIGN_OFFSETS = 64,
    SIGN_STRIDE = 8
};

static const float loudest_silence = 1.5F * (float)ONE_STEP;

/* The sequence is part of the reference format. It is not libc's, which a test may replace. */
static float *random_signs(int count) {
    float *signs = memory_new((size_t)count, sizeof *signs);
    uint32_t state = 1;
    for (int i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        signs[i] = state > INT32_MAX ? -1 : 1;
    }
    return signs;
}

int64_t slicer_lead(const struct layout *layout, int lag) {
    return lag > USUAL_SHIFT ? lag / layout->hop + 1 : 0;
}

void slicer_init(struct slicer *slicer, struct sound *sound, int64_t frames,
                 const struct layout *layout, struct shift shift, int workers) {
    *slicer = (struct slicer){.layout = layout, .shift = shift, .workers = workers};
    int64_t lead = slicer_lead(layout, shift.lag);
    int64_t start = layout->start + shift.lag - lead * layout->hop;
    slicer->remaining = lead + layout_slice_count(layout, frames + abs(shift.lag));
    chunk_init(&slicer->chunk, sound, start, layout->hop, layout->hop);
    slicer->chunk.endless = true;
    /* With this gain the bins add up to the mean square of the samples. */
    double gain = sqrt(16.0 / 3) / layout->window;
    transform_init(&slicer->transform, WINDOW_HANN, layout->window, layout->window, gain);
    slicer->signs = random_signs(layout->window + SIGN_OFFSETS * SIGN_STRIDE);
    slicer->mixes = memory_new((size_t)layout->window * MAX_WORKERS, sizeof(float));
    size_t batch_size = (size_t)(slicer->chunk.step / layout->hop * layout->lanes);
    slicer->batch = memory_new(batch_size, sizeof *slicer->batch);
}

void slicer_dispose(struct slicer *slicer) {
    chunk_dispose(&slicer->chunk);
    transform_dispose(&slicer->transform);
    free(slicer->signs);
    free(slicer->mixes);
    free(slicer->batch);
    *slicer = (struct slicer){0};
}

struct band_sums {
    float power;
    float moment; /* about the band's centre, in bins */
};

/* The bins between two centres feed the falling side of one band and the rising side of the next.
 */
static inline void add_span(struct band_sums sums[2], const float *power, int width) {
    float falling = 0;
    float rising = 0;
    float moment = 0;
    float span = (float)width;
#pragma omp simd reduction(+ : falling, rising, moment)
    for (int i = 0; i < width; i++) {
        float fall = power[i] * (span - (float)i);
        falling += fall;
        rising += power[i] * (float)i;
        moment += fall * (float)i;
    }
    sums[0].power += falling / span;
    sums[0].moment += moment / span;
    sums[1].power += rising / span;
    sums[1].moment -= moment / span;
}

WIDE static void measure_bands(struct slice *slice, const struct layout *layout, const float *power,
                               bool with_pitches) {
    struct band_sums sums[MAX_BANDS] = {0};
    const int *centres = layout->centres;
    for (int band = 0; band + 1 < layout->bands; band++) {
        add_span(&sums[band], power + centres[band], centres[band + 1] - centres[band]);
    }
    sums[layout->bands - 1].power += power[layout->hop];
    for (int band = 0; band < layout->bands; band++) {
        slice->levels[band] = level_encode(sums[band].power);
    }
    int pitched = slice_pitched_level(slice, layout->bands);
    for (int band = 1; with_pitches && band < layout->bands; band++) {
        if (slice->levels[band] >= pitched) {
            float offset = sums[band].moment / sums[band].power / (float)centres[band];
            slice->pitches[band] = (int16_t)lroundf(1200 * log2f(1 + offset));
        }
    }
}

WIDE static void measure_blocks(struct slice *slice, const float *samples, const float *signs,
                                int length) {
    for (int block = 0; block < BLOCKS; block++, samples += length, signs += length) {
        float energy = 0;
        float wave = 0;
        float edge = 0;
        int sounding = 0;
#pragma omp simd reduction(+ : energy, wave, sounding) reduction(max : edge)
        for (int i = 0; i < length; i++) {
            energy += samples[i] * samples[i];
            wave += samples[i] * signs[i];
            sounding += fabsf(samples[i]) > loudest_silence;
            edge = larger(fabsf(samples[i] - 2 * samples[i + 1] + samples[i + 2]), edge);
        }
        slice->powers[block] = power_encode(energy / (float)length);
        slice->sounding[block] = (int16_t)sounding;
        slice->edges[block] = edge_encode(edge);
        if (slice->powers[block] > 0) {
            slice->waves[block] = wave_encode(wave, energy);
        }
    }
}

WIDE static void take_traces(struct slice *slice, const struct layout *layout,
                             const struct transform_room *room, const float *signs) {
    const float *real = room->real;
    const float *imaginary = room->imaginary;
    const float *other_signs = signs + layout->hop;
    for (int stripe = 0; stripe < layout->stripes; stripe++) {
        int end = layout->borders[stripe + 1];
        float trace = 0;
#pragma omp simd reduction(+ : trace)
        for (int i = layout->borders[stripe]; i < end; i++) {
            trace += real[i] * signs[i] + imaginary[i] * other_signs[i];
        }
        slice->traces[stripe] = trace;
    }
}

/* They go by the distance from the onset, as the windows do. */
static const float *trace_signs(const struct slicer *slicer, int64_t offset) {
    const struct layout *layout = slicer->layout;
    int64_t frame = slicer->chunk.start + offset - slicer->shift.lag;
    int64_t number =
        (frame - layout->start) / layout->hop - (layout->onset - layout->start) / layout->hop;
    return slicer->signs + (uint64_t)number % SIGN_OFFSETS * SIGN_STRIDE;
}

static const float *mix_down(const struct slicer *slicer, int worker, int64_t offset) {
    int window = slicer->layout->window;
    float share = 1 / (float)slicer->layout->channels;
    float *mix = slicer->mixes + (ptrdiff_t)worker * window;
    memset(mix, 0, (size_t)window * sizeof *mix);
    for (int channel = 0; channel < slicer->layout->channels; channel++) {
        const float *samples = chunk_plane(&slicer->chunk, channel) + offset;
#pragma omp simd
        for (int i = 0; i < window; i++) {
            mix[i] += share * samples[i];
        }
    }
    return mix;
}

static void measure_slice(void *context, int worker, int64_t item) {
    struct slicer *slicer = context;
    const struct layout *layout = slicer->layout;
    int lane = (int)(item % layout->lanes);
    int64_t offset = item / layout->lanes * layout->hop;
    bool is_channel = lane < layout->channels;
    const float *samples =
        is_channel ? chunk_plane(&slicer->chunk, lane) + offset : mix_down(slicer, worker, offset);
    struct slice *slice = &slicer->batch[item];
    *slice = (struct slice){0};
    measure_bands(slice, layout, transform_power(&slicer->transform, worker, samples), is_channel);
    if (is_channel) {
        measure_blocks(slice, samples, slicer->signs, layout->hop / BLOCKS);
        take_traces(slice, layout, &slicer->transform.rooms[worker], trace_signs(slicer, offset));
    }
}

static int fill_batch(struct slicer *slicer) {
    const struct layout *layout = slicer->layout;
    int64_t kept = slicer->chunk.started ? slicer->chunk.lookahead : 0;
    if (chunk_next(&slicer->chunk) < 0) {
        return -1;
    }
    shift_restore(&slicer->shift, &slicer->chunk, kept);
    slicer->batch_next = 0;
    slicer->batch_count = least(slicer->chunk.step / layout->hop, slicer->remaining);
    parallel_run(slicer->workers, slicer->batch_count * layout->lanes, measure_slice, slicer);
    return 0;
}

int slicer_next(struct slicer *slicer, struct slice *lanes) {
    if (slicer->remaining == 0) {
        return 0;
    }
    if (slicer->batch_next == slicer->batch_count && fill_batch(slicer) != 0) {
        return -1;
    }
    int count = slicer->layout->lanes;
    memcpy(lanes, slicer->batch + slicer->batch_next++ * count, (size_t)count * sizeof *lanes);
    slicer->remaining--;
    return 1;
}
