/* Finds how late one sound is against another, and checks the waveform at each onset. */
#ifndef PLUGINS_AUDIO_LIKENESS_ALIGN_H
#define PLUGINS_AUDIO_LIKENESS_ALIGN_H

#include "plugins/audio/likeness/encounter.h"
#include "plugins/audio/likeness/findings.h"

enum {
    MOST_LAGS = 6
};

/* The onsets of a steady or a slow sound fit at several lags. The likeliest comes first. */
struct alignment {
    int lags[MOST_LAGS];
    int count;
};

int align_sounds(struct alignment *alignment, const struct sides *sides);

/* Notes how each onset differs, if the sound is `lag` frames late. */
int align_check(struct findings *findings, const struct sides *sides, int lag);

#endif
