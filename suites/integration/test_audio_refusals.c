/* What the audio assertions and measurements must not let pass. */
#include "suites/integration/project.h"

#include <string.h>

MARK_FILE(integration, slow);

static const char helpers[] = "#include <math.h>\n#include <tine/audio.h>\n" SOURCE(
    static struct tine_audio *sine(double hz) { return tine_audio_sine(hz, 0.5, 0.1, 8000); }
    static struct tine_audio *noise(unsigned seed) { return tine_audio_noise(seed, 0.5, 1, 8000); }
    static struct tine_audio *zeros(size_t frames) { return tine_audio_new(frames, 1, 8000); }
    static struct tine_audio *impulse(void) { return tine_audio_impulse(0.01, 8000); }
    static struct tine_audio *clipped(double hz, double drive_db, float ceiling) {
        struct tine_audio *sound = tine_audio_sine(hz, ceiling * pow(10, drive_db / 20), 0.1, 44100);
        for (size_t i = 0; i < sound->frames; i++) {
            sound->samples[i] = fmaxf(-ceiling, fminf(ceiling, sound->samples[i]));
        }
        return sound;
    }
    /* Flat but for a peak of 3 dB that is 1 Hz wide. */
    static struct tine_audio *ringing(void) {
        struct tine_audio *sound = zeros(8000);
        for (int i = 0; i < 8000; i++) {
            sound->samples[i] = (i == 0) + 0.4125 / 4000 * cos(2 * M_PI * 1234.56 * i / 8000);
        }
        return sound;
    }
    enum fault { FORGETS, PEEKS, DROPS_ODD, KEEPS_STATE, MUTE, FLOODS, STALE_SIZE, ROUNDS };
    static size_t last_size;
    static void *start(void *settings) { last_size = 0; return settings; }
    static size_t process(void *state, const float *in, size_t frames, float *out, size_t room) {
        static int calls;
        enum fault fault = *(enum fault *)state;
        for (size_t i = 0; i < frames; i++) {
            out[i] = fault == MUTE ? 0 : in[i];
            out[i] += fault == FORGETS && i > 0 ? in[i - 1] : 0;
            out[i] += fault == PEEKS ? in[i + 1] : 0;
        }
        out[0] += fault == KEEPS_STATE && calls++ > 0;
        out[0] += fault == STALE_SIZE && last_size > 0 && frames > last_size;
        out[0] += fault == ROUNDS ? 1e-6F : 0;
        last_size = frames;
        return fault == FLOODS ? room : fault == DROPS_ODD ? frames & ~(size_t)1 : frames;
    }
    static struct tine_processor *faulty(enum fault fault) {
        static enum fault settings;
        static struct tine_processor processor = {start, process, NULL, &settings};
        settings = fault;
        return &processor;
    }
    TEST(test_allowed) {
        ASSERT_DURATION(zeros(0), 0);
        ASSERT_SILENT(sine(500), .below = -3);
        ASSERT_NO_CLIPPING(clipped(100, 6, 1.5F), .below = 6);
        ASSERT_RESPONSE_DB(zeros(9), 100, -150, .within = 90);
        ASSERT_RESPONSE_MASK(ringing(), impulse(), 0, 4000, .below = 3.05);
        ASSERT_RESPONSE_MASK(tine_audio_merge(ringing(), impulse()), impulse(), 0, 4000,
                             .below = 0.01, .channel = 1);
        ASSERT_ANY_BLOCK_SIZE(faulty(ROUNDS), noise(1), .below = -110);
    });

