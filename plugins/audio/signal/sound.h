/* A sound in a file or in memory, read a piece at a time. */
#ifndef PLUGINS_AUDIO_SIGNAL_SOUND_H
#define PLUGINS_AUDIO_SIGNAL_SOUND_H

#include "plugins/audio/signal/problem.h"

#include <sndfile.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    MAX_CHANNELS = 1024,
    MIN_RATE = 100,
    MAX_RATE = 1536000
};

struct sound {
    const char *name;
    struct buffer *why;
    int rate;

    /* The part that readers see: at first, all of it. */
    int first_channel;
    int channels;
    int64_t first;
    int64_t end; /* INT64_MAX until the end of a file has been met */

    SF_INFO stored;
    const float *samples;
    const char *path;
    SNDFILE *file;
    FILE *bytes; /* the same file, undecoded */
    int64_t position;
    float *interleaved;
};

/* `name` is for messages. All arguments are borrowed. Close the sound even after a failure. */
int sound_open(struct sound *sound, const char *path, const char *name, struct buffer *why);
int sound_wrap(struct sound *sound, const float *samples, size_t frames, int channels, int rate,
               const char *name, struct buffer *why);
void sound_close(struct sound *sound);

/* Undoes any narrowing. */
void sound_select_all(struct sound *sound);

/* Reads `count` frames from `start`, channel c going to `planes + c * stride`. Outside the sound
 * all is silence. Returns how many of the frames lie before its end, or -1. */
int64_t sound_read(struct sound *sound, int64_t start, int64_t count, float *planes,
                   int64_t stride);

/* The same for one channel. */
int64_t sound_read_channel(struct sound *sound, int channel, int64_t start, int64_t count,
                           float *samples);

static inline struct channel_names sound_channel_names(const struct sound *sound) {
    return (struct channel_names){sound->first_channel, sound->stored.channels};
}

/* Whether libsndfile recognises the file. */
bool sound_recognised(const char *path);

#endif
