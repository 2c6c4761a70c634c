/* The default comparison at the scale of single samples: shifts, the ends, and the residual. */
#include "plugins/audio/close_up.h"
#include "suites/unit/audio_kit.h"

#include <math.h>
#include <string.h>

enum {
    RATE = 48000,
    FRAMES = RATE / 4
};

static struct clip referenced(enum voice voice, double hz, int frames, int channels) {
    struct clip clip = clip_of(voice, hz, frames, channels, RATE);
    clip_extract(clip, "a.ref", (struct recipe){0});
    return clip;
}

/* A copy with `count` frames of another clip, in one channel or, for -1, in all. */
static struct clip spliced(struct clip clip, struct clip other, int channel, int from, int count) {
    clip = clip_copy(clip);
    for (int i = from * clip.channels; i < (from + count) * clip.channels; i++) {
        if (channel < 0 || i % clip.channels == channel) {
            clip.samples[i] = other.samples[i];
        }
    }
    return clip;
}

static struct clip with_hum(struct clip clip) {
    double energy = 0;
    for (int frame = 0; frame < clip.frames; frame++) {
        energy += pow(*clip_at(clip, frame, 0), 2);
    }
    double amplitude = sqrt(2 * energy / clip.frames / 1e5);
    clip = clip_copy(clip);
    for (int frame = 0; frame < clip.frames; frame++) {
        *clip_at(clip, frame, 0) += (float)(amplitude * sin(2 * M_PI * 50 * frame / RATE));
    }
    return clip;
}

static double to_12_bits(double sample) {
    return round(sample * 2048) / 2048;
}

static double to_2047_steps(double sample) {
    return round(sample * 2047) / 2047;
}

static double to_9_bits(double sample) {
    return round(sample * 256) / 256;
}

static struct outcome compare_with_shift(struct clip clip, int shift) {
    return clip_compare("a.ref", clip, &(struct audio_options){.has_shift = true, .shift = shift});
}

/* The square wave needs only two bits. */
static const enum voice loud_voices[] = {VOICE_SINE,   VOICE_SAW,   VOICE_SWEEP,
                                         VOICE_PLUCKS, VOICE_NOISE, VOICE_BURSTS};

START_TEST(faint_faults_are_caught_in_any_loud_sound) {
    struct clip clip = referenced(loud_voices[_i], 311, FRAMES, 1);
    struct change changes[] = {
        {"hum 50 dB down", with_hum(clip)},
        {"dropped sample", spliced(clip, clip_moved(clip, -1, FRAMES), -1, 7000, FRAMES - 7000)},
        {"12 bits", clip_mapped(clip, to_12_bits)},
        {"12 bits, symmetrically", clip_mapped(clip, to_2047_steps)},
        {"click", clip_with_sample(clip, 6500, 0.02F)},
        {"dropout of 4 samples", clip_scaled(clip, -1, 6500, 6504, 0)},
    };
    kit_require_verdicts(changes, COUNT_OF(changes), AUDIO_DIFFERENT);
    clip_save(clip, "a.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        ck_assert_outcome(clip_compare("a.wav", changes[i].clip, NULL), AUDIO_DIFFERENT, "");
    }
}
END_TEST

START_TEST(a_click_late_in_loud_noise_is_not_taken_for_drift) {
    struct clip clip = referenced(VOICE_NOISE, 0, 4 * RATE, 1);
    ck_assert_outcome(clip_compare("a.ref", clip_with_sample(clip, 3 * RATE, 0.05F), NULL),
                      AUDIO_DIFFERENT, "the samples differ");
}
END_TEST

START_TEST(the_rounding_of_an_oscillator_passes) {
    static const float frequencies[] = {110, 443, 2500};
    float hz = frequencies[_i];
    struct clip exact = referenced(VOICE_SINE, hz, RATE, 1);
    struct clip multiplied = clip_copy(exact);
    struct clip summed = clip_copy(exact);
    float phase = 0;
    for (int frame = 0; frame < exact.frames; frame++) {
        multiplied.samples[frame] = 0.5F * sinf(2 * (float)M_PI * hz * (float)frame / RATE);
        summed.samples[frame] = 0.5F * sinf(2 * (float)M_PI * phase);
        phase = fmodf(phase + hz / RATE, 1);
    }
    struct change changes[] = {
        {"a phase multiplied in floats", multiplied},
        {"a phase summed in floats", summed},
        {"0.08 dB", clip_scaled(exact, -1, 0, exact.frames, 1.009)},
    };
    kit_require_verdicts(changes, COUNT_OF(changes), AUDIO_ALIKE);
}
END_TEST

