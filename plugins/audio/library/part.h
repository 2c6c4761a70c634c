/* The part of a sound that an assertion or a measurement looks at. */
#ifndef PLUGINS_AUDIO_LIBRARY_PART_H
#define PLUGINS_AUDIO_LIBRARY_PART_H

#include "plugins/audio/library/call.h"
#include "plugins/audio/measurement/wave.h"

struct part {
    struct input input;
    struct survey survey;
    float *samples; /* of the last wave */
};

/* Any may be TINE_UNSET. */
struct part_bounds {
    double channel;
    double from;
    double to;
};

#define WHOLE_SOUND ((struct part_bounds){TINE_UNSET, TINE_UNSET, TINE_UNSET})

/* Fails on a NaN or an infinity, and on a sound of no frames, of which anything would be true.
 * Close the part even after a failure; a zeroed one may be closed too. */
int part_open(struct part *part, struct call *call, struct tine_sound source,
              struct part_bounds bounds);
int part_open_even_if_empty(struct part *part, struct call *call, struct tine_sound source,
                            struct part_bounds bounds);
void part_close(struct part *part);

/* One channel, which lasts until the next is asked for. */
int part_wave(struct part *part, int channel, struct wave *wave);

/* Adds a line about a channel. `frame` is where in the part the fault lies, or -1. */
PRINTF_LIKE(4, 5)
void part_complain(const struct part *part, int channel, int64_t frame, const char *format, ...);

#endif
