/* What differs between two sounds: the worst of each kind in each lane. */
#ifndef PLUGINS_AUDIO_LIKENESS_FINDINGS_H
#define PLUGINS_AUDIO_LIKENESS_FINDINGS_H

#include "plugins/audio/likeness/outline.h"

#include <stdbool.h>

/* In the order of a report, but for the most telling. Amounts are actual over expected, in dB
 * unless noted. */
enum finding_kind {
    /* These only explain the others. */
    FOUND_SWAP,    /* the channel whose sound this one has */
    FOUND_TUNING,  /* cents, of most partials */
    FOUND_BITS,    /* how many are left */
    FOUND_DROPOUT, /* samples */

    FOUND_POLARITY,
    FOUND_DELAY, /* samples */
    FOUND_ONSET, /* seconds */
    FOUND_BAND,
    FOUND_PITCH, /* cents */
    FOUND_EDGE,
    FOUND_POWER,
    FOUND_DC, /* full scale */
    FOUND_LEVEL,
    FOUND_PEAK,
    FOUND_WAVEFORM,
    FOUND_RESIDUAL, /* against full scale */
    FINDING_KINDS
};

#define DROPOUT_DB (-12)

struct finding {
    double weight; /* above 0 if there is a finding; the heaviest is reported */
    double amount;
    double from; /* seconds */
    double to;
    double at; /* where it is worst */
    double hz;
    int band;
    bool to_or_from_silence;
};

struct findings {
    struct channel_names names;
    int channels;
    double tolerance; /* multiplies every limit */
    int rate;
    int64_t frames[2]; /* the expected and the actual length */
    struct finding (*of)[FINDING_KINDS];
};

void findings_init(struct findings *findings, struct channel_names names,
                   const struct sides *sides);
void findings_dispose(struct findings *findings);

/* Whether the sounds differ. The rest of this file only chooses what to say of it. */
bool findings_any(const struct findings *findings);
bool findings_in_lane(const struct findings *findings, int lane);

/* Whether there is such a finding, and it does more than repeat another. */
bool findings_reported(const struct findings *findings, int lane, enum finding_kind kind);

/* -1 if none is reported. The mix speaks only when no channel does. */
int findings_worst_lane(const struct findings *findings, enum finding_kind kind);

/* The kind that opens a report; FINDING_KINDS if the sounds are alike. */
int findings_foremost(const struct findings *findings);

/* Adds a line for each kind, in a musician's words. */
void findings_describe(struct buffer *message, const struct findings *findings);

#endif
