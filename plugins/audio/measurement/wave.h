/* What the measurements work on: one channel, whole in memory, with every sample finite. */
#ifndef PLUGINS_AUDIO_MEASUREMENT_WAVE_H
#define PLUGINS_AUDIO_MEASUREMENT_WAVE_H

#include <stdint.h>

struct wave {
    const float *samples;
    int64_t frames;
    int rate;
};

static inline double wave_energy(struct wave wave) {
    double energy = 0;
    for (int64_t i = 0; i < wave.frames; i++) {
        energy += (double)wave.samples[i] * wave.samples[i];
    }
    return energy;
}

#endif
