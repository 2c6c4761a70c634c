/* The assertions for one property of a sound. Each fails on a NaN or an infinity, and all
 * but the duration on a sound of no frames. */
#include "plugins/audio/features/pitch.h"
#include "plugins/audio/library/part.h"
#include "plugins/audio/measurement/clipping.h"
#include "plugins/audio/measurement/difference.h"
#include "plugins/audio/measurement/response.h"
#include "plugins/audio/signal/numbers.h"

enum {
    OCTAVE_CENTS = 1200,
    FAINT_DB = -60,
    MOST_HEADROOM_DB = 24
};

struct claim {
    struct call call;
    const struct tine_property_options *options;
    struct part part;
    double expected;
    double hz;
    double limit;
};

struct property {
    /* Returns 0 if the property holds in the channel; otherwise adds a line that says why not. */
    int (*check)(struct claim *claim, int channel);
    enum {
        NO_LIMIT,
        LIMIT_WITHIN,
        LIMIT_BELOW
    } limit_option;
    double default_limit;
    /* Refuses a given limit that almost no sound could break. */
    int (*check_limit)(struct claim *claim);
};

static int check_db(struct claim *claim, int channel, const char *what, double db) {
    if (fabs(db - claim->expected) <= claim->limit) {
        return 0;
    }
    part_complain(&claim->part, channel, -1, "%s is %.3f dB, expected %g dB within %g", what, db,
                  claim->expected, claim->limit);
    return -1;
}

static int check_level(struct claim *claim, int channel) {
    const struct survey *survey = &claim->part.survey;
    double power = survey->channels[channel].energy / (double)survey->frames;
    return check_db(claim, channel, "the level", amplitude_db(sqrt(power)));
}

static int check_peak(struct claim *claim, int channel) {
    double peak = survey_peak(&claim->part.survey.channels[channel]);
    return check_db(claim, channel, "the peak", amplitude_db(peak));
}

static int check_duration(struct claim *claim, int channel) {
    double rate = claim->part.input.sound.rate;
    double frames = (double)claim->part.survey.frames;
    if (channel > 0 || fabs(frames - claim->expected * rate) <= claim->limit * rate + 0.5) {
        return 0;
    }
    return PROBLEM(&claim->call.why, claim->part.input.name,
                   "lasts %.7g s (%.0f frames), expected %.7g s (%.0f frames)", frames / rate,
                   frames, claim->expected, claim->expected * rate);
}

static int check_fundamental(struct claim *claim, int channel) {
    double hz = 0;
    if (pitch_measure(&hz, &claim->part.input.sound, &claim->part.survey, channel) != 0) {
        return -1;
    }
    double cents = 1200 * log2(hz / claim->expected);
    if (fabs(cents) <= claim->limit) {
        return 0;
    }
    if (hz == 0) {
        part_complain(&claim->part, channel, -1, "there is no pitch, expected %g Hz",
                      claim->expected);
    } else {
        part_complain(&claim->part, channel, -1,
                      "the fundamental is %.3f Hz, %.1f cents %s of %g Hz", hz, fabs(cents),
                      cents > 0 ? "sharp" : "flat", claim->expected);
    }
    return -1;
}

static int check_silent(struct claim *claim, int channel) {
    double peak = amplitude_db(survey_peak(&claim->part.survey.channels[channel]));
    if (peak <= claim->limit) {
        return 0;
    }
    int64_t onset = survey_find_onset(&claim->part.survey, &claim->part.input.sound, channel);
    part_complain(&claim->part, channel, onset, "sound that peaks at %.1f dB, above %g dB", peak,
                  claim->limit);
    return -1;
}

static int check_no_clipping(struct claim *claim, int channel) {
    struct wave wave;
    if (part_wave(&claim->part, channel, &wave) != 0) {
        return -1;
    }
    struct clipping clipping = clipping_find(wave, (float)pow(10, claim->limit / 20));
    if (clipping.count == 0) {
        return 0;
    }
    part_complain(&claim->part, channel, clipping.first,
                  "the first of %lld clipped samples; the peak is %+.2f dB",
                  (long long)clipping.count,
                  amplitude_db(survey_peak(&claim->part.survey.channels[channel])));
    return -1;
}

static int check_response(struct claim *claim, int channel) {
    struct wave impulse = {(const float[]){1}, 1, claim->part.input.sound.rate};
    struct wave wave;
    struct response response;
    if (part_wave(&claim->part, channel, &wave) != 0 ||
        response_at(&response, wave, impulse, claim->hz, &claim->call.why) != 0) {
        return -1;
    }
    char what[64];
    snprintf(what, sizeof what, "the gain at %g Hz", claim->hz);
    return check_db(claim, channel, what, response.db);
}

static int check_db_limit(struct claim *claim) {
    if (claim->expected - claim->limit > FAINT_DB || claim->expected + claim->limit < 0) {
        return 0;
    }
    return PROBLEM(&claim->call.why, ".within",
                   "%g dB would let everything from %d dB to full scale pass", claim->limit,
                   FAINT_DB);
}

