/* ASSERT_SOUNDS_LIKE: the comparison, the evidence of a failure, and --update-refs. */
#include "plugins/audio/library/call.h"
#include "plugins/audio/plot.h"
#include "plugins/audio/signal/save.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <unistd.h>

struct trial {
    struct call call;
    struct audio_options options;
    const char *path;
    bool is_missing;
    struct input expected;
    struct input actual;
    struct comparison comparison;
};

static int take_options(struct audio_options *options, const struct tine_likeness_options *given,
                        struct buffer *why) {
    options->recipe.selection.cut_zeros = given->cut_zeros;
    bool failed =
        (given->features && options_add_features(options, given->features, why) != 0) ||
        (given->thresholds && options_add_thresholds(options, given->thresholds, why) != 0) ||
        (is_set(given->threshold) && options_set_threshold(options, given->threshold, why) != 0) ||
        (is_set(given->tolerance) && options_set_tolerance(options, given->tolerance, why) != 0) ||
        (is_set(given->shift) && options_set_shift(options, given->shift, why) != 0) ||
        (is_set(given->channel) && options_set_channel(options, given->channel, why) != 0) ||
        (is_set(given->silence_threshold) &&
         options_set_silence(options, given->silence_threshold, why) != 0);
    return failed ? -1 : 0;
}

static enum audio_verdict compare(struct trial *trial) {
    struct buffer *why = &trial->call.why;
    trial->comparison = (struct comparison){.walk.actual = &trial->actual};
    trial->is_missing = access(trial->path, F_OK) != 0 && errno == ENOENT;
    if (trial->is_missing) {
        problem_say(why, trial->path, "the reference does not exist yet");
        return AUDIO_UNUSABLE;
    }
    if (input_open(&trial->expected, trial->path, why) != 0) {
        return AUDIO_UNUSABLE;
    }
    return audio_compare(&trial->comparison, &trial->expected, &trial->actual, &trial->options);
}

/* A reference that could be compared keeps its recipe; any other gets that of the options. */
static struct recipe new_recipe(const struct trial *trial, enum audio_verdict verdict) {
    return verdict == AUDIO_DIFFERENT ? trial->actual.summary.recipe : trial->options.recipe;
}

static int check_replaceable(const struct trial *trial, struct buffer *why) {
    if (trial->is_missing || trial->expected.is_reference || sound_can_save_as(trial->path) ||
        text_ends_with(trial->path, ".ref")) {
        return 0;
    }
    return PROBLEM(why, trial->path, "is no .ref, .wav or .flac file, and will not be replaced");
}

/* Whether the sound could become the reference. If not, adds why, unless that has been said. */
static bool is_acceptable(struct trial *trial, const struct recipe *recipe) {
    struct buffer *why = &trial->call.why;
    struct buffer said = *why;
    *why = (struct buffer){0};
    bool acceptable = options_check(&trial->options, recipe, why) == 0 &&
                      check_replaceable(trial, why) == 0 &&
                      input_summarise(&trial->actual, recipe, 1) == AUDIO_ALIKE;
    if (!strstr(buffer_string(&said), buffer_string(why))) {
        message_break(&said);
        buffer_add_string(&said, buffer_string(why));
    }
    buffer_dispose(why);
    *why = said;
    return acceptable;
}

static int is_like_draft(const char *draft, void *context) {
    struct trial *trial = context;
    input_close(&trial->expected);
    trial->path = draft;
    return compare(trial) == AUDIO_ALIKE;
}

static bool update(struct trial *trial, const struct recipe *recipe) {
    const char *draft = tine_draft_ref(trial->path);
    int status = sound_can_save_as(draft) ? sound_save(&trial->actual.sound, draft)
                                          : audio_extract(&trial->actual, recipe, 1, draft);
    if (status == 0) {
        tine_propose_ref(trial->path, draft, is_like_draft, trial);
    }
    return status == 0;
}

/* A name in the case's folder that no earlier failure has taken, without its ending. */
static void choose_stem(struct buffer *path, const char *reference, const char *role) {
    const char *name = basename(reference);
    const char *dot = strrchr(name, '.');
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    for (int number = 1;; number++) {
        path->size = 0;
        buffer_format(path, "%s/%.*s.%s", tine_tmp_path(), length, name, role);
        if (number > 1) {
            buffer_format(path, "-%d", number);
        }
        size_t stem = path->size;
        buffer_add_string(path, ".wav");
        bool is_free = access(buffer_string(path), F_OK) != 0;
        path->size = stem;
        if (is_free) {
            return;
        }
    }
}

static void attach_sound(struct sound *sound, struct buffer *stem) {
    buffer_add_string(stem, ".wav");
    if (sound_save(sound, buffer_string(stem)) == 0) {
        tine_attach(buffer_string(stem), "audio/wav");
    }
}

/* As a copy, since a browser may not play the reference's own format. */
static void keep_expected_sound(struct trial *trial) {
    struct buffer path = {0};
    choose_stem(&path, trial->path, "expected");
    attach_sound(&trial->expected.sound, &path);
    buffer_dispose(&path);
}

static void keep_evidence(struct trial *trial, bool is_drawable) {
    struct buffer caption = {0};
    buffer_add_string(&caption,
                      trial->comparison.comparable ? buffer_string(&trial->call.why) : "");
    struct buffer path = {0};
    choose_stem(&path, trial->path, "actual");
    size_t stem = path.size;
    buffer_add_string(&path, ".png");
    if (is_drawable &&
        plot_comparison(&trial->comparison, buffer_string(&caption), buffer_string(&path)) == 0) {
        tine_attach(buffer_string(&path), "image/png");
    }
    path.size = stem;
    attach_sound(&trial->actual.sound, &path);
    buffer_dispose(&path);
    buffer_dispose(&caption);
}

static bool sounds_like(struct trial *trial) {
    enum audio_verdict verdict = compare(trial);
    if (verdict == AUDIO_ALIKE) {
        tine_confirm_ref(trial->path);
        return true;
    }
    struct recipe recipe = new_recipe(trial, verdict);
    bool acceptable = is_acceptable(trial, &recipe);
    bool can_update = acceptable && !tine_is_temporary(trial->path);
    if (can_update && tine_updating_refs()) {
        return update(trial, &recipe);
    }
    if (can_update) {
        tine_offer_update();
    }
    if (acceptable || !trial->actual.sound.path || verdict == AUDIO_DIFFERENT) {
        keep_evidence(trial, acceptable);
    }
    if (verdict == AUDIO_DIFFERENT && !trial->expected.is_reference) {
        keep_expected_sound(trial);
    }
    return false;
}

void tine_sounds_like(tine_site site, struct tine_sound sound, const char *reference,
                      const struct tine_likeness_options *options) {
    if (!reference || !*reference) {
        tine_check(site, false, "the reference has no name");
        return;
    }
    struct trial trial = {.path = tine_source_path(site, reference)};
    call_begin(&trial.call, site);
    bool holds = take_options(&trial.options, options, &trial.call.why) == 0 &&
                 call_open(&trial.call, &trial.actual, sound) == 0 && sounds_like(&trial);
    input_close(&trial.expected);
    input_close(&trial.actual);
    call_check(&trial.call, holds);
}
