#include "plugins/audio/likeness/findings.h"

#include <math.h>
#include <stdlib.h>

static const double brief_seconds = 0.03;

void findings_init(struct findings *findings, struct channel_names names,
                   const struct sides *sides) {
    *findings = (struct findings){
        .names = names,
        .channels = sides->expected->channels,
        .rate = sides->expected->rate,
        .frames = {sides->expected->frames, sides->actual->frames},
    };
    findings->of = memory_new((size_t)findings->channels + 1, sizeof *findings->of);
}

void findings_dispose(struct findings *findings) {
    free(findings->of);
    findings->of = NULL;
}

static bool has(const struct findings *findings, int lane, enum finding_kind kind) {
    return findings->of[lane][kind].weight > 0;
}

bool findings_in_lane(const struct findings *findings, int lane) {
    for (int kind = FOUND_POLARITY; kind < FINDING_KINDS; kind++) {
        if (has(findings, lane, kind)) {
            return true;
        }
    }
    return false;
}

static double span(const struct finding *finding) {
    return finding->to - finding->from;
}

static bool same_change(const struct finding *one, const struct finding *other) {
    return other->weight > 0 && fabs(one->amount - other->amount) < 1.5;
}

/* Nearly any change alters the wave. That is news only if it outlasts the others. */
static bool is_wave_explained(const struct findings *findings, int lane) {
    const struct finding *of = findings->of[lane];
    if (has(findings, lane, FOUND_POLARITY) || has(findings, lane, FOUND_ONSET) ||
        has(findings, lane, FOUND_LEVEL)) {
        return true;
    }
    double longest = 0;
    for (int kind = FOUND_BAND; kind <= FOUND_POWER; kind++) {
        longest = fmax(longest, span(&of[kind]));
    }
    return longest > 0 && span(&of[FOUND_WAVEFORM]) < longest + 2 * brief_seconds;
}

/* Whether a cause that has been named brings such a finding about. */
static bool is_consequence(const struct findings *findings, int lane, enum finding_kind kind) {
    bool is_total = kind == FOUND_LEVEL || kind == FOUND_DC;
    static const enum finding_kind causes[] = {FOUND_SWAP, FOUND_TUNING, FOUND_BITS, FOUND_DELAY};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (has(findings, lane, causes[i])) {
            return kind != causes[i] && (causes[i] == FOUND_SWAP || !is_total);
        }
    }
    return false;
}

/* Whether a finding only repeats another. The one that it repeats is then reported. */
static bool is_echo(const struct findings *findings, int lane, enum finding_kind kind) {
    const struct finding *of = findings->of[lane];
    bool in_bands = has(findings, lane, FOUND_BAND);
    if (!findings_in_lane(findings, lane) || is_consequence(findings, lane, kind)) {
        return true;
    }
    switch (kind) {
    case FOUND_DROPOUT:
        return has(findings, lane, FOUND_ONSET) &&
               span(&of[FOUND_RESIDUAL]) > span(&of[kind]) + 4 * brief_seconds;
    case FOUND_BAND:
        return has(findings, lane, FOUND_DC) && of[kind].band == 0;
    case FOUND_PITCH:
        return ((in_bands || has(findings, lane, FOUND_RESIDUAL)) && span(&of[kind]) < 0.15) ||
               (in_bands && has(findings, lane, FOUND_LEVEL) && fabs(of[kind].amount) < 10);
    case FOUND_EDGE:
        return in_bands && (of[kind].amount < 0 || span(&of[kind]) > brief_seconds ||
                            same_change(&of[kind], &of[FOUND_BAND]));
    case FOUND_POWER:
        return has(findings, lane, FOUND_DROPOUT) ||
               (in_bands && (of[kind].amount > DROPOUT_DB || span(&of[kind]) > brief_seconds));
    case FOUND_DC:
        return has(findings, lane, FOUND_POLARITY);
    case FOUND_PEAK:
        return has(findings, lane, FOUND_LEVEL) &&
               fabs(of[kind].amount) < fabs(of[FOUND_LEVEL].amount) + 0.2;
    case FOUND_WAVEFORM:
        return is_wave_explained(findings, lane);
    default:
        return false;
    }
}

bool findings_reported(const struct findings *findings, int lane, enum finding_kind kind) {
    /* Any change leaves a residual. That is news only if there is nothing else to say. */
    for (int other = 0; kind == FOUND_RESIDUAL && other < FOUND_RESIDUAL; other++) {
        if (has(findings, lane, other) && !is_echo(findings, lane, other)) {
            return false;
        }
    }
    return has(findings, lane, kind) && !is_echo(findings, lane, kind);
}

static bool any_in_channels(const struct findings *findings) {
    for (int lane = 0; lane < findings->channels; lane++) {
        if (findings_in_lane(findings, lane)) {
            return true;
        }
    }
    return false;
}

bool findings_any(const struct findings *findings) {
    return any_in_channels(findings) || findings_in_lane(findings, findings->channels);
}

int findings_worst_lane(const struct findings *findings, enum finding_kind kind) {
    int lanes = findings->channels + !any_in_channels(findings);
    int worst = -1;
    for (int lane = 0; lane < lanes; lane++) {
        if (findings_reported(findings, lane, kind) &&
            (worst < 0 || findings->of[lane][kind].weight > findings->of[worst][kind].weight)) {
            worst = lane;
        }
    }
    return worst;
}

/* Whether a finding is the likely cause of the others in its lane. */
static bool is_telling(const struct findings *findings, int lane, enum finding_kind kind) {
    const struct finding *of = findings->of[lane];
    bool in_bands = findings_reported(findings, lane, FOUND_BAND);
    switch (kind) {
    case FOUND_SWAP:
    case FOUND_TUNING:
    case FOUND_BITS:
    case FOUND_DROPOUT:
    case FOUND_POLARITY:
    case FOUND_DELAY:
    case FOUND_ONSET:
        return true;
    case FOUND_PITCH:
        return !has(findings, lane, FOUND_LEVEL);
    case FOUND_EDGE:
        return in_bands && of[FOUND_BAND].amount > 0 && of[kind].amount > 12 &&
               span(&of[FOUND_BAND]) < 0.2 && !findings_reported(findings, lane, FOUND_POWER);
    case FOUND_POWER:
        return of[kind].amount <= DROPOUT_DB;
    case FOUND_DC:
        return !in_bands;
    case FOUND_PEAK:
        return of[kind].amount < 0 && of[FOUND_BAND].amount > of[kind].amount;
    default:
        return false;
    }
}

int findings_foremost(const struct findings *findings) {
    int first = FINDING_KINDS;
    for (int kind = 0; kind < FINDING_KINDS; kind++) {
        int lane = findings_worst_lane(findings, kind);
        if (lane >= 0 && is_telling(findings, lane, kind)) {
            return kind;
        }
        first = lane >= 0 && kind < first ? kind : first;
    }
    return first;
}
