/* Synthesised sounds, and short ways to compare them, for the audio units. */
#ifndef SUITES_UNIT_AUDIO_KIT_H
#define SUITES_UNIT_AUDIO_KIT_H

#include "plugins/audio/compare.h"
#include "suites/unit/unit.h"

struct clip {
    float *samples;
    int frames;
    int channels;
    int rate;
};

enum voice {
    VOICE_SINE,
    VOICE_SAW,
    VOICE_SQUARE,
    VOICE_SWEEP,
    VOICE_PLUCKS,
    VOICE_NOISE,
    VOICE_BURSTS,
    VOICE_QUIET,
    VOICE_COUNT
};

/* A test case whose tests each run in an empty folder. Clips and messages last as long as a test.
 */
TCase *audio_case(Suite *suite, const char *name);

struct clip clip_new(int frames, int channels, int rate);

/* Each channel is a major third above the one before. */
struct clip clip_of(enum voice voice, double hz, int frames, int channels, int rate);

/* A copy of any length, `delay` frames later. */
struct clip clip_moved(struct clip clip, int delay, int frames);

/* Each returns a changed copy. */
struct clip clip_copy(struct clip clip);
struct clip clip_mapped(struct clip clip, double (*map)(double sample));

/* Scales frames `from` to `to` of one channel, or of all if `channel` is -1. */
struct clip clip_scaled(struct clip clip, int channel, int from, int to, double factor);

/* Adds to a sample of the last channel. */
struct clip clip_with_sample(struct clip clip, int frame, float added);

static inline float *clip_at(struct clip clip, int frame, int channel) {
    return clip.samples + (ptrdiff_t)frame * clip.channels + channel;
}

/* From -1 to 1, the same in every run. */
double kit_random(void);

double kit_dither(double sample);

void clip_save(struct clip clip, const char *path, int format);
void clip_extract(struct clip clip, const char *path, struct recipe recipe);

struct outcome {
    enum audio_verdict verdict;
    const char *message;
};

/* `options` may be NULL. */
struct outcome clip_compare(const char *expected, struct clip actual,
                            const struct audio_options *options);
struct outcome files_compare(const char *expected, const char *actual);

struct change {
    const char *name;
    struct clip clip;
};

/* Compares each with "a.ref". */
void kit_require_verdicts(const struct change *changes, size_t count, enum audio_verdict verdict);

struct buffer kit_read(const char *path);
void kit_write(const char *path, const void *bytes, size_t size);

#define ck_assert_outcome(call, expected_verdict, text) \
    kit_require(call, expected_verdict, text, __LINE__)
void kit_require(struct outcome outcome, enum audio_verdict verdict, const char *text, int line);

#endif
