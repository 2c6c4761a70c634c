#include "plugins/audio/likeness/outline.h"

#include <stdlib.h>

void outline_init(struct outline *outline, int rate, int channels, int64_t frames, int version) {
    *outline =
        (struct outline){.version = version, .rate = rate, .channels = channels, .frames = frames};
    /* A short sound with many channels keeps fewer samples, so that its reference stays small. */
    int64_t affordable = 1700 / channels + frames / 16 - 190;
    outline->attack_length = (int)within(affordable / 2, 12, MAX_EXCERPT);
    outline->end_length =
        version == FIRST_VERSION ? (int)within(affordable / 4, 6, USUAL_SHIFT) : USUAL_SHIFT;
    outline->of = memory_new((size_t)channels, sizeof *outline->of);
}

void outline_dispose(struct outline *outline) {
    free(outline->of);
    *outline = (struct outline){0};
}

static int take_excerpt(struct excerpt *excerpt, struct sound *sound, int channel, int64_t start,
                        int length) {
    float samples[MAX_EXCERPT];
    if (sound_read_channel(sound, channel, start, length, samples) < 0) {
        return -1;
    }
    for (int i = 0; i < length; i++) {
        excerpt->peak = larger(fabsf(samples[i]), excerpt->peak);
    }
    for (int i = 0; i < length && excerpt->peak > 0; i++) {
        excerpt->steps[i] = (int16_t)lroundf(samples[i] / excerpt->peak * EXCERPT_STEPS);
    }
    return 0;
}

int outline_take(struct outline *outline, struct sound *sound, const struct survey *survey) {
    outline_init(outline, sound->rate, sound->channels, survey->frames, LATEST_VERSION);
    outline->hiss = survey->hiss;
    int ends = outline->end_length;
    for (int channel = 0; channel < outline->channels; channel++) {
        struct channel_outline *of = &outline->of[channel];
        of->sum = survey->channels[channel].sum;
        of->energy = survey->channels[channel].energy;
        of->peak = survey_peak(&survey->channels[channel]);
        of->onset = survey_find_onset(survey, sound, channel);
        if (of->onset < 0 || take_excerpt(&of->head, sound, channel, 0, ends) != 0 ||
            take_excerpt(&of->attack, sound, channel, outline_attack_start(outline, channel),
                         outline->attack_length) != 0 ||
            take_excerpt(&of->tail, sound, channel, outline->frames - ends, ends) != 0) {
            return -1;
        }
    }
    return 0;
}

int64_t outline_onset(const struct outline *outline) {
    float loudest = 0;
    for (int channel = 0; channel < outline->channels; channel++) {
        loudest = larger(outline->of[channel].peak, loudest);
    }
    int64_t onset = outline->frames;
    for (int channel = 0; channel < outline->channels; channel++) {
        if (outline->of[channel].peak >= 0.23F * loudest) {
            onset = least(onset, outline->of[channel].onset);
        }
    }
    return onset;
}
