/* Each named feature against a value that is worked out another way. */
#include "plugins/audio/features/measure.h"
#include "suites/unit/audio_kit.h"

#include <complex.h>
#include <math.h>

#define ALL_BUT_PITCH ((FEATURE_BIT(FEATURE_COUNT) - 1) & ~FEATURE_BIT(FEATURE_BASE_FREQ))

static struct feature_set measure(struct clip clip, struct recipe recipe) {
    struct buffer why = {0};
    struct input input;
    ck_assert_int_eq(
        input_wrap(&input, clip.samples, (size_t)clip.frames, clip.channels, clip.rate, &why), 0);
    ck_assert_int_eq(input_summarise(&input, &recipe, 2), AUDIO_ALIKE);
    struct feature_set set = input.summary.set;
    input.summary.set = (struct feature_set){0};
    input_close(&input);
    return set;
}

static double first_value(struct clip clip, enum feature feature, struct selection selection) {
    struct feature_set set = measure(clip, (struct recipe){FEATURE_BIT(feature), selection});
    double value = feature_set_values(&set, feature, 0)[0];
    feature_set_dispose(&set);
    return value;
}

static double value_of(struct clip clip, enum feature feature) {
    return first_value(clip, feature, (struct selection){0});
}

START_TEST(numbers_have_their_textbook_values) {
    struct clip sine = clip_of(VOICE_SINE, 440, 8000, 1, 8000);
    ck_assert_double_eq_tol(value_of(sine, FEATURE_AVG_ENERGY), 20 * log10(0.5 / sqrt(2)), 1e-4);

    struct clip steps = clip_new(1000, 1, 8000);
    ck_assert_double_eq(value_of(steps, FEATURE_AVG_ENERGY), -200);
    ck_assert_double_eq(value_of(steps, FEATURE_DC_OFFSET_DB), -200);
    ck_assert_double_eq(value_of(steps, FEATURE_END_TIME), -1);
    ck_assert_double_eq(value_of(steps, FEATURE_BASE_FREQ), 0);
    steps.samples[80] = 0.25F;
    steps.samples[804] = -0.75F;
    ck_assert_double_eq(value_of(steps, FEATURE_START_TIME), 10);
    ck_assert_double_eq(value_of(steps, FEATURE_END_TIME), 100.5);
    ck_assert_double_eq_tol(value_of(steps, FEATURE_DC_OFFSET_DB), -66.0206, 1e-4);
    struct feature_set set = measure(steps, (struct recipe){.features = ALL_BUT_PITCH});
    ck_assert_double_eq(feature_set_values(&set, FEATURE_MIN_MAX_PEAK, 0)[0], -0.75);
    ck_assert_double_eq(feature_set_values(&set, FEATURE_MIN_MAX_PEAK, 0)[1], 0.25);
    feature_set_dispose(&set);
}
END_TEST

START_TEST(a_selection_narrows_the_sound) {
    struct clip clip = clip_new(1000, 2, 8000);
    *clip_at(clip, 40, 0) = 0.01F;
    *clip_at(clip, 80, 0) = *clip_at(clip, 160, 0) = 0.5F;
    *clip_at(clip, 400, 1) = 0.5F;
    struct selection right = {.one_channel = true, .channel = 1};
    struct selection loud = {.silence = 0.02};
    struct selection cut = {.cut_zeros = true};
    struct selection all = {.one_channel = true, .cut_zeros = true, .silence = 0.02};
    ck_assert_double_eq(first_value(clip, FEATURE_START_TIME, right), 50);
    ck_assert_double_eq(first_value(clip, FEATURE_START_TIME, loud), 10);
    ck_assert_double_eq(first_value(clip, FEATURE_END_TIME, cut), 15);
    ck_assert_double_eq_tol(first_value(clip, FEATURE_AVG_ENERGY, all), 10 * log10(0.5 / 81), 1e-5);
}
END_TEST

/* A plain Fourier sum in double precision, over the size. Returns size / 2 + 1 magnitudes. */
static const float *slow_magnitudes(struct clip clip, int row, int size) {
    float *windowed = clip_new(size, 1, 0).samples;
    for (int i = 0; i < size; i++) {
        double angle = 2 * M_PI * i / size;
        double blackman = 0.42 - 0.5 * cos(angle) + 0.08 * cos(2 * angle);
        windowed[i] = (float)(blackman * *clip_at(clip, row * 30 * clip.rate / 1000 + i, 1));
    }
    float *magnitudes = clip_new(size, 1, 0).samples;
    for (int bin = 0; bin <= size / 2; bin++) {
        double complex turn = cexp(-2 * M_PI * I * bin / size);
        double complex sum = 0;
        for (int i = size - 1; i >= 0; i--) {
            sum = sum * turn + windowed[i];
        }
        magnitudes[bin] = (float)(cabs(sum) / size);
    }
    return magnitudes;
}

