#include "plugins/audio/likeness/align.h"

#include <math.h>
#include <stdlib.h>

static const double rounding_misfit = 1e-7;
static const double close_misfit = 1e-4;
static const double poor_misfit = 0.2;
static const double least_correlation = 0.5;

/* A misfit that is so many times another is no matter of chance. */
static const double far_worse = 20;

/* How well a sound fits at each lag that is within reach. */
struct fit {
    const struct sides *sides;
    int reach;
    double *misfits;
    int lag; /* the likeliest */
    bool is_inverted;
};

static struct fit fit_new(const struct sides *sides) {
    int reach = encounter_reach(sides);
    return (struct fit){sides, reach, .misfits = memory_new(2 * (size_t)reach + 1, sizeof(double))};
}

static double misfit_at(const struct fit *fit, int lag) {
    return fit->misfits[fit->reach + lag] + rounding_misfit;
}

static int64_t growth_of(const struct sides *sides) {
    return sides->actual->frames - sides->expected->frames;
}

/* A steady tone fits as well a period away. The likeliest lag is the change in length, then none.
 */
static double cost_at(const struct fit *fit, int lag) {
    double other_doubt = 2.2 + 0.64 * abs(lag) / fit->reach;
    return misfit_at(fit, lag) * (lag == growth_of(fit->sides) ? 1 : lag == 0 ? 1.5 : other_doubt);
}

static bool is_listed(const struct alignment *alignment, int lag) {
    for (int i = 0; i < alignment->count; i++) {
        if (alignment->lags[i] == lag) {
            return true;
        }
    }
    return false;
}

/* Up to `limit`, and apart from those that are listed; 0 if there is none. */
static int likeliest_lag(const struct fit *fit, int limit, const struct alignment *listed) {
    int best = 0;
    double least_cost = INFINITY;
    for (int lag = -limit; lag <= limit; lag++) {
        if (cost_at(fit, lag) < least_cost && !is_listed(listed, lag)) {
            best = lag;
            least_cost = cost_at(fit, lag);
        }
    }
    return best;
}

static bool is_poor(const struct fit *fit, int lag) {
    return !(misfit_at(fit, lag) < poor_misfit);
}

/* The fit in the polarity that suits better. Free its misfits. */
static struct fit fit_channel(const struct encounter *encounter) {
    struct fit upright = fit_new(encounter->sides);
    struct fit inverted = fit_new(encounter->sides);
    for (int lag = -encounter->reach; lag <= encounter->reach; lag++) {
        struct misfits misfits = encounter_misfits(encounter, lag);
        upright.misfits[encounter->reach + lag] = misfits.upright;
        inverted.misfits[encounter->reach + lag] = misfits.inverted;
    }
    upright.lag = likeliest_lag(&upright, encounter->reach, &(struct alignment){0});
    inverted.lag = likeliest_lag(&inverted, encounter->reach, &(struct alignment){0});
    /* A detuned tone fits upside down at some lag or other; a true inversion fits far better. */
    bool is_likely = inverted.lag == 0 || inverted.lag == growth_of(encounter->sides);
    inverted.is_inverted =
        !is_poor(&inverted, inverted.lag) &&
        cost_at(&inverted, inverted.lag) * (is_likely ? 1 : 100) < cost_at(&upright, upright.lag);
    free(inverted.is_inverted ? upright.misfits : inverted.misfits);
    return inverted.is_inverted ? inverted : upright;
}

/* The mean of the channels' fits, by their energy. Its own lag is the smallest of theirs. */
struct joint_fit {
    struct fit fit;
    double energy;
    double least_misfit; /* if each channel could have a lag of its own */
};

static void join(struct joint_fit *joint, const struct encounter *encounter) {
    struct fit fit = fit_channel(encounter);
    if (joint->energy == 0 || abs(fit.lag) < abs(joint->fit.lag)) {
        joint->fit.lag = fit.lag;
    }
    joint->energy += encounter->energy;
    double share = encounter->energy / joint->energy;
    joint->least_misfit += (misfit_at(&fit, fit.lag) - joint->least_misfit) * share;
    for (int i = 0; i <= 2 * fit.reach; i++) {
        joint->fit.misfits[i] += (fit.misfits[i] - joint->fit.misfits[i]) * share;
    }
    free(fit.misfits);
}

static void list_lags(struct alignment *alignment, const struct joint_fit *joint) {
    const struct fit *fit = &joint->fit;
    int limit = fit->sides->allowed_shift;
    int best = likeliest_lag(fit, limit, alignment);
    int first = is_poor(fit, best) ? 0 : best;
    /* Where the channels disagree, no lag between theirs describes the fault. */
    if (misfit_at(fit, best) > far_worse * joint->least_misfit) {
        first = abs(fit->lag) <= limit ? fit->lag : 0;
    }
    alignment->lags[alignment->count++] = first;
    while (joint->energy > 0 && alignment->count < MOST_LAGS) {
        int lag = likeliest_lag(fit, limit, alignment);
        if (is_listed(alignment, lag) || is_poor(fit, lag) ||
            misfit_at(fit, lag) > far_worse * misfit_at(fit, best)) {
            return;
        }
        alignment->lags[alignment->count++] = lag;
    }
}

