#include "plugins/audio/compare.h"

#include "plugins/audio/features/score.h"
#include "plugins/audio/likeness/align.h"
#include "plugins/audio/likeness/speed.h"
#include "plugins/audio/signal/draft.h"

#include <stdlib.h>

locale_t locale_enter_c(void) {
    /* glibc hands out one static object for this locale: it cannot fail, and needs no freeing. */
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static bool formats_agree(const struct input *expected, const struct input *actual) {
    const struct summary *was = &expected->summary;
    const struct summary *is = &actual->summary;
    if (was->rate != is->rate) {
        message_break(actual->why);
        buffer_format(actual->why, "the rate is %d Hz, expected %d Hz", is->rate, was->rate);
    }
    if (was->channels != is->channels) {
        message_break(actual->why);
        buffer_format(actual->why, "the number of channels is %d, expected %d", is->channels,
                      was->channels);
    }
    return was->rate == is->rate && was->channels == is->channels;
}

static enum audio_verdict compare_features(const struct walk *walk, unsigned features,
                                           const struct audio_options *options) {
    double thresholds[FEATURE_COUNT];
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        thresholds[feature] = options_threshold(options, feature);
    }
    struct scoring scoring = {&walk->expected->summary.set, &walk->actual->summary.set, features,
                              thresholds, input_channel_names(walk->expected)};
    return features_agree(walk->actual->why, &scoring) ? AUDIO_ALIKE : AUDIO_DIFFERENT;
}

static struct sides sides_of(const struct walk *walk, const struct audio_options *options) {
    return (struct sides){
        .expected = &walk->expected->summary.outline,
        .actual = &walk->actual->summary.outline,
        .sound = walk->actual->is_reference ? NULL : &walk->actual->sound,
        .allowed_shift = options->has_shift ? options->shift : USUAL_SHIFT,
    };
}

static bool judge_all(void *judge, const struct moment *moment) {
    judge_moment(judge, moment);
    return true;
}

static bool judge_until_different(void *judge, const struct moment *moment) {
    return judge_moment(judge, moment);
}

/* Initialises the findings, and sets the walk's shift. */
static int find_differences(struct findings *findings, struct walk *walk, int lag,
                            const struct audio_options *options, walk_visit *visit) {
    struct sides sides = sides_of(walk, options);
    findings_init(findings, input_channel_names(walk->expected), &sides);
    findings->tolerance = options->tolerance > 0 ? options->tolerance : 1;
    /* The slices of a reference lie where its onset has put them. */
    int64_t delay = outline_onset(sides.actual) - outline_onset(sides.expected);
    int slices_lag = !sides.sound && llabs(delay) <= sides.allowed_shift ? (int)delay : lag;
    if (shift_init(&walk->shift, &sides, slices_lag) != 0 ||
        align_check(findings, &sides, lag) != 0) {
        return -1;
    }
    struct judge judge;
    judge_init(&judge, findings, &sides, &walk->shift, sides.sound || delay == lag);
    judge_totals(&judge);
    bool is_settled = visit == judge_until_different && findings_any(findings);
    int status = is_settled ? 0 : walk_slices(walk, visit, &judge);
    judge_finish(&judge);
    return status;
}

/* The sounds are alike if any of the other lags makes them so. */
static enum audio_verdict try_other_lags(struct walk *walk, const struct alignment *alignment,
                                         const struct audio_options *options) {
    for (int i = 1; i < alignment->count && !walk->actual->is_reference; i++) {
        struct walk other = *walk;
        struct findings findings;
        int status =
            find_differences(&findings, &other, alignment->lags[i], options, judge_until_different);
        bool differs = findings_any(&findings);
        findings_dispose(&findings);
        if (status != 0 || !differs) {
            *walk = other;
            return status != 0 ? AUDIO_UNUSABLE : AUDIO_ALIKE;
        }
    }
    return AUDIO_DIFFERENT;
}

static enum audio_verdict compare_by_default(struct comparison *comparison,
                                             const struct audio_options *options) {
    struct walk *walk = &comparison->walk;
    struct sides sides = sides_of(walk, options);
    struct alignment alignment;
    if (align_sounds(&alignment, &sides) != 0) {
        return AUDIO_UNUSABLE;
    }
    struct findings findings;
    enum audio_verdict verdict = AUDIO_UNUSABLE;
    if (find_differences(&findings, walk, alignment.lags[0], options, judge_all) == 0) {
        verdict = findings_any(&findings) ? try_other_lags(walk, &alignment, options) : AUDIO_ALIKE;
    }
    if (verdict == AUDIO_DIFFERENT && speed_check(&findings, &sides) != 0) {
        verdict = AUDIO_UNUSABLE;
    }
    int kind = findings_foremost(&findings);
    if (verdict == AUDIO_DIFFERENT && kind != FINDING_KINDS) {
        comparison->lane = findings_worst_lane(&findings, kind);
        comparison->foremost = findings.of[comparison->lane][kind];
        findings_describe(walk->expected->why, &findings);
    }
    findings_dispose(&findings);
    return verdict;
}

enum audio_verdict audio_compare(struct comparison *comparison, struct input *expected,
                                 struct input *actual, const struct audio_options *options) {
    if (actual->is_reference && !expected->is_reference) {
        struct input *reference = actual;
        actual = expected;
        expected = reference;
    }
    *comparison = (struct comparison){.walk = {expected, actual, .workers = options->workers}};
    struct recipe recipe = expected->is_reference
                               ? options_recipe(options, &expected->summary.recipe)
                               : options->recipe;
    if (options_check(options, &recipe, expected->why) != 0) {
        return AUDIO_UNUSABLE;
    }
    enum audio_verdict first = input_summarise(expected, &recipe, options->workers);
    enum audio_verdict second = input_summarise(actual, &recipe, options->workers);
    if (first == AUDIO_UNUSABLE || second == AUDIO_UNUSABLE) {
        return AUDIO_UNUSABLE;
    }
    if (!formats_agree(expected, actual) || first != AUDIO_ALIKE || second != AUDIO_ALIKE) {
        return AUDIO_DIFFERENT;
    }
    comparison->comparable = true;
    return recipe.features ? compare_features(&comparison->walk, recipe.features, options)
                           : compare_by_default(comparison, options);
}

int audio_extract(struct input *input, const struct recipe *recipe, int workers, const char *path) {
    if (input->is_reference) {
        return PROBLEM(input->why, input->name, "is a reference already, not a sound");
    }
    if (input_summarise(input, recipe, workers) != AUDIO_ALIKE) {
        return -1;
    }
    struct draft draft;
    int status = draft_open(&draft, path, input->why);
    if (status == 0) {
        status = reference_write(draft.file, &input->summary, &input->sound, workers);
    }
    return draft_close(&draft, status);
}

enum audio_verdict audio_compare_files(struct buffer *message, const char *expected,
                                       const char *actual) {
    locale_t locale = locale_enter_c();
    struct buffer why = {0};
    struct input inputs[2] = {0};
    enum audio_verdict verdict = AUDIO_UNUSABLE;
    if (input_open(&inputs[0], expected, &why) == 0 && input_open(&inputs[1], actual, &why) == 0) {
        struct comparison comparison;
        verdict = audio_compare(&comparison, &inputs[0], &inputs[1], &(struct audio_options){0});
    }
    buffer_add_string(message, buffer_string(&why));
    input_close(&inputs[0]);
    input_close(&inputs[1]);
    buffer_dispose(&why);
    uselocale(locale);
    return verdict;
}

bool audio_is_sound_file(const char *path) {
    return sound_recognised(path);
}
