/* A channel's expected excerpts beside what the actual sound has around the same places. */
#ifndef PLUGINS_AUDIO_LIKENESS_ENCOUNTER_H
#define PLUGINS_AUDIO_LIKENESS_ENCOUNTER_H

#include "plugins/audio/likeness/outline.h"

struct encounter {
    const struct sides *sides;
    const struct channel_outline *expected;
    int reach;     /* the largest lag that can be tried */
    int64_t start; /* of the attack */
    double energy; /* of the attack */
    double gain;   /* of the actual channel as a whole */
    float expected_attack[MAX_EXCERPT];
    float *attack;
    float *tail;
};

struct overlap {
    double expected;
    double actual;
    double product;
};

void overlap_add(struct overlap *sums, double expected, double actual);

/* Sets the expected `channel` against the actual sound's `source` channel. Returns 1, or 0 if the
 * attack is too quiet to judge, or -1. Close it in any case. */
int encounter_open(struct encounter *encounter, const struct sides *sides, int channel, int source);
void encounter_close(struct encounter *encounter);

/* A shift that is not allowed is looked for too, so that it can be named. */
static inline int encounter_reach(const struct sides *sides) {
    return (int)most(sides->allowed_shift, USUAL_SHIFT);
}

/* Sums over the attack, with the actual sound taken to be `lag` frames late. */
struct overlap encounter_overlap(const struct encounter *encounter, int lag);

/* Whether a lag has left too little of the attack to go by. */
static inline bool encounter_is_mostly_gone(const struct encounter *encounter,
                                            struct overlap sums) {
    return sums.expected <= encounter->energy / 8;
}

/* The energy of the difference over that of the expected samples, the actual ones being scaled. */
double overlap_misfit(struct overlap sums, double scale);

struct misfits {
    double upright;
    double inverted;
};

/* The same for a lag, in both polarities, whether or not the level has changed. */
struct misfits encounter_misfits(const struct encounter *encounter, int lag);

#endif