int align_sounds(struct alignment *alignment, const struct sides *sides) {
    *alignment = (struct alignment){0};
    struct joint_fit joint = {.fit = fit_new(sides), .least_misfit = rounding_misfit};
    int audible = 0;
    for (int channel = 0; audible >= 0 && channel < sides->expected->channels; channel++) {
        struct encounter encounter;
        audible = encounter_open(&encounter, sides, channel, channel);
        if (audible > 0) {
            join(&joint, &encounter);
        }
        encounter_close(&encounter);
    }
    list_lags(alignment, &joint);
    free(joint.fit.misfits);
    return audible < 0 ? -1 : 0;
}

static bool same_energy(const struct channel_outline *a, const struct channel_outline *b) {
    return fabs(a->energy - b->energy) < 0.002 * a->energy;
}

/* Notes the channel whose sound has come to `source`, if there is one. */
static int find_swap(struct findings *findings, const struct sides *sides, int source) {
    for (int channel = 0; channel < sides->expected->channels; channel++) {
        if (channel == source ||
            !same_energy(&sides->expected->of[channel], &sides->actual->of[source])) {
            continue;
        }
        struct encounter encounter;
        int audible = encounter_open(&encounter, sides, channel, source);
        bool fits =
            audible > 0 && overlap_misfit(encounter_overlap(&encounter, 0), 1) < close_misfit;
        encounter_close(&encounter);
        if (audible < 0) {
            return -1;
        }
        if (fits) {
            findings->of[source][FOUND_SWAP] = (struct finding){.weight = 1, .amount = channel};
            break;
        }
    }
    return 0;
}

static double attack_power(const struct encounter *encounter) {
    return encounter->energy / encounter->sides->expected->attack_length;
}

static double attack_seconds(const struct encounter *encounter) {
    return (double)encounter->expected->onset / encounter->sides->expected->rate;
}

static void check_fit(struct finding *found, const struct encounter *encounter, int lag) {
    struct fit fit = fit_channel(encounter);
    double dither_misfit =
        pow(2 * (ONE_STEP + sides_hiss(encounter->sides)), 2) / attack_power(encounter);
    struct finding miss = {.weight = 1, .at = attack_seconds(encounter)};
    if (fit.is_inverted) {
        found[FOUND_POLARITY] = miss;
    } else if (misfit_at(&fit, fit.lag) < poor_misfit / far_worse &&
               misfit_at(&fit, lag) > far_worse * misfit_at(&fit, fit.lag) + dither_misfit) {
        miss.amount = fit.lag - lag;
        found[FOUND_DELAY] = miss;
    }
    free(fit.misfits);
}

static void check_shape(struct finding *found, const struct encounter *encounter, int64_t onset,
                        int lag) {
    const struct sides *sides = encounter->sides;
    struct overlap sums = encounter_overlap(encounter, lag);
    bool is_other = sums.product <= least_correlation * sqrt(sums.expected * sums.actual);
    bool is_drowned = attack_power(encounter) < pow(2 * sides_hiss(sides), 2);
    if (!is_other || is_drowned || encounter_is_mostly_gone(encounter, sums) ||
        found[FOUND_POLARITY].weight > 0) {
        return;
    }
    double rate = sides->expected->rate;
    double at = attack_seconds(encounter);
    int64_t delay = onset - encounter->expected->onset - lag;
    if (llabs(delay) > USUAL_SHIFT && encounter->gain > 0.1) {
        found[FOUND_ONSET] =
            (struct finding){.weight = 1, .amount = (double)delay / rate, .at = at};
    }
    found[FOUND_WAVEFORM] = (struct finding){
        .weight = attack_power(encounter),
        .from = (double)encounter->start / rate,
        .to = (double)(encounter->start + sides->expected->attack_length) / rate,
        .at = at,
    };
}

static int check_attack(struct findings *findings, const struct sides *sides, int channel,
                        int lag) {
    struct encounter encounter;
    int audible = encounter_open(&encounter, sides, channel, channel);
    bool has_moved = false;
    if (audible > 0) {
        check_fit(findings->of[channel], &encounter, lag);
        check_shape(findings->of[channel], &encounter, sides->actual->of[channel].onset, lag);
        has_moved = overlap_misfit(encounter_overlap(&encounter, 0), 1) > 10 * close_misfit;
    }
    encounter_close(&encounter);
    return audible < 0 ? -1 : has_moved ? find_swap(findings, sides, channel) : 0;
}

int align_check(struct findings *findings, const struct sides *sides, int lag) {
    int status = 0;
    for (int channel = 0; status == 0 && channel < sides->expected->channels; channel++) {
        status = check_attack(findings, sides, channel, lag);
    }
    return status;
}