/* Long enough for the reader to take it in several chunks. */
static struct clip long_noise(void) {
    return clip_of(VOICE_NOISE, 0, 22050 * 13, 2, 22050);
}

START_TEST(the_spectrum_is_a_blackman_transform_in_bands) {
    enum {
        BANDS = 13, /* 50 x 1.6^12 Hz is the first edge above 11,025 Hz */
        ROWS = 428  /* row 427 starts at frame 282,460, and is the last with 4,096 after it */
    };
    struct clip clip = long_noise();
    struct feature_set set = measure(clip, (struct recipe){.features = ALL_BUT_PITCH});
    ck_assert_int_eq(feature_set_count(&set, FEATURE_SPECTRUM, 1), (int64_t)ROWS * BANDS);
    const double *rows = feature_set_values(&set, FEATURE_SPECTRUM, 1);
    static const int checked[] = {0, 397, ROWS - 1};
    for (size_t i = 0; i < COUNT_OF(checked); i++) {
        const float *magnitudes = slow_magnitudes(clip, checked[i], 4096);
        double sums[BANDS] = {0};
        for (int bin = 0; bin <= 2048; bin++) {
            double hz = bin * 22050.0 / 4096;
            sums[hz <= 50 ? 0 : (int)ceil(log(hz / 50) / log(1.6))] += magnitudes[bin];
        }
        for (int band = 0; band < BANDS; band++) {
            ck_assert_double_eq_tol(rows[checked[i] * BANDS + band] / sums[band], 1, 1e-5);
        }
    }
    double sum = 0;
    for (int row = 0; row < ROWS; row++) {
        sum += rows[row * BANDS + 5];
    }
    ck_assert_double_eq_tol(feature_set_values(&set, FEATURE_AVG_SPECTRUM, 1)[5], sum / ROWS, 1e-9);
    feature_set_dispose(&set);
}
END_TEST

START_TEST(attacks_and_releases_are_spectral_flux) {
    struct clip clip = long_noise();
    struct feature_set set = measure(clip, (struct recipe){.features = ALL_BUT_PITCH});
    static const int checked[] = {0, 1, 397, 398};
    for (size_t i = 0; i < COUNT_OF(checked); i++) {
        int row = checked[i];
        const float *now = slow_magnitudes(clip, row, 2048);
        const float *before =
            row > 0 ? slow_magnitudes(clip, row - 1, 2048) : clip_new(2048, 1, 0).samples;
        double rise = 0;
        double fall = 0;
        for (int bin = 0; bin <= 1024; bin++) {
            rise += fmaxf(now[bin] - before[bin], 0);
            fall += fmaxf(before[bin] - now[bin], 0);
        }
        ck_assert_double_eq_tol(feature_set_values(&set, FEATURE_ATTACK_TIMES, 1)[row], rise, 1e-4);
        ck_assert_double_eq_tol(feature_set_values(&set, FEATURE_RELEASE_TIMES, 1)[row], fall,
                                1e-4);
    }
    feature_set_dispose(&set);
}
END_TEST

START_TEST(the_fundamental_is_within_a_cent) {
    static const int rates[] = {11025, 22050, 48000};
    static const double notes[] = {30, 41.2, 110, 440, 1000, 2637.02, 3000, 4410, 5000};
    int rate = rates[_i];
    for (enum voice voice = VOICE_SINE; voice <= VOICE_SQUARE; voice++) {
        for (size_t note = 0; note < COUNT_OF(notes); note++) {
            double hz = value_of(clip_of(voice, notes[note], rate / 2, 1, rate), FEATURE_BASE_FREQ);
            ck_assert_msg(fabs(1200 * log2(hz / notes[note])) < 1, "voice %d at %g Hz gave %g Hz",
                          voice, notes[note], hz);
        }
    }
}
END_TEST

