#include "plugins/audio/measurement/difference.h"

#include "plugins/audio/signal/chunk.h"
#include "plugins/audio/signal/numbers.h"

#include <stdlib.h>

static const double loosest_limit_db = -0.01;

struct channel_difference {
    double expected_energy;
    double energy;
    int64_t beyond_limit;
    int64_t worst;
    float is; /* the samples at the worst frame */
    float was;
};

int difference_check_limit(double db, const char *name, struct buffer *why) {
    if (db <= loosest_limit_db) {
        return 0;
    }
    return PROBLEM(why, name,
                   "%g would let the loudest sound pass; it is in dB against full scale, so give "
                   "one below 0, such as -60 for an amplitude of 0.001",
                   db);
}

static void add_samples(struct channel_difference *channel, const float *is, const float *was,
                        const struct chunk *chunk, double limit) {
    for (int64_t i = 0; i < chunk->frames; i++) {
        double difference = fabs((double)is[i] - was[i]);
        channel->expected_energy += (double)was[i] * was[i];
        channel->energy += difference * difference;
        channel->beyond_limit += difference > limit;
        if (difference > fabs((double)channel->is - channel->was)) {
            channel->worst = chunk->start + i;
            channel->is = is[i];
            channel->was = was[i];
        }
    }
}

static int add_sounds(struct channel_difference *channels, struct sound *actual,
                      struct sound *expected, double limit) {
    struct chunk is;
    struct chunk was;
    chunk_init(&is, actual, 0, 1024, 0);
    chunk_init(&was, expected, 0, 1024, 0);
    int status = 0;
    while ((status = chunk_next(&is)) > 0 && (status = chunk_next(&was)) > 0) {
        for (int channel = 0; channel < actual->channels; channel++) {
            add_samples(&channels[channel], chunk_plane(&is, channel), chunk_plane(&was, channel),
                        &is, limit);
        }
    }
    chunk_dispose(&is);
    chunk_dispose(&was);
    return status;
}

static bool formats_match(const struct sound *is, const struct sound *was) {
    long long frames[] = {is->end - is->first, was->end - was->first};
    if (is->rate == was->rate && is->channels == was->channels && frames[0] == frames[1]) {
        return true;
    }
    problem_say(is->why, is->name,
                "has %lld frames of %d channels at %d Hz, expected %lld of %d at %d Hz", frames[0],
                is->channels, is->rate, frames[1], was->channels, was->rate);
    return false;
}

static void describe(const struct sound *sound, int channel, const struct channel_difference *found,
                     double db) {
    long long frame = sound->first + found->worst;
    message_break(sound->why);
    message_add_channel(sound->why, sound_channel_names(sound), channel);
    buffer_format(
        sound->why,
        ", %.3f s (frame %lld): %.9g, expected %.9g, a difference of %.1f dB; %lld samples ",
        (double)frame / sound->rate, frame, found->is, found->was,
        amplitude_db((double)found->is - found->was), (long long)found->beyond_limit);
    if (db == NO_DIFFERENCE_DB) {
        buffer_add_string(sound->why, "differ");
    } else {
        buffer_format(sound->why, "are above %g dB", db);
    }
}

enum audio_verdict difference_judge(struct sound *actual, struct sound *expected, double db) {
    if (!formats_match(actual, expected)) {
        return AUDIO_DIFFERENT;
    }
    struct channel_difference *channels = memory_new((size_t)actual->channels, sizeof *channels);
    bool readable = add_sounds(channels, actual, expected, pow(10, db / 20)) == 0;
    enum audio_verdict verdict = readable ? AUDIO_ALIKE : AUDIO_UNUSABLE;
    for (int channel = 0; readable && channel < actual->channels; channel++) {
        if (channels[channel].beyond_limit > 0) {
            describe(actual, channel, &channels[channel], db);
            verdict = AUDIO_DIFFERENT;
        }
    }
    free(channels);
    return verdict;
}

int difference_snr(double *db, struct sound *actual, struct sound *expected) {
    if (!formats_match(actual, expected)) {
        return -1;
    }
    struct channel_difference *channels = memory_new((size_t)actual->channels, sizeof *channels);
    int status = add_sounds(channels, actual, expected, 0);
    double signal = 0;
    *db = -SILENCE_DB;
    for (int channel = 0; channel < actual->channels; channel++) {
        signal += channels[channel].expected_energy;
        if (channels[channel].energy > 0) {
            double ratio = channels[channel].expected_energy / channels[channel].energy;
            *db = fmin(*db, amplitude_db(sqrt(ratio)));
        }
    }
    free(channels);
    if (status == 0 && signal == 0) {
        return PROBLEM(actual->why, "the expected sound", "is silent, so there is no signal");
    }
    return status;
}
