/* The checks of the default comparison. Each must hold at its worst point, in every lane. */
#ifndef PLUGINS_AUDIO_LIKENESS_JUDGE_H
#define PLUGINS_AUDIO_LIKENESS_JUDGE_H

#include "plugins/audio/likeness/moment.h"
#include "plugins/audio/likeness/shift.h"

struct judge {
    struct findings *findings;
    const struct sides *sides;
    struct layout layout;
    const struct shift *shift;
    struct span lost; /* is not judged */
    bool sees_residual;
    double hiss; /* at the moment that is being judged */
    struct lane *lanes;
};

/* `is_exact` says that the slices of both sides lie at the same samples. */
void judge_init(struct judge *judge, struct findings *findings, const struct sides *sides,
                const struct shift *shift, bool is_exact);

/* Completes the findings and frees the judge. */
void judge_finish(struct judge *judge);

/* Level, peak and DC offset. */
void judge_totals(struct judge *judge);

/* Takes each lane's moments in order. Returns false once it finds that the lane differs. */
bool judge_moment(struct judge *judge, const struct moment *moment);

/* The power that is added to both sides of a band: what is far below the rest is not heard. */
double moment_floor(const struct moment *moment);
double moment_band_change_db(const struct moment *moment, int band, double floor);

#endif
