/* Other people's DSP, soxr and speexdsp, held to its specification by <tine/audio.h> alone. */
#include <soxr.h>
#include <speex/speex_resampler.h>
#include <tine/audio.h>

MARK_FILE(integration);

struct rates {
    int in;
    int out;
};

static void *start_soxr(void *settings) {
    const struct rates *rates = settings;
    soxr_t state = soxr_create(rates->in, rates->out, 1, NULL, NULL, NULL, NULL);
    ASSERT(state);
    return state;
}

static size_t run_soxr(void *state, const float *in, size_t frames, float *out, size_t room) {
    size_t written = 0;
    ASSERT_EQ(soxr_process(state, in, frames, NULL, out, room, &written), NULL);
    return written;
}

static size_t finish_soxr(void *state, float *out, size_t room) {
    size_t written = run_soxr(state, NULL, 0, out, room);
    soxr_delete(state);
    return written;
}

static void *start_speex(void *settings) {
    const struct rates *rates = settings;
    SpeexResamplerState *state = speex_resampler_init(1, rates->in, rates->out, 8, NULL);
    ASSERT(state);
    return state;
}

static size_t run_speex(void *state, const float *in, size_t frames, float *out, size_t room) {
    spx_uint32_t taken = frames;
    spx_uint32_t written = room;
    ASSERT_EQ(speex_resampler_process_float(state, 0, in, &taken, out, &written), 0);
    ASSERT_EQ(taken, frames);
    return written;
}

static size_t finish_speex(void *state, float *out, size_t room) {
    (void)out;
    (void)room;
    speex_resampler_destroy(state);
    return 0;
}

/* soxr takes its own delay away. */
static double latency_of_soxr(struct rates rates) {
    (void)rates;
    return 0;
}

static double latency_of_speex(struct rates rates) {
    SpeexResamplerState *state = start_speex(&rates);
    int frames = speex_resampler_get_input_latency(state);
    speex_resampler_destroy(state);
    return (double)frames * rates.out / rates.in;
}

struct library {
    const char *id;
    struct tine_processor processor;
    double (*latency)(struct rates rates); /* in frames of the output */
    double noise_db;
};

PARAMS(struct library, library,
       {.id = "soxr", {start_soxr, run_soxr, finish_soxr, NULL, 0, 0}, latency_of_soxr, -120},
       {.id = "speex", {start_speex, run_speex, finish_speex, NULL, 0, 0}, latency_of_speex, -95});

PARAMS(struct rates, rates, {44100, 48000}, {48000, 44100}, {48000, 16000}, {16000, 48000});

FIXTURE(const struct tine_processor *, resampler, function, library, rates) {
    struct tine_processor processor = library.processor;
    processor.settings = TINE_COPY_OF(rates);
    processor.output_rate = rates.out;
    return TINE_COPY_OF(processor);
}

/* After a silence, so that what rings before it is kept. */
FIXTURE(const struct tine_audio *, impulse, function, rates) {
    return tine_audio_join(tine_audio_new(500, 1, rates.in), tine_audio_impulse(0.04, rates.in));
}

static double highest_hz(struct rates rates) {
    return (rates.in < rates.out ? rates.in : rates.out) / 2.0;
}

static const struct tine_audio *steady_output(const struct tine_processor *resampler, double hz,
                                              int rate) {
    const struct tine_audio *tone = tine_audio_sine(hz, 1, 0.2, rate);
    return tine_audio_part(tine_audio_process(resampler, tone, 512), 0.05, 0.15);
}

TEST(test_the_pass_band_is_flat, resampler, impulse, rates) {
    ASSERT_RESPONSE_MASK(tine_audio_process(resampler, impulse, 512), impulse, 0,
                         0.85 * highest_hz(rates), .above = -0.02, .below = 0.02);
}

TEST(test_the_latency_is_as_stated, resampler, impulse, library, rates) {
    const struct tine_audio *response = tine_audio_process(resampler, impulse, 512);
    ASSERT_NEAR(tine_audio_group_delay_frames(response, impulse, 5000), library.latency(rates),
                .abs = 0.01);
    const struct tine_audio *sweep = tine_audio_sweep(500, 6000, 0.5, 0.2, rates.in);
    ASSERT_NEAR(tine_audio_delay_frames(tine_audio_process(resampler, sweep, 512),
                                        tine_audio_sweep(500, 6000, 0.5, 0.2, rates.out)),
                library.latency(rates), .abs = 0.01);
}

TEST(test_a_tone_stays_clean, resampler, library, rates) {
    const struct tine_audio *tone = steady_output(resampler, 997, rates.in);
    ASSERT_FUNDAMENTAL(tone, 997, .within = 0.1);
    ASSERT_LT(tine_audio_thd_n_db(tone, 997), library.noise_db);
}

/* Going down, a tone that no longer fits must vanish; going up, a high one must leave no image. */
TEST(test_nothing_aliases, resampler, library, rates) {
    if (rates.out < rates.in) {
        ASSERT_SILENT(steady_output(resampler, 1.05 * highest_hz(rates), rates.in),
                      .below = library.noise_db);
    } else {
        double hz = 0.85 * highest_hz(rates);
        ASSERT_LT(tine_audio_thd_n_db(steady_output(resampler, hz, rates.in), hz),
                  library.noise_db);
    }
}

TEST(test_blocks_do_not_matter, resampler, rates) {
    ASSERT_ANY_BLOCK_SIZE(resampler, tine_audio_noise(1, 0.5, 0.1, rates.in));
}

/* soxr grows its buffers for as long as it meets larger blocks, or more output than before. */
TEST(test_a_warm_resampler_is_fit_for_an_audio_thread, resampler, rates) {
    enum {
        BLOCK = 256
    };
    const struct tine_audio *noise = tine_audio_noise(1, 0.5, 0.1, rates.in);
    float out[8 * BLOCK];
    void *state = resampler->start(resampler->settings);
    for (int i = 0; i < 200; i++) {
        resampler->process(state, noise->samples, BLOCK, out, sizeof out / sizeof *out);
    }
    for (int i = 0; i < 20; i++) {
        EXPECT_REALTIME(
            resampler->process(state, noise->samples, BLOCK, out, sizeof out / sizeof *out));
    }
    resampler->finish(state, out, sizeof out / sizeof *out);
}