START_TEST(the_fundamental_need_not_be_the_strongest_partial) {
    struct clip clip = clip_new(8000, 1, 16000);
    for (int i = 0; i < clip.frames; i++) {
        double phase = 2 * M_PI * 110 * i / clip.rate;
        clip.samples[i] = (float)(0.2 + 0.2 * sin(2 * phase) + 0.4 * sin(3 * phase));
    }
    ck_assert_double_eq_tol(value_of(clip, FEATURE_BASE_FREQ), 110, 0.01);
    ck_assert_double_eq(value_of(clip_of(VOICE_NOISE, 0, 8000, 1, 16000), FEATURE_BASE_FREQ), 0);
}
END_TEST

static struct audio_options with_thresholds(const char *list) {
    struct audio_options options = {0};
    struct buffer why = {0};
    ck_assert_int_eq(options_add_thresholds(&options, list, &why), 0);
    return options;
}

START_TEST(each_feature_must_reach_its_own_threshold) {
    struct clip clip = clip_of(VOICE_SINE, 440, 8000, 1, 8000);
    unsigned features = FEATURE_BIT(FEATURE_AVG_ENERGY) | FEATURE_BIT(FEATURE_SPECTRUM);
    clip_extract(clip, "a.ref", (struct recipe){.features = features});
    struct audio_options options = with_thresholds("100");
    ck_assert_outcome(clip_compare("a.ref", clip, &options), AUDIO_ALIKE, "");
    for (int i = 0; i < clip.frames; i++) {
        clip.samples[i] /= 2;
    }
    /* 1 - 6.0206 / 15.0515 is 60 %. */
    options = with_thresholds("60.1");
    ck_assert_outcome(clip_compare("a.ref", clip, &options), AUDIO_DIFFERENT,
                      "mono: avg-energy is -15.0515 dB, expected -9.0309 dB");
    options = with_thresholds("avg-energy=59.9");
    ck_assert_outcome(clip_compare("a.ref", clip, &options), AUDIO_ALIKE, "");
    options = with_thresholds("avg-energy=1");
    ck_assert_outcome(clip_compare("a.ref", clip_of(VOICE_SAW, 440, 8000, 1, 8000), &options),
                      AUDIO_DIFFERENT, "mono: spectrum at");
    options = with_thresholds("end-time=99");
    ck_assert_outcome(clip_compare("a.ref", clip, &options), AUDIO_UNUSABLE, "is not compared");
    options = (struct audio_options){.recipe.features = FEATURE_BIT(FEATURE_END_TIME)};
    ck_assert_outcome(clip_compare("a.ref", clip, &options), AUDIO_UNUSABLE, "does not hold");
}
END_TEST

START_TEST(a_spectrum_notices_lost_sound_and_short_sounds) {
    struct recipe recipe = {.features = FEATURE_BIT(FEATURE_SPECTRUM)};
    struct clip clip = clip_of(VOICE_SINE, 440, 22050, 1, 22050);
    clip_extract(clip, "a.ref", recipe);
    ck_assert_outcome(clip_compare("a.ref", clip_moved(clip, 0, 44100), NULL), AUDIO_ALIKE, "");
    ck_assert_outcome(clip_compare("a.ref", clip_moved(clip, 0, 11025), NULL), AUDIO_DIFFERENT, "");
    struct clip brief = clip_moved(clip, 0, 500);
    clip_extract(brief, "a.ref", recipe);
    ck_assert_outcome(clip_compare("a.ref", brief, NULL), AUDIO_ALIKE, "");
    ck_assert_outcome(clip_compare("a.ref", clip_of(VOICE_SINE, 900, 500, 1, 22050), NULL),
                      AUDIO_DIFFERENT, "");
    ck_assert_outcome(clip_compare("a.ref", clip_new(1, 1, 22050), NULL), AUDIO_DIFFERENT, "");
}
END_TEST

Suite *unit_suite(void) {
    Suite *suite = suite_create("audio features");
    TCase *tests = audio_case(suite, "features");
    tcase_add_test(tests, numbers_have_their_textbook_values);
    tcase_add_test(tests, a_selection_narrows_the_sound);
    tcase_add_test(tests, the_spectrum_is_a_blackman_transform_in_bands);
    tcase_add_test(tests, attacks_and_releases_are_spectral_flux);
    tcase_add_loop_test(tests, the_fundamental_is_within_a_cent, 0, 3);
    tcase_add_test(tests, the_fundamental_need_not_be_the_strongest_partial);
    tcase_add_test(tests, each_feature_must_reach_its_own_threshold);
    tcase_add_test(tests, a_spectrum_notices_lost_sound_and_short_sounds);
    return suite;
}
