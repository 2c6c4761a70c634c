#include "plugins/audio/measurement/loudness.h"

#include "plugins/audio/signal/chunk.h"
#include "plugins/audio/signal/numbers.h"

#include <ebur128.h>
#include <stdlib.h>

enum {
    MOST_CHANNELS = 64,
    LOWEST_RATE = 8000,
    RINGING_FRAMES = 64 /* longer than the filter that finds peaks between samples */
};

static const double block_seconds = 0.4;

/* The weights of WAV's layouts for 7 and 8 channels. libebur128 knows those for up to 6, and would
 * leave further channels out. */
static void name_channels(ebur128_state *meter) {
    static const int layouts[][8] = {
        {EBUR128_LEFT, EBUR128_RIGHT, EBUR128_CENTER, EBUR128_UNUSED, EBUR128_Mp180, EBUR128_Mp090,
         EBUR128_Mm090},
        {EBUR128_LEFT, EBUR128_RIGHT, EBUR128_CENTER, EBUR128_UNUSED, EBUR128_Mp135, EBUR128_Mm135,
         EBUR128_Mp090, EBUR128_Mm090},
    };
    unsigned count = meter->channels;
    for (unsigned channel = 0; count > 6 && channel < count; channel++) {
        ebur128_set_channel(meter, channel,
                            count > 8 ? EBUR128_CENTER : layouts[count - 7][channel]);
    }
}

static void require_memory(int status) {
    if (status != EBUR128_SUCCESS) {
        memory_exhausted();
    }
}

/* A meter that has heard the sound and then `silence` frames, or NULL. */
static ebur128_state *meter_of(struct sound *sound, int mode, int64_t silence) {
    ebur128_state *meter =
        sound->rate < LOWEST_RATE
            ? NULL
            : ebur128_init((unsigned)sound->channels, (unsigned long)sound->rate, mode);
    if (!meter) {
        problem_say(sound->why, sound->name, "must have %d Hz or more, and at most %d channels",
                    LOWEST_RATE, MOST_CHANNELS);
        return NULL;
    }
    name_channels(meter);
    struct chunk chunk;
    chunk_init(&chunk, sound, 0, 1024, 0);
    float *frames = memory_new((size_t)(chunk.step * sound->channels), sizeof *frames);
    float *zeros = memory_new((size_t)(silence * sound->channels) + 1, sizeof *zeros);
    int status = 0;
    while ((status = chunk_next(&chunk)) > 0) {
        chunk_interleave(&chunk, frames);
        require_memory(ebur128_add_frames_float(meter, frames, (size_t)chunk.frames));
    }
    require_memory(ebur128_add_frames_float(meter, zeros, (size_t)silence));
    free(zeros);
    free(frames);
    chunk_dispose(&chunk);
    if (status != 0) {
        ebur128_destroy(&meter);
    }
    return meter;
}

int loudness_measure(double *lufs, struct sound *sound) {
    ebur128_state *meter = meter_of(sound, EBUR128_MODE_I, 0);
    if (!meter) {
        return -1;
    }
    require_memory(ebur128_loudness_global(meter, lufs));
    ebur128_destroy(&meter);
    *lufs = fmax(*lufs, SILENCE_DB);
    /* libebur128 rounds its blocks to four equal parts, and calls a shorter sound silent. */
    if (sound->end - sound->first < 4 * lround(block_seconds / 4 * sound->rate)) {
        return PROBLEM(sound->why, sound->name, "is shorter than the %g s that loudness needs",
                       block_seconds);
    }
    return 0;
}

int true_peak_measure(double *db, struct sound *sound) {
    ebur128_state *meter = meter_of(sound, EBUR128_MODE_TRUE_PEAK, RINGING_FRAMES);
    if (!meter) {
        return -1;
    }
    *db = SILENCE_DB;
    for (unsigned channel = 0; channel < meter->channels; channel++) {
        double peak = 0;
        require_memory(ebur128_true_peak(meter, channel, &peak));
        *db = fmax(*db, amplitude_db(peak));
    }
    ebur128_destroy(&meter);
    return 0;
}
