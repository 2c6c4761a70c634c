/* Each measurement of <tine/audio.h> against an answer that is known another way. */
#include <complex.h>
#include <math.h>
#include <tine/audio.h>

enum {
    RATE = 48000
};

MARK_FILE(integration);

static double amplitude(double db) {
    return pow(10, db / 20);
}

static struct tine_audio *silence(size_t frames) {
    return tine_audio_new(frames, 1, RATE);
}

static struct tine_audio *sum(const struct tine_audio *first, const struct tine_audio *second) {
    struct tine_audio *sound = tine_audio_copy(first);
    for (size_t i = 0; i < sound->frames * (size_t)sound->channels; i++) {
        sound->samples[i] += second->samples[i];
    }
    return sound;
}

static struct tine_audio *shifted_sine(double hz, double height, double radians, size_t frames) {
    struct tine_audio *sound = silence(frames);
    for (size_t i = 0; i < frames; i++) {
        sound->samples[i] = (float)(height * sin(2 * M_PI * hz * (double)i / RATE + radians));
    }
    return sound;
}

TEST(test_sounds_are_cut_and_put_together) {
    const struct tine_audio *first = &(struct tine_audio){(float[]){1, 2, 3}, 3, 1, 100};
    const struct tine_audio *second = &(struct tine_audio){(float[]){4, 5}, 2, 1, 100};
    const struct tine_audio *merged = tine_audio_merge(first, tine_audio_spread(second, 2));
    ASSERT_DIFFERENCE_BELOW_DB(
        merged, (&(struct tine_audio){(float[]){1, 4, 4, 2, 5, 5, 3, 0, 0}, 3, 3, 100}), -200);
    const struct tine_audio *part = tine_audio_part(tine_audio_join(merged, merged), 0.01, 0.04);
    ASSERT_DIFFERENCE_BELOW_DB(tine_audio_channel(part, 2),
                               (&(struct tine_audio){(float[]){5, 0, 4}, 3, 1, 100}), -200);
}

TEST(test_level_and_peak_take_all_channels) {
    const struct tine_audio *sound =
        tine_audio_merge(silence(1), tine_audio_sine(1000, 1, 0.1, RATE));
    ASSERT_NEAR(tine_audio_level_db(sound), -6.0206, .abs = 1e-4);
    ASSERT_NEAR(tine_audio_peak_db(sound), 0, .abs = 1e-6);
    ASSERT_EQ(tine_audio_level_db(silence(9)), -200);
}

/* The samples of this tone miss its tops by 3 dB. EBU Tech 3341 allows 0.2 dB more or 0.4 less. */
TEST(test_the_true_peak_lies_between_samples) {
    struct tine_audio *tone = shifted_sine(RATE / 4.0, 0.5, M_PI / 4, 4800);
    for (size_t i = 0; i < tone->frames; i++) {
        tone->samples[i] *= (float)sin(M_PI * (double)i / (double)tone->frames);
    }
    ASSERT_NEAR(tine_audio_peak_db(tone), -9.03, .abs = 0.01);
    ASSERT_NEAR(tine_audio_true_peak_db(tine_audio_merge(silence(1), tone)), -6.02, .abs = 0.2);
}

TEST(test_a_true_peak_in_the_last_samples_counts) {
    const struct tine_audio *pair = &(struct tine_audio){(float[]){0.5F, 0.5F}, 2, 1, RATE};
    ASSERT_NEAR(tine_audio_true_peak_db(pair), 20 * log10(2 / M_PI), .abs = 0.3);
}

static struct tine_audio *stereo_tone(double db, double seconds) {
    return tine_audio_spread(tine_audio_sine(1000, amplitude(db), seconds, RATE), 2);
}

/* A sine of 1 kHz in two channels is as many LUFS as its peak is dB. */
TEST(test_loudness_is_gated) {
    ASSERT_NEAR(tine_audio_loudness_lufs(stereo_tone(-23, 0.4)), -23, .abs = 0.1);
    const struct tine_audio *fading = tine_audio_join(stereo_tone(-23, 8), stereo_tone(-50, 4));
    ASSERT_NEAR(tine_audio_loudness_lufs(fading), -23, .abs = 0.1);
    ASSERT_EQ(tine_audio_loudness_lufs(stereo_tone(-80, 1)), -200);
}

