/* Names for a difference that the checks have found: a dropout, or a change of tuning. */
#ifndef PLUGINS_AUDIO_LIKENESS_CAUSES_H
#define PLUGINS_AUDIO_LIKENESS_CAUSES_H

#include "plugins/audio/likeness/moment.h"

enum {
    MOST_CENTS = 100
};

/* Of one channel. Zeroed, it has seen nothing. */
struct causes {
    struct finding silence;          /* the latest stretch in which samples fell silent */
    struct finding dropout;          /* that which took the most energy */
    float votes[2 * MOST_CENTS + 1]; /* of the partials, for how far they have moved */
    double voting_energy;
    int64_t voting_moments;
};

/* Takes moments in order. The sound ends at frame `end`: what is missing there is no dropout. */
void causes_count_silence(struct causes *causes, const struct moment *moment, int64_t end);
void causes_weigh_partials(struct causes *causes, const struct moment *moment);

/* The energies are those of the whole expected channel, and of its residual. */
void causes_finish(const struct causes *causes, struct finding found[FINDING_KINDS], double energy,
                   double residual_energy);

#endif
