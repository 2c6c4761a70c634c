#ifndef PLUGINS_AUDIO_MEASUREMENT_CLIPPING_H
#define PLUGINS_AUDIO_MEASUREMENT_CLIPPING_H

#include "plugins/audio/measurement/wave.h"

struct clipping {
    int64_t count;
    int64_t first;
};

/* The samples that lie beyond the ceiling, or were cut off at it. */
struct clipping clipping_find(struct wave wave, float ceiling);

#endif
