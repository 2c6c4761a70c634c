/* Assertions about sound, with generators and shared fixtures. The manual is docs/audio.md.
 *
 * Build with `pkg-config --cflags --libs tine-audio`. Wherever an assertion takes a sound, it takes
 * a `const struct tine_audio *` or the path of a sound file. */
#ifndef TINE_AUDIO_H
#define TINE_AUDIO_H

#include <tine.h>
#include <tine/internal/audio.h>
#include <tine/internal/realtime.h>

struct tine_audio {
    float *samples; /* interleaved; 1 is full scale */
    size_t frames;
    int channels;
    int rate;
};

/* The shared fixtures, all at 22,050 Hz. Outside Tine's own tree, run with `-p audio`. */

struct tine_stems {
    const char *drums;
    const char *bass;
    const char *vocals;
};

TINE_DECLARE_FIXTURE(const struct tine_audio *, sine_wave);
TINE_DECLARE_FIXTURE(const struct tine_audio *, silent_audio);
TINE_DECLARE_FIXTURE(const struct tine_audio *, click_track_120bpm);
TINE_DECLARE_FIXTURE(const struct tine_audio *, stereo_constant_audio);
TINE_DECLARE_FIXTURE(const char *, small_wav_file);
TINE_DECLARE_FIXTURE(struct tine_stems, stem_files);

/* Each of these ends the case if it cannot do its job. A sound is the caller's to change, and is
 * freed when the case, or the fixture's scope, ends. */

/* Silence. */
TINE_API struct tine_audio *tine_audio_new(size_t frames, int channels, int rate);
TINE_API struct tine_audio *tine_audio_copy(const struct tine_audio *sound);
TINE_API struct tine_audio *tine_audio_load(const char *path);

/* A name that ends in .wav gets 32-bit floats; one in .flac, 24 bits. */
TINE_API void tine_audio_save(const struct tine_audio *sound, const char *path);

/* Generators of mono sound. The sweep is exponential, the impulse is one sample of 1, the noise is
 * white and uniform, and a click is 50 ms of it on each beat. */
TINE_API struct tine_audio *tine_audio_sine(double hz, double amplitude, double seconds, int rate);
TINE_API struct tine_audio *tine_audio_sweep(double from_hz, double to_hz, double amplitude,
                                             double seconds, int rate);
TINE_API struct tine_audio *tine_audio_impulse(double seconds, int rate);
TINE_API struct tine_audio *tine_audio_noise(uint64_t seed, double amplitude, double seconds,
                                             int rate);
TINE_API struct tine_audio *tine_audio_clicks(double bpm, double amplitude, double seconds,
                                              int rate);

/* New sounds from others: one channel, counted from 0; the part between two times in seconds; a
 * mono sound in each of several channels; the channels of two sounds side by side, the shorter
 * padded with silence; and one sound after another. */
TINE_API struct tine_audio *tine_audio_channel(const struct tine_audio *sound, int channel);
TINE_API struct tine_audio *tine_audio_part(const struct tine_audio *sound, double from, double to);
TINE_API struct tine_audio *tine_audio_spread(const struct tine_audio *mono, int channels);
TINE_API struct tine_audio *tine_audio_merge(const struct tine_audio *first,
                                             const struct tine_audio *second);
TINE_API struct tine_audio *tine_audio_join(const struct tine_audio *first,
                                            const struct tine_audio *second);

/* Measurements. One that has no answer ends the case, so that no assertion passes on a stand-in.
 * Silence is -200 dB. These take all channels: */
TINE_API double tine_audio_level_db(const struct tine_audio *sound);
TINE_API double tine_audio_peak_db(const struct tine_audio *sound);
TINE_API double tine_audio_true_peak_db(const struct tine_audio *sound);
TINE_API double tine_audio_loudness_lufs(const struct tine_audio *sound);

/* These give the worst channel's: */
TINE_API double tine_audio_thd_n_db(const struct tine_audio *sound, double hz);
TINE_API double tine_audio_snr_db(const struct tine_audio *actual,
                                  const struct tine_audio *expected);

/* These take mono sounds. The last three tell what a linear system did to an impulse or a sweep,
 * even if it changed the rate; the frames are the output's. */
TINE_API double tine_audio_fundamental_hz(const struct tine_audio *sound);
TINE_API double tine_audio_delay_frames(const struct tine_audio *output,
                                        const struct tine_audio *input);
TINE_API double tine_audio_gain_db(const struct tine_audio *output, const struct tine_audio *input,
                                   double hz);
TINE_API double tine_audio_phase_degrees(const struct tine_audio *output,
                                         const struct tine_audio *input, double hz);
TINE_API double tine_audio_group_delay_frames(const struct tine_audio *output,
                                              const struct tine_audio *input, double hz);

