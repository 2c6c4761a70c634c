#include "plugins/audio/library/part.h"

#include <math.h>
#include <stdlib.h>

static int narrow_in_time(struct part *part, struct part_bounds bounds) {
    struct sound *sound = &part->input.sound;
    if (!is_set(bounds.from) && !is_set(bounds.to)) {
        return 0;
    }
    int status = survey_take(&part->survey, sound, 0);
    double frames = (double)part->survey.frames;
    survey_dispose(&part->survey);
    double first = is_set(bounds.from) ? round(bounds.from * sound->rate) : 0;
    double end = is_set(bounds.to) ? round(bounds.to * sound->rate) : frames;
    if (status != 0) {
        return -1;
    }
    if (!(first >= 0 && first < end && end <= frames)) {
        return PROBLEM(sound->why, sound->name, "lasts %g s, and has no part from %g to %g s",
                       frames / sound->rate, first / sound->rate, end / sound->rate);
    }
    sound->first = (int64_t)first;
    sound->end = (int64_t)end;
    return 0;
}

int part_open_even_if_empty(struct part *part, struct call *call, struct tine_sound source,
                            struct part_bounds bounds) {
    struct sound *sound = &part->input.sound;
    struct audio_options chosen = {0};
    *part = (struct part){0};
    if ((is_set(bounds.channel) && options_set_channel(&chosen, bounds.channel, &call->why) != 0) ||
        call_open(call, &part->input, source) != 0 ||
        selection_apply(&chosen.recipe.selection, sound) != 0 ||
        narrow_in_time(part, bounds) != 0 || survey_take(&part->survey, sound, 0) != 0) {
        return -1;
    }
    return survey_require_finite(&part->survey, sound);
}

int part_open(struct part *part, struct call *call, struct tine_sound source,
              struct part_bounds bounds) {
    if (part_open_even_if_empty(part, call, source, bounds) != 0) {
        return -1;
    }
    if (part->survey.frames == 0) {
        return PROBLEM(&call->why, part->input.name,
                       "has no frames; if that is meant, assert that its duration is 0");
    }
    return 0;
}

void part_close(struct part *part) {
    free(part->samples);
    survey_dispose(&part->survey);
    input_close(&part->input);
}

int part_wave(struct part *part, int channel, struct wave *wave) {
    int64_t frames = part->survey.frames;
    part->samples = memory_resize(part->samples, (size_t)frames, sizeof *part->samples);
    *wave = (struct wave){part->samples, frames, part->input.sound.rate};
    return sound_read_channel(&part->input.sound, channel, 0, frames, part->samples) < 0 ? -1 : 0;
}

void part_complain(const struct part *part, int channel, int64_t frame, const char *format, ...) {
    const struct sound *sound = &part->input.sound;
    struct buffer *why = sound->why;
    message_break(why);
    message_add_channel(why, sound_channel_names(sound), channel);
    if (frame >= 0) {
        frame += sound->first;
        buffer_format(why, ", %.3f s (frame %lld)", (double)frame / sound->rate, (long long)frame);
    }
    buffer_add_string(why, ": ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(why, format, arguments);
    va_end(arguments);
}