static int check_seconds_limit(struct claim *claim) {
    if (claim->limit <= (claim->expected > 0 ? claim->expected : 1)) {
        return 0;
    }
    return PROBLEM(&claim->call.why, ".within", "is in seconds, and %g is more than the duration",
                   claim->limit);
}

static int check_cents_limit(struct claim *claim) {
    if (claim->limit < OCTAVE_CENTS) {
        return 0;
    }
    return PROBLEM(&claim->call.why, ".within", "%g cents would let a wrong octave pass",
                   claim->limit);
}

static int check_silence_limit(struct claim *claim) {
    return difference_check_limit(claim->limit, ".below", &claim->call.why);
}

static int check_ceiling(struct claim *claim) {
    if (claim->limit <= 0 || (claim->limit > 1 && claim->limit <= MOST_HEADROOM_DB)) {
        return 0;
    }
    return PROBLEM(&claim->call.why, ".below",
                   "%g would let a sound pass that is clipped at full scale; it is in dB, not an "
                   "amplitude, and headroom must be above 1 and up to %d dB",
                   claim->limit, MOST_HEADROOM_DB);
}

static int take_limit(struct claim *claim, const struct property *property) {
    const struct tine_property_options *options = claim->options;
    if (is_set(options->within) && property->limit_option != LIMIT_WITHIN) {
        return PROBLEM(&claim->call.why, ".within", "is no option of this assertion");
    }
    if (is_set(options->below) && property->limit_option != LIMIT_BELOW) {
        return PROBLEM(&claim->call.why, ".below", "is no option of this assertion");
    }
    double given = property->limit_option == LIMIT_WITHIN ? options->within : options->below;
    claim->limit = is_set(given) ? given : property->default_limit;
    if (isnan(claim->limit)) {
        return PROBLEM(&claim->call.why, "the limit", "is NaN");
    }
    return is_set(given) && property->check_limit ? property->check_limit(claim) : 0;
}

static int prepare(struct claim *claim, const struct property *property, struct part *part,
                   struct tine_sound sound) {
    const struct tine_property_options *options = claim->options;
    struct part_bounds bounds = {options->channel, options->from, options->to};
    if (take_limit(claim, property) != 0) {
        return -1;
    }
    return property->check == check_duration
               ? part_open_even_if_empty(part, &claim->call, sound, bounds)
               : part_open(part, &claim->call, sound, bounds);
}

static void settle(struct claim *claim, const struct property *property, struct tine_sound sound) {
    bool ready = prepare(claim, property, &claim->part, sound) == 0;
    bool holds = ready;
    for (int channel = 0; ready && property->check && channel < claim->part.input.sound.channels;
         channel++) {
        holds &= property->check(claim, channel) == 0;
    }
    part_close(&claim->part);
    call_check(&claim->call, holds);
}

void tine_sound_has(tine_site site, struct tine_sound sound, enum tine_property property,
                    double expected, const struct tine_property_options *options) {
    static const struct property properties[] = {
        [TINE_SOUND_LEVEL_DB] = {check_level, LIMIT_WITHIN, 0.1, check_db_limit},
        [TINE_SOUND_PEAK_DB] = {check_peak, LIMIT_WITHIN, 0.1, check_db_limit},
        [TINE_SOUND_DURATION] = {check_duration, LIMIT_WITHIN, 0, check_seconds_limit},
        [TINE_SOUND_FUNDAMENTAL] = {check_fundamental, LIMIT_WITHIN, 2, check_cents_limit},
        [TINE_SOUND_SILENT] = {check_silent, LIMIT_BELOW, -80, check_silence_limit},
        [TINE_SOUND_NO_CLIPPING] = {check_no_clipping, LIMIT_BELOW, 0, check_ceiling},
        [TINE_SOUND_NO_NAN] = {.limit_option = NO_LIMIT},
    };
    struct claim claim = {.options = options, .expected = expected};
    call_begin(&claim.call, site);
    settle(&claim, &properties[property], sound);
}

void tine_sound_responds(tine_site site, struct tine_sound response, double hz, double db,
                         const struct tine_property_options *options) {
    struct claim claim = {.options = options, .expected = db, .hz = hz};
    call_begin(&claim.call, site);
    settle(&claim, &(struct property){check_response, LIMIT_WITHIN, 0.1, check_db_limit}, response);
}

void tine_sounds_differ_below(tine_site site, struct tine_sound actual, struct tine_sound expected,
                              double db, const struct tine_property_options *options) {
    static const struct property property = {.limit_option = NO_LIMIT};
    struct claim claim = {.options = options};
    struct part other = {0};
    call_begin(&claim.call, site);
    bool holds = prepare(&claim, &property, &claim.part, actual) == 0 &&
                 prepare(&claim, &property, &other, expected) == 0 &&
                 difference_check_limit(db, "the limit", &claim.call.why) == 0 &&
                 difference_judge(&claim.part.input.sound, &other.input.sound, db) == AUDIO_ALIKE;
    part_close(&claim.part);
    part_close(&other);
    call_check(&claim.call, holds);
}
