#include "tools/regress/sounds.h"

#include "plugins/audio/measurement/difference.h"
#include "plugins/audio/signal/survey.h"

#include <string.h>

/* Sounds that are alike can differ in silence at the end. More than this is no mere padding. */
static const double longest_padding_seconds = 1;

/* Moves the message to the arena, on one line. */
static const char *take_message(struct arena *arena, struct buffer *message) {
    const char *text = "";
    char *rest = buffer_string(message);
    for (const char *line; (line = strtok_r(NULL, "\n", &rest));) {
        text = arena_format(arena, "%s%s%s", text, *text ? "; " : "", line + strspn(line, " "));
    }
    buffer_dispose(message);
    return text;
}

/* Reads the sound to its end. Close it even after a failure. */
static int open_whole(struct sound *sound, const char *path, struct buffer *why) {
    struct survey survey = {0};
    bool readable = sound_open(sound, path, path, why) == 0 &&
                    survey_take(&survey, sound, 0) == 0 &&
                    survey_require_finite(&survey, sound) == 0;
    survey_dispose(&survey);
    if (readable && survey.frames == 0) {
        return PROBLEM(why, path, "is empty: it has a header but no sound");
    }
    return readable ? 0 : -1;
}

const char *sounds_check(struct arena *arena, const char *path) {
    struct buffer why = {0};
    struct sound sound;
    int status = open_whole(&sound, path, &why);
    sound_close(&sound);
    const char *message = take_message(arena, &why);
    return status == 0 ? NULL : message;
}

static int encoding_of(const struct sound *sound) {
    return sound->stored.format & SF_FORMAT_SUBMASK;
}

static const char *encoding_name(const struct sound *sound) {
    SF_FORMAT_INFO info = {.format = encoding_of(sound)};
    return sf_command(NULL, SFC_GET_FORMAT_INFO, &info, sizeof info) == 0 ? info.name : "unknown";
}

static bool is_lossless_to_16_bits(const struct sound *sound) {
    int encoding = encoding_of(sound);
    return encoding == SF_FORMAT_PCM_16 || encoding == SF_FORMAT_PCM_24 ||
           encoding == SF_FORMAT_PCM_32 || encoding == SF_FORMAT_FLOAT ||
           encoding == SF_FORMAT_DOUBLE;
}

/* Says what differs, though it may not be heard. Returns whether that is a change. */
static bool compare_formats(struct buffer *said, const struct sound *was, const struct sound *is) {
    bool changed = false;
    if (encoding_of(was) != encoding_of(is)) {
        message_break(said);
        buffer_format(said, "encoding %s->%s", encoding_name(was), encoding_name(is));
        changed = !is_lossless_to_16_bits(was) || !is_lossless_to_16_bits(is);
    }
    double seconds[] = {(double)was->end / was->rate, (double)is->end / is->rate};
    if (seconds[0] != seconds[1]) {
        message_break(said);
        buffer_format(said, "length %.9g->%.9g s", seconds[0], seconds[1]);
        changed |= fabs(seconds[1] - seconds[0]) > longest_padding_seconds;
    }
    return changed;
}

static enum audio_verdict judge(const struct rule *rule, struct sound *was, struct sound *is) {
    bool format_changed = compare_formats(is->why, was, is);
    is->name = "the sound";
    if (rule->method == METHOD_SAMPLES) {
        return difference_judge(is, was, rule->difference_db);
    }
    message_break(is->why);
    enum audio_verdict verdict = audio_compare_files(is->why, was->path, is->path);
    return verdict == AUDIO_ALIKE && format_changed ? AUDIO_DIFFERENT : verdict;
}

struct file_diff sounds_compare(struct arena *arena, const struct rule *rule, const char *before,
                                const char *after) {
    struct buffer why = {0};
    struct sound was = {0};
    struct sound is = {0};
    bool opened = open_whole(&was, before, &why) == 0 && open_whole(&is, after, &why) == 0;
    enum audio_verdict verdict = opened ? judge(rule, &was, &is) : AUDIO_UNUSABLE;
    sound_close(&was);
    sound_close(&is);
    const char *message = take_message(arena, &why);
    return (struct file_diff){
        .problem = verdict == AUDIO_UNUSABLE ? message : NULL,
        .change = verdict == AUDIO_DIFFERENT ? message : NULL,
        .note = verdict == AUDIO_ALIKE && *message ? message : NULL,
    };
}