START_TEST(a_shift_may_lose_samples_but_not_invent_them) {
    struct clip clip = referenced(_i, 311, FRAMES, 2);
    struct clip noise = clip_scaled(clip_of(VOICE_NOISE, 0, FRAMES, 2, RATE), -1, 0, FRAMES, 0.05);
    struct clip late = clip_moved(clip, 16, FRAMES);
    struct clip early = clip_moved(clip, -16, FRAMES);
    struct change harmless[] = {
        {"delay", late},
        {"advance", early},
        {"circular delay", spliced(late, clip_moved(clip, 16 - FRAMES, FRAMES), -1, 0, 16)},
        {"circular advance",
         spliced(early, clip_moved(clip, FRAMES - 16, FRAMES), -1, FRAMES - 16, 16)},
    };
    kit_require_verdicts(harmless, COUNT_OF(harmless), AUDIO_ALIKE);
    struct change faults[] = {
        {"noise before a delay", spliced(late, noise, 1, 0, 16)},
        {"noise after an advance", spliced(early, noise, 0, FRAMES - 16, 16)},
    };
    kit_require_verdicts(faults, COUNT_OF(faults), AUDIO_DIFFERENT);
}
END_TEST

START_TEST(aligning_by_a_period_hides_no_sample) {
    static const double frequencies[] = {1500, 3000};
    struct clip block = referenced(VOICE_SINE, frequencies[_i], 64, 1);
    for (int frame = 0; frame < block.frames; frame++) {
        struct change changes[] = {
            {"one sample", clip_with_sample(block, frame, block.samples[frame] > 0 ? -0.9F : 0.9F)},
            {"eight samples", clip_scaled(block, 0, frame / 8 * 8, frame / 8 * 8 + 8, 0)},
        };
        kit_require_verdicts(changes, COUNT_OF(changes), AUDIO_DIFFERENT);
    }
    struct clip tone = referenced(VOICE_SINE, frequencies[_i], FRAMES, 1);
    ck_assert_outcome(
        clip_compare("a.ref", clip_with_sample(tone, 3, -0.5F - tone.samples[3]), NULL),
        AUDIO_DIFFERENT, "mono, 0.000");
}
END_TEST

START_TEST(a_short_block_may_be_shifted_in_all_of_its_channels) {
    struct clip block = referenced(_i, 1000, 64, 8);
    struct change changes[] = {
        {"delay", clip_moved(block, 8, 64)},
        {"advance", clip_moved(block, -8, 56)},
    };
    kit_require_verdicts(changes, COUNT_OF(changes), AUDIO_ALIKE);
}
END_TEST

START_TEST(a_delay_between_channels_is_named) {
    struct clip clip = clip_of(VOICE_SINE, 220, FRAMES, 2, RATE);
    for (int frame = 0; frame < FRAMES; frame++) {
        *clip_at(clip, frame, 1) = *clip_at(clip, frame, 0);
    }
    clip_extract(clip, "a.ref", (struct recipe){0});
    struct change changes[] = {
        {"right channel: 8 samples late", spliced(clip, clip_moved(clip, 8, FRAMES), 1, 0, FRAMES)},
        {"right channel: 1 sample late", spliced(clip, clip_moved(clip, 1, FRAMES), 1, 0, FRAMES)},
        {"left channel: 2 samples early",
         spliced(clip, clip_moved(clip, -2, FRAMES), 0, 0, FRAMES)},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        ck_assert_outcome(clip_compare("a.ref", changes[i].clip, NULL), AUDIO_DIFFERENT,
                          changes[i].name);
    }
}
END_TEST

START_TEST(the_shift_allowed_can_be_none_or_a_latency) {
    enum {
        LATENCY = 2257
    };
    struct clip clip = referenced(_i, 311, FRAMES, 2);
    ck_assert_outcome(compare_with_shift(clip_mapped(clip, kit_dither), 0), AUDIO_ALIKE, "");
    ck_assert_outcome(compare_with_shift(clip_moved(clip, 1, FRAMES), 0), AUDIO_DIFFERENT,
                      "1 sample late");
    struct clip late = clip_moved(clip, LATENCY, FRAMES + LATENCY);
    struct clip cut = clip_moved(clip, LATENCY, FRAMES);
    ck_assert_outcome(compare_with_shift(late, LATENCY), AUDIO_ALIKE, "");
    ck_assert_outcome(compare_with_shift(cut, 4096), AUDIO_ALIKE, "");
    struct clip faulty[] = {
        clip_with_sample(late, 5, 0.1F),         clip_with_sample(late, late.frames - 5, 0.1F),
        clip_with_sample(cut, FRAMES / 2, 0.1F), clip_scaled(cut, 0, 0, FRAMES, 1.06),
        clip_moved(clip, 4097, FRAMES + 4097),
    };
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        ck_assert_outcome(compare_with_shift(faulty[i], 4096), AUDIO_DIFFERENT, "");
    }
    ck_assert_outcome(compare_with_shift(clip_moved(clip, FRAMES * 3 / 4, FRAMES), FRAMES),
                      AUDIO_DIFFERENT, "");
}
END_TEST

