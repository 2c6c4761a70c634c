#include "suites/unit/audio_kit.h"

#include "runtime/support/arena.h"
#include "suites/unit/scratch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct arena arena;
static unsigned short seed[3] = {0x707, 0x707, 0x707};

static void release(void) {
    arena_dispose(&arena);
}

TCase *audio_case(Suite *suite, const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, scratch_enter, scratch_remove);
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_set_timeout(tests, 120);
    suite_add_tcase(suite, tests);
    return tests;
}

double kit_random(void) {
    return 2 * erand48(seed) - 1;
}

struct clip clip_new(int frames, int channels, int rate) {
    size_t size = ((size_t)frames * (size_t)channels + 1) * sizeof(float);
    return (struct clip){arena_alloc(&arena, size), frames, channels, rate};
}

static double voice_at(enum voice voice, double hz, double time) {
    double cycles = hz * time;
    double in_beat = fmod(time, 0.125);
    switch (voice) {
    case VOICE_SAW:
        return cycles - floor(cycles) - 0.5;
    case VOICE_SQUARE:
        return cycles - floor(cycles) < 0.5 ? 0.5 : -0.5;
    case VOICE_SWEEP:
        return 0.5 * sin(2 * M_PI * cycles * (0.2 + 2 * time));
    case VOICE_PLUCKS:
        return 0.7 * sin(2 * M_PI * hz * in_beat) * exp(-25 * in_beat);
    case VOICE_NOISE:
        return 0.5 * kit_random();
    case VOICE_BURSTS:
        return in_beat < 0.07 ? 0.6 * kit_random() : 0;
    case VOICE_QUIET:
        return 0.004 * sin(2 * M_PI * cycles);
    default:
        return 0.5 * sin(2 * M_PI * cycles);
    }
}

struct clip clip_of(enum voice voice, double hz, int frames, int channels, int rate) {
    struct clip clip = clip_new(frames, channels, rate);
    for (int channel = 0; channel < channels; channel++) {
        for (int frame = 0; frame < frames; frame++) {
            *clip_at(clip, frame, channel) = (float)voice_at(voice, hz, (double)frame / rate);
        }
        hz *= 1.25;
    }
    return clip;
}

struct clip clip_moved(struct clip clip, int delay, int frames) {
    struct clip moved = clip_new(frames, clip.channels, clip.rate);
    int first = delay > 0 ? delay : 0;
    int end = clip.frames + delay < frames ? clip.frames + delay : frames;
    if (end > first) {
        memcpy(clip_at(moved, first, 0), clip_at(clip, first - delay, 0),
               (size_t)(end - first) * (size_t)clip.channels * sizeof(float));
    }
    return moved;
}

void clip_save(struct clip clip, const char *path, int format) {
    SF_INFO info = {.samplerate = clip.rate, .channels = clip.channels, .format = format};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    ck_assert_msg(file, "%s: %s", path, sf_strerror(NULL));
    ck_assert_int_eq(sf_writef_float(file, clip.samples, clip.frames), clip.frames);
    ck_assert_int_eq(sf_close(file), 0);
}

static int wrap(struct input *input, struct clip clip, struct buffer *why) {
    return input_wrap(input, clip.samples, (size_t)clip.frames, clip.channels, clip.rate, why);
}

void clip_extract(struct clip clip, const char *path, struct recipe recipe) {
    struct buffer why = {0};
    struct input input;
    int status = wrap(&input, clip, &why) != 0 ? -1 : audio_extract(&input, &recipe, 2, path);
    ck_assert_msg(status == 0, "%s", buffer_string(&why));
    input_close(&input);
    buffer_dispose(&why);
}

static struct outcome outcome_of(enum audio_verdict verdict, struct buffer *why) {
    struct outcome outcome = {verdict, arena_string(&arena, buffer_string(why))};
    buffer_dispose(why);
    return outcome;
}

struct outcome clip_compare(const char *expected, struct clip actual,
                            const struct audio_options *options) {
    static const struct audio_options defaults;
    struct buffer why = {0};
    struct input inputs[2] = {0};
    enum audio_verdict verdict = AUDIO_UNUSABLE;
    if (input_open(&inputs[0], expected, &why) == 0 && wrap(&inputs[1], actual, &why) == 0) {
        struct comparison comparison;
        verdict = audio_compare(&comparison, &inputs[0], &inputs[1], options ? options : &defaults);
    }
    input_close(&inputs[0]);
    input_close(&inputs[1]);
    return outcome_of(verdict, &why);
}

struct outcome files_compare(const char *expected, const char *actual) {
    struct buffer why = {0};
    enum audio_verdict verdict = audio_compare_files(&why, expected, actual);
    return outcome_of(verdict, &why);
}

struct buffer kit_read(const char *path) {
    struct buffer read = {0};
    ck_assert_int_eq(file_read(&read, path, 1 << 26), 0);
    struct buffer kept = {arena_copy(&arena, buffer_string(&read), read.size), read.size, 0};
    buffer_dispose(&read);
    return kept;
}

void kit_write(const char *path, const void *bytes, size_t size) {
    ck_assert_int_eq(file_replace(path, bytes, size), 0);
}

void kit_require(struct outcome outcome, enum audio_verdict verdict, const char *text, int line) {
    ck_assert_msg(outcome.verdict == verdict && strstr(outcome.message, text),
                  "line %d: expected verdict %d with \"%s\", got %d with \"%s\"", line, verdict,
                  text, outcome.verdict, outcome.message);
}

struct clip clip_copy(struct clip clip) {
    return clip_moved(clip, 0, clip.frames);
}

struct clip clip_scaled(struct clip clip, int channel, int from, int to, double factor) {
    clip = clip_copy(clip);
    for (int i = from * clip.channels; i < to * clip.channels; i++) {
        clip.samples[i] *= channel < 0 || i % clip.channels == channel ? (float)factor : 1;
    }
    return clip;
}

struct clip clip_mapped(struct clip clip, double (*map)(double sample)) {
    clip = clip_copy(clip);
    for (int i = 0; i < clip.frames * clip.channels; i++) {
        clip.samples[i] = (float)map(clip.samples[i]);
    }
    return clip;
}

struct clip clip_with_sample(struct clip clip, int frame, float added) {
    clip = clip_copy(clip);
    *clip_at(clip, frame, clip.channels - 1) += added;
    return clip;
}

double kit_dither(double sample) {
    return round(sample * 32768 + (kit_random() + kit_random()) / 2) / 32768;
}

void kit_require_verdicts(const struct change *changes, size_t count, enum audio_verdict verdict) {
    for (size_t i = 0; i < count; i++) {
        struct outcome outcome = clip_compare("a.ref", changes[i].clip, NULL);
        ck_assert_msg(outcome.verdict == verdict, "%s: verdict %d: %s", changes[i].name,
                      outcome.verdict, outcome.message);
    }
}
