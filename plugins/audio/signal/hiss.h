/* Noise-shaped dither is a hiss near the Nyquist frequency, up to 30 dB above plain dither. To
 * allow for it in every sound would hide faint clicks, so each sound is asked how much it can hold:
 * none unless it has 16 bits, and no more than the treble of its quietest moment. */
#ifndef PLUGINS_AUDIO_SIGNAL_HISS_H
#define PLUGINS_AUDIO_SIGNAL_HISS_H

#include "plugins/audio/signal/chunk.h"

/* It leaves the spectrum below this share of the Nyquist frequency alone. */
#define HISS_BEGINS 0.6

struct hiss {
    float least_treble; /* an RMS amplitude */
    bool has_16_bits;
    uint32_t grids; /* those of few bits on which the samples have lain; see hiss_coarse_bits() */
    bool has_sounded;
    float least_yet; /* with the silence at the end so far; only hiss_add() needs it */
};

/* Takes a sound's chunks in order; the first one initialises `hiss`. */
void hiss_add(struct hiss *hiss, const struct chunk *chunk);

/* The number of bits that hold the samples, if that is from 4 to 14; otherwise 0. */
int hiss_coarse_bits(struct hiss hiss);

/* The treble that may be dither. */
float hiss_of_dither(struct hiss hiss);

#endif