START_TEST(a_fault_is_called_by_its_name) {
    struct clip clip = referenced(VOICE_PLUCKS, 311, RATE, 1);
    struct change changes[] = {
        {"a dropout of 64 samples", clip_scaled(clip, 0, 12100, 12164, 0)},
        {"7 cents sharp", clip_of(VOICE_PLUCKS, 311 * exp2(7 / 1200.0), RATE, 1, RATE)},
        {"30 cents flat", clip_of(VOICE_PLUCKS, 311 * exp2(-30 / 1200.0), RATE, 1, RATE)},
        {"requantised to 12 bits", clip_mapped(clip, to_12_bits)},
        {"requantised to 9 bits", clip_mapped(clip, to_9_bits)},
        {"the sound is 1 sample shorter",
         spliced(clip_moved(clip, 0, RATE - 1), clip_moved(clip, -1, RATE), 0, 13000,
                 RATE - 13001)},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        ck_assert_outcome(clip_compare("a.ref", changes[i].clip, NULL), AUDIO_DIFFERENT,
                          changes[i].name);
    }
}
END_TEST

/* Noise has no partials to go by. */
START_TEST(a_change_of_speed_is_named_in_cents) {
    double speed = exp2(7 / 1200.0);
    struct clip clips[] = {clip_new(FRAMES, 1, RATE),
                           clip_new((int)lround(FRAMES / speed), 1, RATE)};
    for (int partial = 0; partial < 200; partial++) {
        double radians = 1 + kit_random();
        double phase = M_PI * kit_random();
        for (int side = 0; side < 2; side++) {
            for (int frame = 0; frame < clips[side].frames; frame++) {
                clips[side].samples[frame] +=
                    (float)(0.01 * sin(phase + radians * frame * (side ? speed : 1)));
            }
        }
    }
    clip_extract(clips[0], "a.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("a.ref", clips[1], NULL), AUDIO_DIFFERENT,
                      "mono: about 7 cents sharp");
    struct outcome cut = clip_compare("a.ref", clip_moved(clips[0], 0, clips[1].frames), NULL);
    ck_assert_outcome(cut, AUDIO_DIFFERENT, "shorter");
    ck_assert_ptr_null(strstr(cut.message, "cents"));
}
END_TEST

START_TEST(the_close_up_shows_both_waves_at_the_fault) {
    enum {
        PLACE = 7777,
        DELAY = 5
    };
    struct clip clip = clip_of(VOICE_SWEEP, 2000, FRAMES, 2, RATE);
    struct clip other = clip_moved(clip_with_sample(clip, PLACE, 0.1F), DELAY, FRAMES);
    struct buffer why = {0};
    struct input inputs[2];
    ck_assert_int_eq(input_wrap(&inputs[0], clip.samples, FRAMES, 2, RATE, &why), 0);
    ck_assert_int_eq(input_wrap(&inputs[1], other.samples, FRAMES, 2, RATE, &why), 0);
    struct comparison comparison;
    ck_assert_int_eq(audio_compare(&comparison, &inputs[0], &inputs[1], &(struct audio_options){0}),
                     AUDIO_DIFFERENT);
    struct zoom zoom;
    ck_assert_int_eq(close_up_take(&zoom, &comparison), 0);
    int middle = zoom.frames / 2;
    ck_assert_int_eq(zoom.first + middle, PLACE);
    ck_assert_float_eq(zoom.samples[0][middle], *clip_at(clip, PLACE, 1));
    ck_assert_float_eq(zoom.samples[1][middle], *clip_at(other, PLACE + DELAY, 1));
    input_close(&inputs[0]);
    input_close(&inputs[1]);
    buffer_dispose(&why);
}
END_TEST

Suite *unit_suite(void) {
    Suite *suite = suite_create("audio samples");
    TCase *tests = audio_case(suite, "samples");
    tcase_add_loop_test(tests, faint_faults_are_caught_in_any_loud_sound, 0, COUNT_OF(loud_voices));
    tcase_add_test(tests, a_click_late_in_loud_noise_is_not_taken_for_drift);
    tcase_add_loop_test(tests, the_rounding_of_an_oscillator_passes, 0, 3);
    tcase_add_loop_test(tests, a_shift_may_lose_samples_but_not_invent_them, 0, VOICE_COUNT);
    tcase_add_loop_test(tests, aligning_by_a_period_hides_no_sample, 0, 2);
    tcase_add_loop_test(tests, a_short_block_may_be_shifted_in_all_of_its_channels, 0, VOICE_COUNT);
    tcase_add_test(tests, a_delay_between_channels_is_named);
    tcase_add_loop_test(tests, the_shift_allowed_can_be_none_or_a_latency, 0, VOICE_COUNT);
    tcase_add_test(tests, a_fault_is_called_by_its_name);
    tcase_add_test(tests, a_change_of_speed_is_named_in_cents);
    tcase_add_test(tests, the_close_up_shows_both_waves_at_the_fault);
    return suite;
}
