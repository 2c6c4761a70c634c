#include "plugins/audio/likeness/shift.h"

#include <stdlib.h>

static const float loudest_dither = 0.002F;

static int known_count(const struct shift *shift) {
    const struct outline *expected = shift->expected;
    return (int)least(least(abs(shift->lag), expected->end_length), expected->frames);
}

/* The first of the frames that were pushed off and that the outline knows. */
static int64_t first_known(const struct shift *shift) {
    return shift->lag > 0 ? shift->expected->frames - known_count(shift) : 0;
}

static float known_sample(const struct shift *shift, int channel, int index) {
    const struct channel_outline *of = &shift->expected->of[channel];
    if (shift->lag < 0) {
        return excerpt_sample(&of->head, index);
    }
    return excerpt_sample(&of->tail, shift->expected->end_length - known_count(shift) + index);
}

/* Where in the actual sound a circular buffer would have them. */
static int64_t first_wrapped(const struct shift *shift) {
    return shift->lag > 0 ? 0 : shift->expected->frames + shift->lag;
}

int shift_init(struct shift *shift, const struct sides *sides, int lag) {
    *shift = (struct shift){.lag = lag, .expected = sides->expected};
    if (!sides->sound || lag == 0 || known_count(shift) < abs(lag)) {
        return 0;
    }
    double from_silence = 0;
    double from_wrapped = 0;
    for (int channel = 0; channel < sides->expected->channels; channel++) {
        float let_in[USUAL_SHIFT];
        if (sound_read_channel(sides->sound, channel, first_wrapped(shift), abs(lag), let_in) < 0) {
            return -1;
        }
        for (int i = 0; i < abs(lag); i++) {
            from_silence += pow(let_in[i], 2);
            from_wrapped += pow(let_in[i] - known_sample(shift, channel, i), 2);
        }
    }
    shift->wraps = from_wrapped < from_silence;
    return 0;
}

/* NULL if the chunk does not hold that frame, from its index `from` on. */
static float *sample_at(struct chunk *chunk, int64_t from, int channel, int64_t frame) {
    int64_t index = frame - chunk->start;
    bool is_held = index >= from && index < chunk->step + chunk->lookahead;
    return is_held ? chunk_plane(chunk, channel) + index : NULL;
}

void shift_restore(const struct shift *shift, struct chunk *chunk, int64_t from) {
    for (int channel = 0; shift->lag != 0 && channel < chunk->sound->channels; channel++) {
        float step = outline_end_peak(&shift->expected->of[channel]) / EXCERPT_STEPS;
        for (int i = 0; i < known_count(shift); i++) {
            float known = known_sample(shift, channel, i);
            float *gone = sample_at(chunk, from, channel, first_known(shift) + shift->lag + i);
            float *wrapped = sample_at(chunk, from, channel, first_wrapped(shift) + i);
            if (gone && fabsf(*gone) <= loudest_dither) {
                *gone = known;
            }
            if (wrapped && shift->wraps) {
                *wrapped = fabsf(*wrapped - known) < step ? 0 : *wrapped - known;
            }
        }
    }
}

struct loss shift_loss(const struct shift *shift, int channel) {
    struct loss loss = {0};
    for (int i = 0; i < known_count(shift); i++) {
        float sample = known_sample(shift, channel, i);
        loss.energy += pow(sample, 2);
        loss.sum += sample;
        loss.peak = larger(fabsf(sample), loss.peak);
    }
    /* A short reference of version 1 may know only a part. The rest is taken to be like it. */
    double scale = (double)least(abs(shift->lag), USUAL_SHIFT) / fmax(known_count(shift), 1);
    return (struct loss){loss.energy * scale, loss.sum * scale, loss.peak};
}

struct span shift_lost_span(const struct shift *shift, const struct sides *sides, int window) {
    int64_t frames = sides->expected->frames;
    int lag = shift->lag;
    if (abs(lag) <= USUAL_SHIFT || abs(lag) + window > frames / 2) {
        return (struct span){0};
    }
    if (lag < 0) {
        return (struct span){0, -lag};
    }
    return (struct span){most(sides->actual->frames, frames) - lag, frames};
}