static const struct refusal {
    const char *statement;
    const char *message;
} refusals[] = {
    {"ASSERT_DIFFERENCE_BELOW_DB(sine(500), sine(700), 60)", "60 would let the loudest sound pass"},
    {"ASSERT_DIFFERENCE_BELOW_DB(sine(500), sine(500), 0.001)", "it is in dB against full scale"},
    {"ASSERT_SILENT(sine(500), .below = 1e-5)", ".below: 1e-05 would let the loudest sound pass"},
    {"ASSERT_SILENT(sine(500), .below = 0)", ".below: 0 would let"},
    {"ASSERT_NO_CLIPPING(sine(500), .below = 0.99)", "it is in dB, not an amplitude"},
    {"ASSERT_NO_CLIPPING(sine(500), .below = 32767)", "clipped at full scale"},
    {"ASSERT_LEVEL_DB(sine(500), -20, .within = 100)", "everything from -60 dB to full scale"},
    {"ASSERT_PEAK_DB(sine(500), -INFINITY, .within = INFINITY)", "to full scale pass"},
    {"ASSERT_RESPONSE_DB(impulse(), 100, 0, .within = 60)", "to full scale pass"},
    {"ASSERT_DURATION(sine(500), 1, .within = 10)", ".within: is in seconds"},
    {"ASSERT_FUNDAMENTAL(sine(500), 1000, .within = 1200)", "a wrong octave"},

    {"ASSERT_SILENT(zeros(0))", "has no frames"},
    {"ASSERT_NO_NAN(zeros(0))", "has no frames"},
    {"ASSERT_NO_CLIPPING(zeros(0))", "has no frames"},
    {"ASSERT_LEVEL_DB(zeros(0), -200)", "has no frames"},
    {"ASSERT_DIFFERENCE_BELOW_DB(zeros(0), zeros(0), -90)", "has no frames"},
    {"tine_audio_peak_db(zeros(0))", "has no frames"},

    {"ASSERT_NO_CLIPPING(clipped(10000, 12, 1))", "clipped samples"},
    {"ASSERT_NO_CLIPPING(clipped(10000, 1, 1))", "clipped samples"},
    {"ASSERT_NO_CLIPPING(clipped(5000, 1.5, 32767.0F / 32768))", "clipped samples"},
    {"ASSERT_NO_CLIPPING(clipped(14700, 3, 1))", "clipped samples"},
    {"ASSERT_NO_CLIPPING(clipped(20000, 12, 0.1F), .below = -20)", "clipped samples"},

    {"tine_audio_level_db(tine_audio_sine(500, NAN, 1, 8000))", "a sample is NaN"},
    {"tine_audio_level_db(NULL)", "is NULL"},
    {"tine_audio_loudness_lufs(sine(500))", "shorter than the 0.4 s"},
    {"tine_audio_true_peak_db(tine_audio_new(9, 65, 8000))", "at most 64 channels"},
    {"tine_audio_fundamental_hz(noise(1))", "has no pitch"},
    {"tine_audio_fundamental_hz(tine_audio_spread(sine(500), 2))", "tine_audio_channel()"},
    {"tine_audio_thd_n_db(zeros(800), 500)", "has no tone within 1 % of 500 Hz"},
    {"tine_audio_thd_n_db(sine(507), 500)", "has no tone within 1 % of 500 Hz"},
    {"ASSERT_LT(tine_audio_thd_n_db(sine(1000), 500), 0)", ""},
    {"tine_audio_thd_n_db(sine(10), 10)", "10 Hz cannot be measured in 0.1 s"},
    {"tine_audio_snr_db(zeros(9), zeros(9))", "is silent"},
    {"tine_audio_snr_db(sine(500), noise(1))", "has 800 frames of 1 channels"},
    {"tine_audio_delay_frames(noise(1), noise(2))", "too little in common"},
    {"tine_audio_delay_frames(zeros(9), zeros(9))", "too little in common"},
    {"tine_audio_delay_frames(tine_audio_join(zeros(20), sine(500)), sine(500))", "fit as well"},
    {"tine_audio_delay_frames(tine_audio_impulse(1, 9000), impulse())", "differ, 9000 and 8000"},
    {"tine_audio_gain_db(sine(500), sine(500), 1000)", "has next to nothing at 1000 Hz"},
    {"tine_audio_gain_db(impulse(), impulse(), 4001)", "not between 0 and half the rate"},
    {"tine_audio_phase_degrees(zeros(9), impulse(), 100)", "has nothing at 100 Hz"},
    {"tine_audio_merge(impulse(), tine_audio_impulse(1, 9000))", "the rates differ"},
    {"tine_audio_join(impulse(), tine_audio_spread(impulse(), 2))", "channels differ: 1 and 2"},
    {"tine_audio_part(impulse(), 0, 1)", "has no part from 0 to 1 s"},
    {"tine_audio_channel(impulse(), 1)", "has no channel 1"},

    {"ASSERT_RESPONSE_MASK(ringing(), impulse(), 0, 4000, .below = 2.95)", "dB at 1234.5"},
    {"ASSERT_RESPONSE_MASK(tine_audio_merge(impulse(), zeros(1)), impulse(), 0, 9, .above = -1)",
     "right channel: the gain falls to -200"},
    {"ASSERT_RESPONSE_MASK(impulse(), impulse(), 0, 4000)", "would let almost any gain pass"},
    {"ASSERT_RESPONSE_MASK(impulse(), impulse(), 0, 4000, .below = 60)", "negative for a stop"},
    {"ASSERT_RESPONSE_MASK(impulse(), impulse(), 9, 1, .below = 1)", "from 9 to 1 Hz is empty"},
    {"ASSERT_RESPONSE_MASK(sine(500), sine(500), 500, 3995, .below = 1)", "next to nothing"},

    {"ASSERT_ANY_BLOCK_SIZE(faulty(FORGETS), noise(1))", "blocks of 1, against blocks of 8000"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(PEEKS), noise(1))", "blocks of 1, against"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(DROPS_ODD), noise(1), .largest = 64)", "against blocks of 64"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(KEEPS_STATE), noise(1))", "a second run"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(STALE_SIZE), noise(1))", "blocks of changing size"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(ROUNDS), noise(1))", "samples differ"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(MUTE), noise(1))", "is silent"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(FLOODS), noise(1))", "fills its room"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(ROUNDS), noise(1), .below = 90)", "the loudest sound pass"},
    {"ASSERT_ANY_BLOCK_SIZE(faulty(ROUNDS), zeros(1))", "at least 64 frames"},
};

/* What the report says from the case's heading to its rerun line. */
static const char *failure_of(const struct run *run, size_t index) {
    const char *start = strstr(run->out, formatted("_ test_%zu _", index));
    const char *end = start ? strstr(start, "\nrerun:") : NULL;
    return end ? formatted("%.*s", (int)(end - start), start) : NULL;
}

TEST(test_each_fails_and_says_why, project) {
    const char *source = helpers;
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        source = formatted("%sTEST(test_%zu) { %s; }\n", source, i, refusals[i].statement);
    }
    project_build(project, "test_a.so", source, .packages = "tine-audio");
    const struct run *run = RUNNER(project, "-v");
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        const char *failure = failure_of(run, i);
        if (!failure || !strstr(failure, refusals[i].message)) {
            FAIL("%s: %s", refusals[i].statement, failure ? failure : "passed");
        }
    }
    ASSERT_SUMMARY(run, formatted("%zu failed, 1 passed", COUNT_OF(refusals)));
}
