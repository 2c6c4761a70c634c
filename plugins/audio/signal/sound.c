#include "plugins/audio/signal/sound.h"

#include "plugins/audio/signal/mpeg.h"
#include "plugins/audio/signal/numbers.h"
#include "plugins/audio/signal/truncation.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIECE_SAMPLES = 16384
};

static int accept_format(struct sound *sound) {
    sound->rate = sound->stored.samplerate;
    sound->channels = sound->stored.channels;
    if (sound->channels < 1 || sound->channels > MAX_CHANNELS) {
        return PROBLEM(sound->why, sound->name, "has %d channels; the range is 1 to %d",
                       sound->channels, MAX_CHANNELS);
    }
    if (sound->rate < MIN_RATE || sound->rate > MAX_RATE) {
        return PROBLEM(sound->why, sound->name, "has a rate of %d Hz; the range is %d to %d",
                       sound->rate, MIN_RATE, MAX_RATE);
    }
    return 0;
}

/* libsndfile takes any bytes at all for mu-law if the name ends in .au or .snd. */
static bool is_a_guess(const SF_INFO *info) {
    return info->format == (SF_FORMAT_RAW | SF_FORMAT_ULAW);
}

static int open_bytes(struct sound *sound) {
    sound->bytes = sound->bytes ? sound->bytes : fopen(sound->path, "rbe");
    return sound->bytes ? 0
                        : PROBLEM(sound->why, sound->name, "cannot be read: %s", strerror(errno));
}

static int reopen_mpeg(struct sound *sound) {
    if (open_bytes(sound) != 0) {
        return -1;
    }
    if (!mpeg_states_length(sound->bytes)) {
        sf_close(sound->file);
        sound->file = mpeg_open_unmeasured(sound->bytes, &sound->stored);
    }
    if (!sound->file) {
        return PROBLEM(sound->why, sound->name,
                       "states no length, and cannot be read to its end (%s)", sf_strerror(NULL));
    }
    return 0;
}