struct speaker {
    int channels;
    double lufs; /* of a full sine in the last of them; those at the sides weigh 1.5 dB more */
};
PARAMS(struct speaker, speaker, {2, -3.01}, {6, -1.51}, {7, -1.51}, {8, -1.51}, {12, -3.01});

TEST(test_loudness_hears_the_last_channel, speaker) {
    const struct tine_audio *sound = tine_audio_merge(tine_audio_new(1, speaker.channels - 1, RATE),
                                                      tine_audio_sine(997, 1, 0.5, RATE));
    ASSERT_NEAR(tine_audio_loudness_lufs(sound), speaker.lufs, .abs = 0.03);
}

/* A trumpet's vibrato, with the fundamental 7 dB below the second partial. */
TEST(test_vibrato_does_not_hide_the_fundamental) {
    static const double partials[] = {0.09, 0.2, 0.19, 0.17, 0.17, 0.15, 0.12, 0.1};
    struct tine_audio *note = silence(RATE);
    for (size_t i = 0; i < note->frames; i++) {
        double time = (double)i / RATE;
        double phase = 2 * M_PI * 262 * time + 0.35 * sin(2 * M_PI * 6 * time);
        for (int k = 0; k < 8; k++) {
            note->samples[i] += (float)(partials[k] * sin((k + 1) * phase));
        }
    }
    ASSERT_NEAR(tine_audio_fundamental_hz(note), 262, .abs = 0.1);
    ASSERT_FUNDAMENTAL(note, 262);
}

PARAMS(double, hz, 23.7, 997, 7001.3);
PARAMS(double, db, -20, -60, -130);

TEST(test_thd_n_is_the_share_of_all_else, hz, db) {
    const struct tine_audio *tone = shifted_sine(hz * 1.003, 0.5, 1, 12345);
    const struct tine_audio *overtone = shifted_sine(hz * 3.009, 0.5 * amplitude(db), 0, 12345);
    const struct tine_audio *offset = shifted_sine(0, 0.01, 1, 12345);
    const struct tine_audio *both = tine_audio_merge(tone, sum(tone, sum(overtone, offset)));
    ASSERT_NEAR(tine_audio_thd_n_db(both, hz), db, .abs = 0.15);
    ASSERT_LT(tine_audio_thd_n_db(tone, hz), -148);
}

PARAMS(int, bits, 8, 16, 20);

TEST(test_rounding_costs_what_the_textbook_says, bits) {
    const struct tine_audio *tone = tine_audio_sine(997.1, 1, 0.5, RATE);
    struct tine_audio *rounded = tine_audio_copy(tone);
    for (size_t i = 0; i < tone->frames; i++) {
        rounded->samples[i] = ldexpf(rintf(ldexpf(tone->samples[i], bits - 1)), 1 - bits);
    }
    ASSERT_NEAR(tine_audio_snr_db(tine_audio_merge(tone, rounded), tine_audio_spread(tone, 2)),
                6.02 * bits + 1.76, .abs = 0.2);
    ASSERT_NEAR(tine_audio_thd_n_db(rounded, 997.1), -6.02 * bits - 1.76, .abs = 0.2);
    ASSERT_EQ(tine_audio_snr_db(tone, tone), 200);
}

/* A pulse with nothing above 0.45 of the rate, so that it can stand anywhere between samples. */
static struct tine_audio *pulse_at(double frame, double height) {
    struct tine_audio *sound = silence(1000);
    for (size_t i = 0; i < sound->frames; i++) {
        double x = (double)i - frame + 1e-9;
        sound->samples[i] = (float)(height * sin(0.8 * M_PI * x) / x * exp(-x * x / 800));
    }
    return sound;
}

