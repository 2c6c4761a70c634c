/* The default comparison: what must pass, what must fail, and in which words. */
#include "suites/unit/audio_kit.h"

#include <math.h>
#include <string.h>

static double round_down(double sample) {
    return floor(sample * 32768) / 32768;
}

static double round_to_zero(double sample) {
    return trunc(sample * 32767) / 32768;
}

static double to_24_bits(double sample) {
    return round(sample * 8388608) / 8388608;
}

static double round_loosely(double sample) {
    return sample * (1 + 1e-6 * kit_random());
}

/* Each error is fed back, so that the noise leaves the middle of the spectrum for the top. */
static struct clip noise_shaped(struct clip clip) {
    static const double taps[] = {3.3, -5.0, 4.9, -3.4, 1.6, -0.4};
    clip = clip_copy(clip);
    for (int channel = 0; channel < clip.channels; channel++) {
        double errors[COUNT_OF(taps)] = {0};
        for (int frame = 0; frame < clip.frames; frame++) {
            float *sample = clip_at(clip, frame, channel);
            double wanted = *sample;
            for (size_t i = 0; i < COUNT_OF(taps); i++) {
                wanted -= taps[i] * errors[i];
            }
            *sample = (float)kit_dither(wanted);
            memmove(errors + 1, errors, sizeof errors - sizeof *errors);
            errors[0] = *sample - wanted;
        }
    }
    return clip;
}

static double offset(double sample) {
    return sample + 0.0015;
}

static struct clip clipped(struct clip clip) {
    clip = clip_copy(clip);
    float peak = 0;
    for (int i = 0; i < clip.frames * clip.channels; i++) {
        peak = fmaxf(peak, fabsf(clip.samples[i]));
    }
    for (int i = 0; i < clip.frames * clip.channels; i++) {
        clip.samples[i] = fmaxf(fminf(clip.samples[i], 0.8F * peak), -0.8F * peak);
    }
    return clip;
}

static struct clip ramped(struct clip clip) {
    clip = clip_copy(clip);
    int count = clip.frames * clip.channels;
    for (int i = 0; i < count; i++) {
        clip.samples[i] *= 0.92F + 0.16F * (float)i / (float)count;
    }
    return clip;
}

static struct clip swapped(struct clip clip) {
    struct clip other = clip_copy(clip);
    for (int frame = 0; frame < clip.frames; frame++) {
        *clip_at(other, frame, 0) = *clip_at(clip, frame, clip.channels - 1);
        *clip_at(other, frame, clip.channels - 1) = *clip_at(clip, frame, 0);
    }
    return other;
}

static const struct format {
    int rate;
    int channels;
} formats[] = {{8000, 1}, {8000, 8}, {22050, 2}, {44100, 1}, {48000, 3}, {192000, 1}};

static const double trial_hz = 311;

static struct clip trial_clip(int index) {
    struct format format = formats[index / VOICE_COUNT];
    struct clip clip =
        clip_of(index % VOICE_COUNT, trial_hz, format.rate * 3 / 10, format.channels, format.rate);
    clip_extract(clip, "a.ref", (struct recipe){0});
    return clip;
}

