#ifndef PLUGINS_AUDIO_SIGNAL_NUMBERS_H
#define PLUGINS_AUDIO_SIGNAL_NUMBERS_H

#include "runtime/platform/vectors.h"

#include <math.h>
#include <stdint.h>

#define SILENCE_DB (-200.0)

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t within(int64_t value, int64_t low, int64_t high) {
    return least(most(value, low), high);
}

/* Unlike fmaxf(), this vectorises. */
static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline int power_of_two_from(double size) {
    int power = 2;
    while (power < size) {
        power *= 2;
    }
    return power;
}

static inline double amplitude_db(double amplitude) {
    return fmax(20 * log10(fabs(amplitude)), SILENCE_DB);
}

static inline double power_ratio_db(double power, double base) {
    return 10 * log10(power / base);
}

#endif