PARAMS(double, delay, 0, 1, 0.5, 0.01, 17.37, -250.25);

TEST(test_a_delay_is_found_to_a_fraction_of_a_frame, delay) {
    const struct tine_audio *input = pulse_at(500, 0.3);
    ASSERT_NEAR(tine_audio_delay_frames(pulse_at(500 + delay, 0.1), input), delay, .abs = 1e-5);
    ASSERT_NEAR(tine_audio_delay_frames(pulse_at(500 + delay, -0.1), input), delay, .abs = 1e-5);
    ASSERT_NEAR(tine_audio_group_delay_frames(pulse_at(500 + delay, 0.1), input, 3000), delay,
                .abs = 1e-3);
}

TEST(test_a_delay_shows_under_noise) {
    const struct tine_audio *input = tine_audio_noise(1, 0.3, 0.2, RATE);
    const struct tine_audio *output =
        sum(tine_audio_join(silence(1105), input), tine_audio_noise(2, 0.5, 1, RATE));
    ASSERT_NEAR(tine_audio_delay_frames(output, input), 1105, .abs = 0.05);
}

static const double pole = 0.9;

static void *start_lowpass(void *settings) {
    (void)settings;
    return tine_alloc(sizeof(double));
}

static size_t run_lowpass(void *state, const float *in, size_t frames, float *out, size_t room) {
    ASSERT_LT(frames, room);
    double *last = state;
    for (size_t i = 0; i < frames; i++) {
        *last = pole * *last + (1 - pole) * in[i];
        out[i] = (float)*last;
    }
    return frames;
}

static const struct tine_processor lowpass = {.start = start_lowpass, .process = run_lowpass};

PARAMS(int, is_sweep, 0, 1);

TEST(test_a_lowpass_has_the_response_of_its_formula, is_sweep, hz) {
    const struct tine_audio *input = tine_audio_join(
        is_sweep ? tine_audio_sweep(10, 20000, 0.5, 0.2, RATE) : tine_audio_impulse(0.01, RATE),
        silence(500));
    const struct tine_audio *output = tine_audio_process(&lowpass, input, 100);
    double complex echo = pole * cexp(-2 * M_PI * I * hz / RATE);
    double complex gain = (1 - pole) / (1 - echo);
    double db = 20 * log10(cabs(gain));
    ASSERT_NEAR(tine_audio_gain_db(output, input, hz), db, .abs = 1e-4);
    ASSERT_NEAR(tine_audio_phase_degrees(output, input, hz), carg(gain) * 180 / M_PI, .abs = 1e-3);
    ASSERT_NEAR(tine_audio_group_delay_frames(output, input, hz), creal(echo / (1 - echo)),
                .abs = 1e-2);
    ASSERT_RESPONSE_MASK(output, input, 15, hz, .above = db - 1e-3, .below = 0);
}

TEST(test_a_lowpass_takes_any_block_size) {
    ASSERT_ANY_BLOCK_SIZE(&lowpass, tine_audio_noise(1, 0.5, 0.1, RATE));
}

TEST(test_a_sound_that_only_touches_full_scale_is_not_clipped) {
    for (int tone_hz = 250; tone_hz < RATE / 2; tone_hz += 250) {
        NOTE("%d Hz", tone_hz);
        ASSERT_NO_CLIPPING(shifted_sine(tone_hz, 1, 0, 1000));
        ASSERT_NO_CLIPPING(shifted_sine(tone_hz + 1.7, 1, M_PI / 2, 1000));
    }
    struct tine_audio *saw = silence(1000);
    for (size_t i = 0; i < saw->frames; i++) {
        saw->samples[i] = (float)(i % 8) / 4 - 1;
    }
    ASSERT_NO_CLIPPING(saw);
    ASSERT_NO_CLIPPING(tine_audio_impulse(0.1, RATE));
    ASSERT_NO_CLIPPING(tine_audio_noise(1, 1, 1, RATE));
    ASSERT_NO_CLIPPING(tine_audio_sweep(20, 24000, 1, 1, RATE));
}
