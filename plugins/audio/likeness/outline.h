/* What the default comparison knows of a sound as a whole: its totals, and a few of its samples. */
#ifndef PLUGINS_AUDIO_LIKENESS_OUTLINE_H
#define PLUGINS_AUDIO_LIKENESS_OUTLINE_H

#include "plugins/audio/signal/numbers.h"
#include "plugins/audio/signal/survey.h"

enum {
    USUAL_SHIFT = 32, /* frames by which a sound may be early or late, unless an option says */
    MAX_SHIFT = 65536,
    MAX_EXCERPT = 256,
    EXCERPT_STEPS = 1300 /* from zero to an excerpt's peak */
};

#define ONE_STEP (1.0 / 32768) /* of 16 bits */

/* Of the reference format. A sound itself has all that the latest one holds. */
enum {
    FIRST_VERSION = 1,
    VERSION_WITH_TRACES = 2,
    LATEST_VERSION = 2
};

struct excerpt {
    float peak;
    int16_t steps[MAX_EXCERPT];
};

struct channel_outline {
    double sum;
    double energy;
    float peak;
    int64_t onset;
    struct excerpt attack; /* around the onset: for alignment and polarity */
    struct excerpt head;   /* these stand in for what a shift pushes off either end */
    struct excerpt tail;
};

struct outline {
    int version;
    int rate;
    int channels;
    int64_t frames;
    struct hiss hiss;
    int attack_length;
    int end_length;
    struct channel_outline *of;
};

struct sides {
    const struct outline *expected;
    const struct outline *actual;
    struct sound *sound; /* the actual one, or NULL if only its outline is known */
    int allowed_shift;
};

void outline_init(struct outline *outline, int rate, int channels, int64_t frames, int version);
void outline_dispose(struct outline *outline);

/* Initialises the outline and fills it from a surveyed sound. */
int outline_take(struct outline *outline, struct sound *sound, const struct survey *survey);

/* The earliest onset among the loud channels. */
int64_t outline_onset(const struct outline *outline);

/* Either side may be the dithered one. */
static inline float sides_hiss(const struct sides *sides) {
    return larger(hiss_of_dither(sides->expected->hiss), hiss_of_dither(sides->actual->hiss));
}

static inline float outline_end_peak(const struct channel_outline *of) {
    return larger(of->head.peak, of->tail.peak);
}

static inline int64_t outline_attack_start(const struct outline *outline, int channel) {
    return outline->of[channel].onset - outline->attack_length / 4;
}

static inline float excerpt_sample(const struct excerpt *excerpt, int64_t index) {
    return excerpt->peak * (float)excerpt->steps[index] / EXCERPT_STEPS;
}

#endif