/* Code that takes sound a block at a time. Only `process` is required. */
struct tine_processor {
    /* Gives a fresh state. Without it, the state is `settings`. */
    void *(*start)(void *settings);
    /* Takes all of `frames` interleaved frames, and returns how many it wrote, less than `room`. */
    size_t (*process)(void *state, const float *in, size_t frames, float *out, size_t room);
    /* Writes what it has held back, likewise, and frees the state. */
    size_t (*finish)(void *state, float *out, size_t room);
    void *settings;
    int output_rate; /* 0 for the input's */
    int output_channels;
};

/* All that a fresh processor makes of the input, in blocks of `block` frames. */
TINE_API struct tine_audio *tine_audio_process(const struct tine_processor *processor,
                                               const struct tine_audio *input, size_t block);

/* The options of ASSERT_SOUNDS_LIKE. */
struct tine_likeness_options {
    const char *features;   /* "spectrum, end-time"; without any, the default comparison */
    const char *thresholds; /* per cent, for single features: "spectrum=99.5, end-time=99" */
    double threshold;       /* per cent, for the other features; 99.99 */
    double tolerance;       /* multiplies the limits of the default comparison; 1 */
    double channel;         /* this one only, from 0 */
    double silence_threshold;
    int cut_zeros;
    double shift; /* samples by which the sound may be early or late; 32 */
};

/* The options of the assertions for one property. */
struct tine_property_options {
    double channel; /* this one only, from 0; otherwise the property must hold in each */
    double from;    /* seconds */
    double to;
    double within; /* the tolerance, where a value is expected */
    double below;  /* the limit in dB, for SILENT and NO_CLIPPING */
};

/* The options of ASSERT_RESPONSE_MASK, which needs at least one of the limits. */
struct tine_mask_options {
    double above; /* dB */
    double below;
    double channel;
};

/* The options of ASSERT_ANY_BLOCK_SIZE. */
struct tine_block_options {
    double largest; /* the most frames that the processor takes at once */
    double below;   /* by how many dB against full scale samples may differ; not at all */
};

