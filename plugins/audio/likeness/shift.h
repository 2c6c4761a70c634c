/* A sound that comes later or earlier than the expected one. In a buffer of fixed length that
 * pushes samples off one end, which is no fault. What it lets in at the other must be silence. */
#ifndef PLUGINS_AUDIO_LIKENESS_SHIFT_H
#define PLUGINS_AUDIO_LIKENESS_SHIFT_H

#include "plugins/audio/likeness/outline.h"

/* Zeroed, it is none. */
struct shift {
    int lag;    /* frames; above 0 if the sound is late */
    bool wraps; /* as in a circular buffer: what is let in is what was pushed off */
    const struct outline *expected;
};

/* Frames of the expected sound, from `first` up to `end`. */
struct span {
    int64_t first;
    int64_t end;
};

int shift_init(struct shift *shift, const struct sides *sides, int lag);

/* Puts back, in a chunk of the actual sound, what was pushed off, as far as the outline has it.
 * The chunk's first `from` frames have been seen to already. */
void shift_restore(const struct shift *shift, struct chunk *chunk, int64_t from);

/* How far a channel's totals may have fallen by what was pushed off. */
struct loss {
    double energy;
    double sum;
    float peak;
};

struct loss shift_loss(const struct shift *shift, int channel);

/* What was pushed off, if that is more than can be put back and leaves most of the sound to judge.
 * Otherwise it is empty. */
struct span shift_lost_span(const struct shift *shift, const struct sides *sides, int window);

static inline bool span_overlaps(struct span span, int64_t first, int64_t count) {
    return span.first < span.end && first < span.end && first + count > span.first;
}

#endif