static int open_file(struct sound *sound) {
    sound->stored = (SF_INFO){0};
    sound->position = 0;
    sound->file = sf_open(sound->path, SFM_READ, &sound->stored);
    if (!sound->file || is_a_guess(&sound->stored)) {
        return PROBLEM(sound->why, sound->name, "is not audio, or is damaged or cut short (%s)",
                       sound->file ? "it has no header" : sf_strerror(NULL));
    }
    if ((sound->stored.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG) {
        return reopen_mpeg(sound);
    }
    return 0;
}

int sound_open(struct sound *sound, const char *path, const char *name, struct buffer *why) {
    *sound = (struct sound){.name = name, .why = why, .path = path, .end = INT64_MAX};
    if (open_file(sound) != 0 || accept_format(sound) != 0 || open_bytes(sound) != 0) {
        return -1;
    }
    if (truncation_shows(sound->file, &sound->stored, path)) {
        return PROBLEM(why, name, "is cut short: it does not hold what its header announces");
    }
    if (truncation_by_joining(&sound->stored, sound->bytes)) {
        return PROBLEM(
            why, name,
            "holds several streams, of which only the first can be read; decode it to a WAV file");
    }
    sound->interleaved = memory_new(PIECE_SAMPLES, sizeof(float));
    return 0;
}

int sound_wrap(struct sound *sound, const float *samples, size_t frames, int channels, int rate,
               const char *name, struct buffer *why) {
    *sound = (struct sound){.name = name, .why = why, .samples = samples, .end = (int64_t)frames};
    sound->stored = (SF_INFO){.frames = sound->end, .channels = channels, .samplerate = rate};
    if (frames > (size_t)INT64_MAX / MAX_CHANNELS / sizeof(float)) {
        return PROBLEM(why, name, "claims %zu frames, more than memory holds", frames);
    }
    if (frames > 0 && !samples) {
        return PROBLEM(why, name, "claims %zu frames, but its samples are NULL", frames);
    }
    return accept_format(sound);
}

void sound_close(struct sound *sound) {
    if (sound->file) {
        sf_close(sound->file);
    }
    if (sound->bytes) {
        fclose(sound->bytes);
    }
    free(sound->interleaved);
    *sound = (struct sound){0};
}

void sound_select_all(struct sound *sound) {
    sound->first_channel = 0;
    sound->channels = sound->stored.channels;
    sound->first = 0;
    sound->end = sound->path ? INT64_MAX : sound->stored.frames;
}

bool sound_recognised(const char *path) {
    struct buffer ignored = {0};
    struct sound sound = {.name = path, .why = &ignored, .path = path};
    bool recognised = open_file(&sound) == 0;
    sound_close(&sound);
    buffer_dispose(&ignored);
    return recognised;
}

/* Decodes up to `count` frames from where the file stands, and returns how many. */
static int64_t decode(struct sound *sound, float *out, int64_t count) {
    int64_t got = sf_readf_float(sound->file, out, count);
    sound->position += got;
    if (sf_error(sound->file) != SF_ERR_NO_ERROR) {
        return PROBLEM(sound->why, sound->name,
                       "is damaged or cut short after %" PRId64 " frames (%s)", sound->position,
                       sf_strerror(sound->file));
    }
    if (got == count) {
        return got;
    }
    if (sound->position < sound->stored.frames && sound->stored.frames != SF_COUNT_MAX) {
        return PROBLEM(sound->why, sound->name,
                       "is cut short: it holds %" PRId64 " frames of %" PRId64, sound->position,
                       (int64_t)sound->stored.frames);
    }
    sound->end = least(sound->end, sound->position);
    return got;
}

/* A codec with a memory may give other samples after a seek. */
static bool seeks_exactly(const SF_INFO *info) {
    return info->seekable && (info->format & SF_FORMAT_SUBMASK) <= SF_FORMAT_ALAW &&
           (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_SDS &&
           (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_PAF && info->frames != SF_COUNT_MAX;
}

static int reopen(struct sound *sound) {
    int channels = sound->stored.channels;
    sf_close(sound->file);
    if (open_file(sound) != 0) {
        return -1;
    }
    return sound->stored.channels == channels
               ? 0
               : PROBLEM(sound->why, sound->name, "changed while it was being read");
}

static int move_to(struct sound *sound, int64_t frame) {
    if (frame == sound->position) {
        return 0;
    }
    if (seeks_exactly(&sound->stored) && sf_seek(sound->file, frame, SEEK_SET) == frame) {
        sound->position = frame;
        return 0;
    }
    if ((frame < sound->position || sf_error(sound->file)) && reopen(sound) != 0) {
        return -1;
    }
    int64_t piece = PIECE_SAMPLES / sound->stored.channels;
    while (sound->position < least(frame, sound->end)) {
        if (decode(sound, sound->interleaved, least(piece, frame - sound->position)) < 0) {
            return -1;
        }
    }
    return 0;
}

static void deinterleave(const struct sound *sound, const float *frames, int64_t count,
                         float *planes, int64_t stride) {
    int64_t width = sound->stored.channels;
    for (int channel = 0; channel < sound->channels; channel++) {
        const float *from = frames + sound->first_channel + channel;
        float *to = planes + channel * stride;
        for (int64_t i = 0; i < count; i++) {
            to[i] = from[i * width];
        }
    }
}

/* `frame` counts from the start of what is stored. Returns how many frames were read. */
static int64_t read_piece(struct sound *sound, int64_t frame, int64_t count, float *planes,
                          int64_t stride) {
    int width = sound->stored.channels;
    count = least(count, PIECE_SAMPLES / width);
    if (!sound->path) {
        deinterleave(sound, sound->samples + frame * width, count, planes, stride);
        return count;
    }
    if (move_to(sound, frame) != 0) {
        return -1;
    }
    if (width == 1) {
        return decode(sound, planes, count);
    }
    count = decode(sound, sound->interleaved, count);
    deinterleave(sound, sound->interleaved, count, planes, stride);
    return count;
}

static void silence(const struct sound *sound, float *planes, int64_t stride, int64_t count) {
    for (int channel = 0; channel < sound->channels; channel++) {
        memset(planes + channel * stride, 0, (size_t)count * sizeof(float));
    }
}

int64_t sound_read(struct sound *sound, int64_t start, int64_t count, float *planes,
                   int64_t stride) {
    int64_t done = within(-start, 0, count);
    silence(sound, planes, stride, done);
    while (done < count && sound->first + start + done < sound->end) {
        int64_t frame = sound->first + start + done;
        int64_t wanted = least(count - done, sound->end - frame);
        int64_t got = read_piece(sound, frame, wanted, planes + done, stride);
        if (got < 0) {
            return -1;
        }
        done += got;
    }
    silence(sound, planes + done, stride, count - done);
    return done;
}

int64_t sound_read_channel(struct sound *sound, int channel, int64_t start, int64_t count,
                           float *samples) {
    int channels = sound->channels;
    sound->first_channel += channel;
    sound->channels = 1;
    int64_t got = sound_read(sound, start, count, samples, count);
    sound->first_channel -= channel;
    sound->channels = channels;
    return got;
}
