/* Cuts a sound into slices, in bounded memory. */
#ifndef PLUGINS_AUDIO_LIKENESS_SLICER_H
#define PLUGINS_AUDIO_LIKENESS_SLICER_H

#include "plugins/audio/likeness/shift.h"
#include "plugins/audio/likeness/slice.h"
#include "plugins/audio/signal/transform.h"

struct slicer {
    const struct layout *layout;
    struct shift shift;
    int workers;
    struct chunk chunk;
    struct transform transform;
    float *signs; /* 1 or -1, at random */
    float *mixes; /* a window for each worker */
    struct slice *batch;
    int64_t batch_count;
    int64_t batch_next;
    int64_t remaining;
};

/* How many slices before the layout's first are needed to see all that a delay lets in. */
int64_t slicer_lead(const struct layout *layout, int lag);

/* The slices begin with that lead. A zeroed slicer may be disposed of too. */
void slicer_init(struct slicer *slicer, struct sound *sound, int64_t frames,
                 const struct layout *layout, struct shift shift, int workers);
void slicer_dispose(struct slicer *slicer);

/* Fills one slice for each lane. Returns 1, or 0 after the last, or -1. */
int slicer_next(struct slicer *slicer, struct slice *lanes);

#endif
