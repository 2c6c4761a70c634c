/* The finest check: what is left when one aligned sound is taken from the other must be no more
 * than dither and rounding leave. It is measured by the slices' traces. */
#ifndef PLUGINS_AUDIO_LIKENESS_RESIDUAL_H
#define PLUGINS_AUDIO_LIKENESS_RESIDUAL_H

#include "plugins/audio/likeness/moment.h"
#include "plugins/audio/likeness/shift.h"

/* Of the overall level. Within it, a change of gain leaves no residual. */
#define LEVEL_LIMIT_DB 0.1

/* The gain that turns one energy into another, as far as that limit. */
double gain_between(double was, double is);

enum {
    RECENT_MOMENTS = 11
};

/* The power of a moment's residual, and that of its loudest band. */
struct remainder {
    int64_t start;
    double power;
    double sound_power;
    double hiss;
};

/* Of one channel. */
struct residual {
    double floor; /* the amplitude that dither may leave */

    /* Of the power in the lowest eighth of the spectrum. Dither leaves little there, but a cast to
     * 16 bits distorts, so it counts for more only if neither side has had one. */
    double low_weight;

    /* The change that the overall level has shown. */
    double gain;
    double gain_doubt; /* as a shift may have lost some energy, or not */

    double end_error; /* the energy that restoring the ends after a shift may add */
    int64_t frames;
    int coarse_bits; /* see hiss_coarse_bits() */

    struct remainder recent[RECENT_MOMENTS]; /* the latest is last */

    /* Over the moments that have failed. */
    struct finding found;
    int64_t misses;
    double power;
    double excesses[MAX_STRIPES];
};

void residual_init(struct residual *residual, const struct sides *sides,
                   const struct layout *layout, int channel, const struct shift *shift);

/* `hiss` is the treble that may be dither at that moment. */
void residual_judge(struct residual *residual, const struct moment *moment, double hiss);

/* Completes the channel's findings. */
void residual_finish(struct residual *residual, const struct layout *layout,
                     struct finding found[FINDING_KINDS]);

#endif