START_TEST(harmless_changes_pass) {
    struct clip clip = trial_clip(_i);
    int frames = clip.frames;
    struct change changes[] = {
        {"dither", clip_mapped(clip, kit_dither)},
        {"noise-shaped dither", noise_shaped(clip)},
        {"noise-shaped dither, then silence", clip_moved(noise_shaped(clip), 0, 2 * frames)},
        {"16 bits, rounded down", clip_mapped(clip, round_down)},
        {"16 bits, cast", clip_mapped(clip, round_to_zero)},
        {"24 bits", clip_mapped(clip, to_24_bits)},
        {"rounding", clip_mapped(clip, round_loosely)},
        {"longest delay", clip_moved(clip, USUAL_SHIFT, frames + USUAL_SHIFT)},
        {"delay in the same buffer", clip_moved(clip, 5, frames)},
        {"advance", clip_moved(clip, -3, frames - 3)},
        {"advance in the same buffer", clip_moved(clip, -3, frames)},
        {"delay, silence and dither", clip_mapped(clip_moved(clip, 7, frames * 3 / 2), kit_dither)},
    };
    kit_require_verdicts(changes, COUNT_OF(changes), AUDIO_ALIKE);
    clip_save(clip, "a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16);
    ck_assert_outcome(files_compare("a.ref", "a.flac"), AUDIO_ALIKE, "");
}
END_TEST

struct tally {
    int faults;
    int missed;
};

static void try_faults(struct tally *tally, int trial) {
    enum voice voice = trial % VOICE_COUNT;
    struct clip clip = trial_clip(trial);
    int frames = clip.frames;
    int last = clip.channels - 1;
    int note = clip.rate / 8;
    double sharp_hz = trial_hz * exp2(20 / 1200.0);
    struct change changes[] = {
        {"1 dB", clip_scaled(clip, last, 0, frames, 1.122)},
        {"ramp", ramped(clip)},
        {"dropped note", clip_scaled(clip, -1, note, 2 * note, 0)},
        {"20 cents", clip_of(voice, sharp_hz, frames, clip.channels, clip.rate)},
        {"inverted", clip_scaled(clip, last, 0, frames, -1)},
        {"later note inverted", clip_scaled(clip, -1, note, 2 * note, -1)},
        {"cut tail", clip_moved(clip, 0, frames * 19 / 20)},
        {"click", clip_with_sample(clip, frames / 3, 0.5F)},
        {"dropout", clip_scaled(clip, last, note * 5 / 4, note * 5 / 4 + clip.rate / 200, 0)},
        {"clipping", clipped(clip)},
        {"DC", clip_mapped(clip, offset)},
        {"NaN", clip_with_sample(clip, frames - 1, NAN)},
        {"late", clip_moved(clip, clip.rate / 100, frames + clip.rate / 100)},
        {"swapped", swapped(clip)},
    };
    for (size_t i = 0; i < COUNT_OF(changes) - (clip.channels == 1); i++) {
        bool missed = clip_compare("a.ref", changes[i].clip, NULL).verdict != AUDIO_DIFFERENT;
        /* In white noise, one changed sample may be just another sample of that noise. */
        bool may_hide = voice == VOICE_NOISE && strcmp(changes[i].name, "click") == 0;
        ck_assert_msg(!missed || may_hide, "trial %d: %s was missed", trial, changes[i].name);
        tally->faults++;
        tally->missed += missed;
    }
}

START_TEST(at_least_99_faults_in_100_are_caught) {
    struct tally tally = {0};
    for (int voice = 0; voice < VOICE_COUNT; voice++) {
        try_faults(&tally, _i * VOICE_COUNT + voice);
    }
    ck_assert_int_le(tally.missed, tally.faults / 100);
}
END_TEST

START_TEST(a_failure_says_what_changed_where_and_by_how_much) {
    enum {
        RATE = 48000,
        FRAMES = 2 * RATE
    };
    struct clip clip = clip_of(VOICE_SINE, 1600, FRAMES, 2, RATE);
    clip_extract(clip, "a.ref", (struct recipe){0});
    struct change changes[] = {
        {"right channel, 1.20 to 1.30 s, near 2 kHz: 6.0 dB quieter",
         clip_scaled(clip, 1, 57600, 62400, 0.5)},
        {"left channel: 1.0 dB louder overall", clip_scaled(clip, 0, 0, FRAMES, 1.122)},
        {"right channel: polarity is inverted", clip_scaled(clip, 1, 0, FRAMES, -1)},
        {"left channel: swapped, it has the sound of the right channel", swapped(clip)},
        {"20 cents flat", clip_of(VOICE_SINE, 1600 * exp2(-20 / 1200.0), FRAMES, 2, RATE)},
        {"right channel, 0.500 to 0.503 s: a click", clip_with_sample(clip, 24050, 0.5F)},
        {"a dropout", clip_scaled(clip, 0, 24000, 24240, 0)},
        {"DC offset moved by +0.0015", clip_mapped(clip, offset)},
        {"the peak is 1.9 dB lower, as if clipped", clipped(clip)},
        {"the sound is shorter: 1.500 s, expected 2.000 s", clip_moved(clip, 0, 72000)},
        {"the first strong onset comes 10.0 ms later", clip_moved(clip, 480, FRAMES)},
        {"right channel, 0.250 s (frame 12000): a sample is NaN",
         clip_with_sample(clip, 12000, NAN)},
        {"a sample is infinite", clip_with_sample(clip, 12000, INFINITY)},
        {"as good as infinite", clip_with_sample(clip, 12000, 1e30F)},
        {"the rate is 44100 Hz, expected 48000 Hz", {clip.samples, FRAMES, 2, 44100}},
        {"the number of channels is 1, expected 2", {clip.samples, FRAMES, 1, RATE}},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        ck_assert_outcome(clip_compare("a.ref", changes[i].clip, NULL), AUDIO_DIFFERENT,
                          changes[i].name);
    }
}
END_TEST

/* The drift is too small to show in the bands of a channel by itself. */
START_TEST(a_phase_change_between_channels_shows_in_their_mix) {
    struct clip clip = clip_new(16000, 2, 8000);
    struct clip drifting = clip_copy(clip);
    for (int frame = 0; frame < clip.frames; frame++) {
        double phase = 2 * M_PI * frame * 440 / 8000;
        double drift = 0.1 * pow(sin(M_PI * frame / clip.frames), 2);
        *clip_at(clip, frame, 0) = (float)(0.5 * sin(phase));
        *clip_at(clip, frame, 1) = (float)(-0.4 * sin(phase));
        *clip_at(drifting, frame, 0) = *clip_at(clip, frame, 0);
        *clip_at(drifting, frame, 1) = (float)(-0.4 * sin(phase + drift));
    }
    clip_extract(clip, "a.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("a.ref", drifting, &(struct audio_options){.tolerance = 1.1}),
                      AUDIO_DIFFERENT, "mix of the channels");
}
END_TEST

START_TEST(an_inversion_that_makes_no_click_is_heard) {
    struct clip notes = clip_of(VOICE_BURSTS, 0, 22050, 2, 44100);
    clip_extract(notes, "a.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("a.ref", clip_scaled(notes, -1, 10000, 15000, -1), NULL),
                      AUDIO_DIFFERENT,
                      "0.23 to 0.33 s: the wave has another shape, phase or polarity");
    struct clip ticks =
        clip_with_sample(clip_with_sample(clip_new(8000, 1, 8000), 100, 0.5F), 4321, 0.5F);
    clip_extract(ticks, "a.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("a.ref", clip_scaled(ticks, 0, 4000, 8000, -1), NULL),
                      AUDIO_DIFFERENT, "polarity");
}
END_TEST

START_TEST(an_inverted_note_is_heard_beside_a_louder_one) {
    struct clip clip = clip_of(VOICE_SINE, 220, 16000, 1, 16000);
    struct clip inverted = clip_copy(clip);
    for (int frame = 8000; frame < 16000; frame++) {
        double note = 0.17 * sin(0.6 * frame) * pow(sin(M_PI * frame / 8000), 2);
        clip.samples[frame] += (float)note;
        inverted.samples[frame] -= (float)note;
    }
    clip_extract(clip, "a.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("a.ref", inverted, NULL), AUDIO_DIFFERENT, "polarity");
}
END_TEST

START_TEST(noise_shaping_hides_no_more_than_it_must) {
    struct clip tone = clip_of(VOICE_SINE, 440, 22050, 1, 44100);
    clip_extract(noise_shaped(tone), "shaped.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("shaped.ref", tone, NULL), AUDIO_ALIKE, "");
    ck_assert_outcome(clip_compare("shaped.ref", noise_shaped(tone), NULL), AUDIO_ALIKE, "");
    ck_assert_outcome(
        clip_compare("shaped.ref", noise_shaped(clip_with_sample(tone, 9000, 0.01F)), NULL),
        AUDIO_DIFFERENT, "0.20");
    clip_extract(clip_mapped(tone, kit_dither), "plain.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("plain.ref",
                                   clip_mapped(clip_with_sample(tone, 9000, 0.001F), kit_dither),
                                   NULL),
                      AUDIO_DIFFERENT, "click");
    struct clip burst =
        clip_moved(clip_mapped(clip_of(VOICE_NOISE, 0, 5000, 1, 44100), kit_dither), 0, 22050);
    clip_extract(burst, "burst.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("burst.ref", clip_with_sample(burst, 15000, 1.0F / 1024), NULL),
                      AUDIO_DIFFERENT, "click");
    struct clip hiss = clip_scaled(clip_of(VOICE_NOISE, 0, 22050, 1, 44100), 0, 0, 22050, 0.002);
    clip_extract(clip_mapped(hiss, kit_dither), "hiss.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("hiss.ref",
                                   clip_mapped(clip_scaled(hiss, 0, 0, 22050, 1.122), kit_dither),
                                   NULL),
                      AUDIO_DIFFERENT, "louder overall");
}
END_TEST

/* The first and last windows hold little of so short a sound, and as little of its dither. */
START_TEST(the_dither_of_a_short_sound_is_no_click) {
    for (int frames = 1000; frames < 4000; frames += 250) {
        struct clip clip =
            clip_scaled(clip_of(VOICE_SAW, 311, frames, 1, 48000), 0, 0, frames, 0.05);
        clip_extract(clip, "a.ref", (struct recipe){0});
        ck_assert_outcome(clip_compare("a.ref", noise_shaped(clip), NULL), AUDIO_ALIKE, "");
    }
}
END_TEST

START_TEST(short_sounds_are_really_compared) {
    static const int lengths[] = {1, 2, 5, 31, 200};
    struct clip clip = clip_of(VOICE_NOISE, 0, lengths[_i], 2, 44100);
    clip_extract(clip, "a.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("a.ref", clip_mapped(clip, kit_dither), NULL), AUDIO_ALIKE, "");
    struct change changes[] = {
        {"silent", clip_new(clip.frames, 2, 44100)},
        {"1 dB", clip_scaled(clip, 0, 0, clip.frames, 1.122)},
        {"inverted", clip_scaled(clip, 1, 0, clip.frames, -1)},
        {"swapped", swapped(clip)},
    };
    kit_require_verdicts(changes, COUNT_OF(changes), AUDIO_DIFFERENT);
}
END_TEST

START_TEST(no_shift_hides_a_fault_at_either_end) {
    struct clip tone = clip_of(VOICE_SINE, 1000, 4000, 1, 8000);
    clip_extract(tone, "a.ref", (struct recipe){0});
    struct change changes[] = {
        {"click in the first period", clip_with_sample(tone, 4, 0.2F)},
        {"click in the last period", clip_with_sample(tone, 3996, 0.2F)},
        {"click after the end", clip_with_sample(clip_moved(tone, 0, 9000), 8999, 0.01F)},
    };
    kit_require_verdicts(changes, COUNT_OF(changes), AUDIO_DIFFERENT);
    struct clip silence = clip_new(4000, 1, 8000);
    clip_extract(clip_with_sample(silence, 0, 1), "impulse.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("impulse.ref", silence, NULL), AUDIO_DIFFERENT, "missing");
}
END_TEST

/* As from a delay line that was not cleared. */
START_TEST(what_a_shift_lets_in_is_judged) {
    struct clip note = clip_moved(clip_of(VOICE_PLUCKS, 311, 1000, 1, 8000), 1000, 4000);
    clip_extract(note, "a.ref", (struct recipe){0});
    struct change changes[] = {
        {"click before a delay", clip_with_sample(clip_moved(note, 20, 4020), 7, 0.3F)},
        {"click at the end of a delay", clip_with_sample(clip_moved(note, 20, 4020), 4010, 0.3F)},
        {"click after an advance", clip_with_sample(clip_moved(note, -20, 4000), 3990, 0.3F)},
    };
    kit_require_verdicts(changes, COUNT_OF(changes), AUDIO_DIFFERENT);
}
END_TEST

START_TEST(a_long_sound_is_checked_to_its_end) {
    struct clip clip = clip_of(VOICE_PLUCKS, 311, 300000, 4, 8000);
    clip_extract(clip, "a.ref", (struct recipe){0});
    ck_assert_outcome(clip_compare("a.ref", clip_moved(clip, 3, clip.frames), NULL), AUDIO_ALIKE,
                      "");
    ck_assert_outcome(clip_compare("a.ref", clip_with_sample(clip, 296500, 0.5F), NULL),
                      AUDIO_DIFFERENT, "channel 3, 37.0");
}
END_TEST

START_TEST(two_references_can_be_compared) {
    struct clip clip = clip_of(VOICE_PLUCKS, 311, 8000, 2, 8000);
    for (int start = 470; start < 490; start += 3) {
        struct clip early = clip_moved(clip, start, 9000);
        clip_extract(early, "a.ref", (struct recipe){0});
        clip_extract(clip_mapped(clip_moved(early, 9, 12000), kit_dither), "b.ref",
                     (struct recipe){0});
        ck_assert_outcome(files_compare("a.ref", "b.ref"), AUDIO_ALIKE, "");
        ck_assert_outcome(files_compare("b.ref", "a.ref"), AUDIO_ALIKE, "");
        clip_extract(clip_scaled(early, 1, 0, 9000, -1), "b.ref", (struct recipe){0});
        ck_assert_outcome(files_compare("a.ref", "b.ref"), AUDIO_DIFFERENT, "polarity");
        clip_extract(clip_moved(early, 512, 10000), "b.ref", (struct recipe){0});
        ck_assert_outcome(files_compare("a.ref", "b.ref"), AUDIO_DIFFERENT, "64.0 ms later");
    }
}
END_TEST

START_TEST(a_tolerance_widens_the_limits) {
    struct clip clip = clip_of(VOICE_SINE, 440, 4000, 1, 8000);
    clip_extract(clip, "a.ref", (struct recipe){0});
    struct clip louder = clip_scaled(clip, 0, 0, 4000, 1.04);
    ck_assert_outcome(clip_compare("a.ref", louder, &(struct audio_options){.tolerance = 3}),
                      AUDIO_DIFFERENT, "0.34 dB louder overall");
    ck_assert_outcome(clip_compare("a.ref", louder, &(struct audio_options){.tolerance = 4}),
                      AUDIO_ALIKE, "");
}
END_TEST

Suite *unit_suite(void) {
    Suite *suite = suite_create("audio likeness");
    TCase *tests = audio_case(suite, "likeness");
    int trials = (int)COUNT_OF(formats) * VOICE_COUNT;
    tcase_add_loop_test(tests, harmless_changes_pass, 0, trials);
    tcase_add_loop_test(tests, at_least_99_faults_in_100_are_caught, 0, COUNT_OF(formats));
    tcase_add_test(tests, a_failure_says_what_changed_where_and_by_how_much);
    tcase_add_test(tests, a_phase_change_between_channels_shows_in_their_mix);
    tcase_add_test(tests, an_inversion_that_makes_no_click_is_heard);
    tcase_add_test(tests, an_inverted_note_is_heard_beside_a_louder_one);
    tcase_add_test(tests, noise_shaping_hides_no_more_than_it_must);
    tcase_add_test(tests, the_dither_of_a_short_sound_is_no_click);
    tcase_add_loop_test(tests, short_sounds_are_really_compared, 0, 5);
    tcase_add_test(tests, no_shift_hides_a_fault_at_either_end);
    tcase_add_test(tests, what_a_shift_lets_in_is_judged);
    tcase_add_test(tests, a_long_sound_is_checked_to_its_end);
    tcase_add_test(tests, two_references_can_be_compared);
    tcase_add_test(tests, a_tolerance_widens_the_limits);
    return suite;
}