/* ASSERT_SOUNDS_LIKE(sound, "name.ref", options...), the path relative to the source file. */
#define TINE_ASSERT_SOUNDS_LIKE(...) \
    TINE_LIKENESS(TINE_ASSERTS, "ASSERT", #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_SOUNDS_LIKE(...) \
    TINE_LIKENESS(TINE_EXPECTS, "EXPECT", #__VA_ARGS__, __VA_ARGS__)

/* (sound, dB, options...): the RMS level and the peak, against full scale, within 0.1 dB. */
#define TINE_ASSERT_LEVEL_DB(...) TINE_SOUND_VALUE(ASSERT, _LEVEL_DB, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_LEVEL_DB(...) TINE_SOUND_VALUE(EXPECT, _LEVEL_DB, #__VA_ARGS__, __VA_ARGS__)
#define TINE_ASSERT_PEAK_DB(...) TINE_SOUND_VALUE(ASSERT, _PEAK_DB, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_PEAK_DB(...) TINE_SOUND_VALUE(EXPECT, _PEAK_DB, #__VA_ARGS__, __VA_ARGS__)

/* (sound, seconds, options...), to the nearest frame. */
#define TINE_ASSERT_DURATION(...) TINE_SOUND_VALUE(ASSERT, _DURATION, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_DURATION(...) TINE_SOUND_VALUE(EXPECT, _DURATION, #__VA_ARGS__, __VA_ARGS__)

/* (sound, Hz, options...), within 2 cents. */
#define TINE_ASSERT_FUNDAMENTAL(...) \
    TINE_SOUND_VALUE(ASSERT, _FUNDAMENTAL, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_FUNDAMENTAL(...) \
    TINE_SOUND_VALUE(EXPECT, _FUNDAMENTAL, #__VA_ARGS__, __VA_ARGS__)

/* (sound, options...): no sample above -80 dB. */
#define TINE_ASSERT_SILENT(...) TINE_SOUND_STATE(ASSERT, _SILENT, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_SILENT(...) TINE_SOUND_STATE(EXPECT, _SILENT, #__VA_ARGS__, __VA_ARGS__)

/* (sound, options...): no sample beyond full scale, and no top cut off at it. */
#define TINE_ASSERT_NO_CLIPPING(...) \
    TINE_SOUND_STATE(ASSERT, _NO_CLIPPING, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_NO_CLIPPING(...) \
    TINE_SOUND_STATE(EXPECT, _NO_CLIPPING, #__VA_ARGS__, __VA_ARGS__)

/* (sound, options...): no NaN and no infinity, even in a test built with -ffast-math. */
#define TINE_ASSERT_NO_NAN(...) TINE_SOUND_STATE(ASSERT, _NO_NAN, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_NO_NAN(...) TINE_SOUND_STATE(EXPECT, _NO_NAN, #__VA_ARGS__, __VA_ARGS__)

/* (actual, expected, dB, options...): no two samples differ by more, against full scale. */
#define TINE_ASSERT_DIFFERENCE_BELOW_DB(...) \
    TINE_SOUND_DIFFERENCE(ASSERT, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_DIFFERENCE_BELOW_DB(...) \
    TINE_SOUND_DIFFERENCE(EXPECT, #__VA_ARGS__, __VA_ARGS__)

/* (impulse response, Hz, dB, options...): a filter's gain at a frequency, within 0.1 dB. */
#define TINE_ASSERT_RESPONSE_DB(...) TINE_SOUND_RESPONSE(ASSERT, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_RESPONSE_DB(...) TINE_SOUND_RESPONSE(EXPECT, #__VA_ARGS__, __VA_ARGS__)

/* (output, input, from Hz, to Hz, options...): the gain keeps its limits all over the band. */
#define TINE_ASSERT_RESPONSE_MASK(...) TINE_SOUND_MASK(ASSERT, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_RESPONSE_MASK(...) TINE_SOUND_MASK(EXPECT, #__VA_ARGS__, __VA_ARGS__)

/* (&processor, input, options...): the output is the same however the input is cut into blocks. */
#define TINE_ASSERT_ANY_BLOCK_SIZE(...) TINE_SOUND_BLOCKS(ASSERT, #__VA_ARGS__, __VA_ARGS__)
#define TINE_EXPECT_ANY_BLOCK_SIZE(...) TINE_SOUND_BLOCKS(EXPECT, #__VA_ARGS__, __VA_ARGS__)

/* The statement uses no heap, takes no lock and makes no system call. */
#define TINE_ASSERT_REALTIME(...) \
    TINE_REALTIME(TINE_SITE(TINE_ASSERTS, "ASSERT_REALTIME", #__VA_ARGS__), __VA_ARGS__)
#define TINE_EXPECT_REALTIME(...) \
    TINE_REALTIME(TINE_SITE(TINE_EXPECTS, "EXPECT_REALTIME", #__VA_ARGS__), __VA_ARGS__)

#ifndef TINE_NO_SHORT_NAMES
#define ASSERT_REALTIME(...) \
    TINE_REALTIME(TINE_SITE(TINE_ASSERTS, "ASSERT_REALTIME", #__VA_ARGS__), __VA_ARGS__)
#define EXPECT_REALTIME(...) \
    TINE_REALTIME(TINE_SITE(TINE_EXPECTS, "EXPECT_REALTIME", #__VA_ARGS__), __VA_ARGS__)
#define ASSERT_RESPONSE_MASK(...) TINE_SOUND_MASK(ASSERT, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_RESPONSE_MASK(...) TINE_SOUND_MASK(EXPECT, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_ANY_BLOCK_SIZE(...) TINE_SOUND_BLOCKS(ASSERT, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_ANY_BLOCK_SIZE(...) TINE_SOUND_BLOCKS(EXPECT, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_SOUNDS_LIKE(...) TINE_LIKENESS(TINE_ASSERTS, "ASSERT", #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_LEVEL_DB(...) TINE_SOUND_VALUE(ASSERT, _LEVEL_DB, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_PEAK_DB(...) TINE_SOUND_VALUE(ASSERT, _PEAK_DB, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_DURATION(...) TINE_SOUND_VALUE(ASSERT, _DURATION, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_FUNDAMENTAL(...) TINE_SOUND_VALUE(ASSERT, _FUNDAMENTAL, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_SILENT(...) TINE_SOUND_STATE(ASSERT, _SILENT, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_NO_CLIPPING(...) TINE_SOUND_STATE(ASSERT, _NO_CLIPPING, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_NO_NAN(...) TINE_SOUND_STATE(ASSERT, _NO_NAN, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_DIFFERENCE_BELOW_DB(...) TINE_SOUND_DIFFERENCE(ASSERT, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_RESPONSE_DB(...) TINE_SOUND_RESPONSE(ASSERT, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_SOUNDS_LIKE(...) TINE_LIKENESS(TINE_EXPECTS, "EXPECT", #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_LEVEL_DB(...) TINE_SOUND_VALUE(EXPECT, _LEVEL_DB, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_PEAK_DB(...) TINE_SOUND_VALUE(EXPECT, _PEAK_DB, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_DURATION(...) TINE_SOUND_VALUE(EXPECT, _DURATION, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_FUNDAMENTAL(...) TINE_SOUND_VALUE(EXPECT, _FUNDAMENTAL, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_SILENT(...) TINE_SOUND_STATE(EXPECT, _SILENT, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_NO_CLIPPING(...) TINE_SOUND_STATE(EXPECT, _NO_CLIPPING, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_NO_NAN(...) TINE_SOUND_STATE(EXPECT, _NO_NAN, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_DIFFERENCE_BELOW_DB(...) TINE_SOUND_DIFFERENCE(EXPECT, #__VA_ARGS__, __VA_ARGS__)
#define EXPECT_RESPONSE_DB(...) TINE_SOUND_RESPONSE(EXPECT, #__VA_ARGS__, __VA_ARGS__)
#endif

#endif
