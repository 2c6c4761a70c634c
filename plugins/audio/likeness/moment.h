/* What a check sees at one time: a lane's slices of both sounds. */
#ifndef PLUGINS_AUDIO_LIKENESS_MOMENT_H
#define PLUGINS_AUDIO_LIKENESS_MOMENT_H

#include "plugins/audio/likeness/findings.h"
#include "plugins/audio/likeness/slice.h"

enum {
    BEFORE,
    NOW,
    AFTER,
    NEIGHBOURHOOD
};

/* One lane's slices around a window that starts at frame `start`. */
struct moment {
    const struct layout *layout;
    int lane;
    int64_t start;
    const struct slice *expected[NEIGHBOURHOOD];
    const struct slice *actual[NEIGHBOURHOOD];
};

/* A finding that has only its time: `length` frames from `offset` in the window. */
static inline struct finding moment_dated(const struct moment *moment, int offset, int length) {
    double rate = moment->layout->rate;
    double from = (double)(moment->start + offset);
    return (struct finding){
        .from = from / rate, .to = (from + length) / rate, .at = (from + length / 2.0) / rate};
}

#endif
