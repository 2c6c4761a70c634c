/* <tine/audio.h> and `-p audio`, from a project outside the checkout. */
#include "suites/integration/project.h"

#define AUDIO_HEADERS "#include <locale.h>\n#include <math.h>\n#include <tine/audio.h>\n"
#define STRICT "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Werror"

MARK_FILE(integration, slow);

static const char tones_source[] = AUDIO_HEADERS SOURCE(
    static struct tine_audio *tone(void) {
        const char *amplitude = getenv("AMPLITUDE");
        return tine_audio_sine(2000, amplitude ? atof(amplitude) : 0.5, 0.25, 22050);
    }
    TEST(test_tone) { ASSERT_SOUNDS_LIKE(tone(), "refs/tone.ref"); }
    TEST(test_named) {
        ASSERT_SOUNDS_LIKE(tone(), "refs/named.ref", .features = "base-freq, spectrum");
    }
    TEST(test_file, small_wav_file) { ASSERT_SOUNDS_LIKE(small_wav_file, "refs/file.wav"); });

/* Built for each case, since references are written beside the source. */
FIXTURE(struct project *, tones, function, project) {
    project_build(project, "src/test_a.so", tones_source, .packages = "tine-audio");
    return project;
}

FIXTURE(struct project *, accepted, function, tones) {
    ASSERT_STATUS(RUNNER(tones, "-p", "audio", "--update-refs"), 0);
    return tones;
}

TEST(test_a_missing_reference_fails_and_says_how_to_accept_it, tones) {
    const struct run *run = RUNNER(tones, "-p", "audio");
    ASSERT_SUMMARY(run, "3 failed");
    ASSERT_OUTPUT(run, "tone.ref: the reference does not exist yet");
    ASSERT_OUTPUT(run, "named.ref: the reference does not exist yet");
    ASSERT_OUTPUT(run, "file.wav: the reference does not exist yet");
    ASSERT_OUTPUT(run, "named.actual.png");
    ASSERT_OUTPUT_MATCHES(run, "runner .*--update-refs");
    ASSERT(!project_has(tones, "src/refs"));
}

TEST(test_an_update_writes_only_what_is_missing_or_fails, accepted) {
    ASSERT_SUMMARY(RUNNER(accepted, "-p", "audio"), "3 passed");
    const char *named = formatted("# untouched\n%s", project_read(accepted, "src/refs/named.ref"));
    project_write(accepted, "src/refs/named.ref", named);
    project_setenv(accepted, "AMPLITUDE", "0.25");
    const struct run *run = RUNNER(accepted, "-p", "audio", "--update-refs");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT(run, "refs/tone.ref");
    ASSERT_NO_OUTPUT(run, "refs/named.ref");
    ASSERT_EQ(project_read(accepted, "src/refs/named.ref"), named);
    ASSERT_SUMMARY(RUNNER(accepted, "-p", "audio"), "3 passed");
}

TEST(test_a_failure_attaches_a_reference_that_is_a_sound, project) {
    project_build(project, "test_a.so", AUDIO_HEADERS SOURCE(
        TEST(test_tone) {
            double amplitude = getenv("QUIET") ? 0.25 : 0.5;
            ASSERT_SOUNDS_LIKE(tine_audio_sine(2000, amplitude, 0.25, 22050), "tone.flac");
        }), .packages = "tine-audio");
    ASSERT_STATUS(RUNNER(project, "--update-refs"), 0);
    ASSERT_STATUS(project_shell(project, "QUIET=1 runner --html r.html"), 1);
    ASSERT_MATCHES(project_read(project, "r.html"), "tone.expected.wav.,.type.:.audio/wav.,.data");
    const char *find = formatted("find '%s' -name tone.expected.wav", project->tmp);
    ASSERT_STATUS(project_shell(project, "tine-audio compare tone.flac \"$(%s)\"", find), 0);
}

TEST(test_a_failure_keeps_the_sound_and_a_picture, accepted) {
    project_setenv(accepted, "AMPLITUDE", "0.25");
    const struct run *run = RUNNER(accepted, "-p", "audio");
    ASSERT_SUMMARY(run, "1 failed, 2 passed");
    ASSERT_OUTPUT(run, "mono, 0.00 to 0.25 s, near 2 kHz: 6.0 dB quieter");
    ASSERT_OUTPUT(run, "tone.actual.png");
    ASSERT_NO_OUTPUT(run, "tone.expected.wav");
    const char *find = formatted("find . '%s' -name tone.actual", accepted->tmp);
    ASSERT_OUTPUT(project_shell(accepted, "head -c 4 \"$(%s.png)\"", find), "PNG");
    run = project_shell(accepted, "tine-audio compare src/refs/tone.ref \"$(%s.wav)\"", find);
    ASSERT_OUTPUT(run, "6.0 dB quieter");
}

TEST(test_an_update_never_accepts_nan, accepted) {
    const char *before = project_read(accepted, "src/refs/tone.ref");
    project_setenv(accepted, "AMPLITUDE", "nan");
    const struct run *run = RUNNER(accepted, "-p", "audio", "--update-refs");
    ASSERT_SUMMARY(run, "2 failed, 1 passed");
    ASSERT_OUTPUT(run, "a sample is NaN");
    ASSERT_EQ(project_read(accepted, "src/refs/tone.ref"), before);
}

TEST(test_a_damaged_reference_fails_until_it_is_updated, accepted) {
    const char *whole = project_read(accepted, "src/refs/tone.ref");
    project_write(accepted, "src/refs/tone.ref", formatted("%.200s", whole));
    const struct run *run = RUNNER(accepted, "-p", "audio");
    ASSERT_SUMMARY(run, "1 failed, 2 passed");
    ASSERT_OUTPUT(run, "tone.ref: the reference is damaged");
    ASSERT_STATUS(RUNNER(accepted, "-p", "audio", "--update-refs"), 0);
    ASSERT_EQ(project_read(accepted, "src/refs/tone.ref"), whole);
}

static const char fixtures_source[] = AUDIO_HEADERS SOURCE(
    TEST(test_sine, sine_wave, small_wav_file) {
        ASSERT_EQ(sine_wave->frames, 22050);
        ASSERT_EQ(sine_wave->rate, 22050);
        ASSERT_NEAR(sine_wave->samples[7], 0.5 * sin(2 * M_PI * 440 * 7 / 22050));
        ASSERT_DIFFERENCE_BELOW_DB(small_wav_file, sine_wave, -200);
    }
    TEST(test_silence, silent_audio) {
        ASSERT_DURATION(silent_audio, 5);
        ASSERT_SILENT(silent_audio, .below = -200);
    }
    TEST(test_clicks, click_track_120bpm) {
        ASSERT_EQ(click_track_120bpm->frames, 88200);
        for (size_t i = 0; i < 88200; i++) {
            ASSERT_EQ(click_track_120bpm->samples[i] != 0, i % 11025 < 1102);
            ASSERT_LE(fabsf(click_track_120bpm->samples[i]), 0.8F);
        }
        ASSERT_LEVEL_DB(click_track_120bpm, -16.71, .within = 0.2);
    }
    TEST(test_constants, stereo_constant_audio, stem_files) {
        ASSERT_EQ(stereo_constant_audio->samples[44098], 0.1F);
        ASSERT_EQ(stereo_constant_audio->samples[44099], 0.2F);
        ASSERT_EQ(tine_audio_load(stem_files.drums)->samples[44099], 0.1F);
        ASSERT_EQ(tine_audio_load(stem_files.bass)->samples[44099], 0.2F);
        ASSERT_EQ(tine_audio_load(stem_files.vocals)->samples[44099], 0.3F);
    });

TEST(test_the_shared_fixtures_are_as_documented, project) {
    project_build(project, "test_a.so", fixtures_source, .packages = "tine-audio");
    ASSERT_SUMMARY(RUNNER(project, "-p", "audio"), "4 passed");
}

static const char properties_source[] = AUDIO_HEADERS SOURCE(
    static struct tine_audio *sine(double amplitude) {
        return tine_audio_sine(500, amplitude, 0.2, 8000);
    }
    static struct tine_audio *averager(void) {
        struct tine_audio *response = tine_audio_new(2, 1, 8000);
        response->samples[0] = response->samples[1] = 0.5F;
        return response;
    }
    TEST(test_true, tmp_path) {
        ASSERT_LEVEL_DB(sine(1), -3.01);
        ASSERT_PEAK_DB(sine(0.1), -20, .channel = 0);
        ASSERT_DURATION(sine(1), 0.21, .within = 0.02);
        ASSERT_FUNDAMENTAL(sine(1), 500);
        ASSERT_FUNDAMENTAL(tine_audio_sweep(100, 400, 1, 20, 8000), 200, .from = 9.95, .to = 10.05);
        ASSERT_SILENT(tine_audio_impulse(1, 8000), .from = 0.001);
        ASSERT_NO_CLIPPING(sine(1));
        ASSERT_NO_NAN(sine(1));
        ASSERT_RESPONSE_DB(averager(), 2000, -3.01);
        ASSERT_EQ(chdir(tmp_path), 0);
        tine_audio_save(tine_audio_noise(7, 1, 1, 8000), "a.flac");
        ASSERT_DIFFERENCE_BELOW_DB("a.flac", tine_audio_noise(7, 1, 1, 8000), -130);
        tine_audio_save(tine_audio_new(0, 2, 8000), "empty.flac");
        ASSERT_DURATION("empty.flac", 0);
    }
    TEST(test_false) {
        struct tine_audio *flat = sine(0.5);
        flat->samples[80] = flat->samples[81] = flat->samples[82] = 1;
        struct tine_audio *broken = sine(1);
        memset(&broken->samples[800], 0xFF, sizeof(float));
        EXPECT_LEVEL_DB(sine(1), -3.2);
        EXPECT_PEAK_DB(sine(0.1), -19);
        EXPECT_DURATION(sine(1), 0.2002);
        EXPECT_FUNDAMENTAL(sine(1), 503);
        EXPECT_SILENT(sine(0.001));
        EXPECT_NO_CLIPPING(sine(1.01));
        EXPECT_NO_CLIPPING(flat);
        EXPECT_NO_NAN(broken);
        EXPECT_RESPONSE_DB(averager(), 2000, 0);
        EXPECT_DIFFERENCE_BELOW_DB(sine(0.5), sine(0.51), -60);
        EXPECT_DIFFERENCE_BELOW_DB(sine(0.5), averager(), -1);
    }
    TEST(test_misused) {
        EXPECT_SILENT(sine(0), .from = 1);
        EXPECT_SILENT(sine(0), .channel = 1);
        EXPECT_SILENT(sine(0), .within = 1);
        EXPECT_SILENT("absent.wav");
        EXPECT_SILENT((struct tine_audio *)NULL);
        EXPECT_SOUNDS_LIKE(sine(0), "a.ref", .features = "spectrun");
        EXPECT_SOUNDS_LIKE(sine(0), "a.ref", .threshold = 99);
        tine_audio_save(sine(2), "loud.flac");
    });

TEST(test_each_property_can_hold_and_can_fail, project) {
    project_build(project, "test_a.so", properties_source, .packages = "tine-audio",
                  .flags = "-O1 -ffast-math");
    const struct run *run = RUNNER(project, "-v", "--update-refs");
    ASSERT_VERDICT(run, "test_a.so::test_true", "PASSED");
    ASSERT_SUMMARY(run, "2 failed, 1 passed");
    static const char *const messages[] = {
        "the level is -3.010 dB, expected -3.2 dB",
        "the peak is -20.000 dB, expected -19 dB",
        "lasts 0.2 s (1600 frames), expected 0.2002 s",
        "the fundamental is 500.000 Hz, 10.4 cents flat of 503 Hz",
        "sound that peaks at -60.0 dB",
        "the first of 200 clipped samples; the peak is +0.09 dB",
        "0.010 s (frame 82): the first of 1 clipped",
        "0.100 s (frame 800): a sample is NaN",
        "the gain at 2000 Hz is -3.010 dB",
        "a difference of -40.0 dB",
        "has 1600 frames of 1 channels at 8000 Hz, expected 2 of",
        "has no part from 1 to 0.2 s",
        "has no channel 1",
        ".within: is no option",
        "absent.wav: cannot be read",
        "the sound: is NULL",
        "did you mean spectrum?",
        "threshold: is for named features",
        "loud.flac: cannot hold a sample",
    };
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        ASSERT_OUTPUT(run, messages[i]);
    }
    ASSERT(!project_has(project, "a.ref") && !project_has(project, "loud.flac"));
}

PARAMS(const char *, compiler, "gcc -std=c11", "clang -std=c11", "g++ -std=c++17",
       "clang++ -std=c++17");

TEST(test_the_header_is_silent_without_short_names, project, compiler) {
    project_build(
        project, "test_a.so",
        "#define TINE_NO_SHORT_NAMES\n#include <tine/audio.h>\n"
        "#if defined ASSERT_SILENT || defined ASSERT_SOUNDS_LIKE\n#error\n#endif\n"
        "TINE_TEST(test_all, sine_wave, small_wav_file) {\n"
        "    TINE_ASSERT_SOUNDS_LIKE(sine_wave, \"a.ref\");\n"
        "    TINE_ASSERT_SOUNDS_LIKE(small_wav_file, \"a.ref\", .tolerance = 2);\n"
        "    TINE_EXPECT_LEVEL_DB(sine_wave, -9, .within = 1, .channel = 0);\n"
        "    TINE_ASSERT_NO_NAN(small_wav_file);\n"
        "    TINE_ASSERT_DIFFERENCE_BELOW_DB(sine_wave, small_wav_file, -90);\n"
        "    TINE_ASSERT_RESPONSE_DB(tine_audio_impulse(1, 8000), 100, 0);\n"
        "    TINE_ASSERT_RESPONSE_MASK(sine_wave, small_wav_file, 440, 440, .below = 1);\n"
        "    if (!sine_wave) { TINE_EXPECT_ANY_BLOCK_SIZE(NULL, sine_wave, .largest = 9); }\n"
        "}\n",
        .compiler = compiler, .packages = "tine-audio", .flags = STRICT);
    ASSERT_SUMMARY(RUNNER(project, "-p", "audio", "--update-refs"), "1 passed");
}

static const char locale_source[] = AUDIO_HEADERS SOURCE(
    static void check(const char *name) {
        ASSERT_SOUNDS_LIKE(tine_audio_sine(440, 0.3, 0.1, 8000), name,
                           .features = "avg-energy", .thresholds = "avg-energy=99.5");
    }
    TEST(test_both) {
        check("plain.ref");
        ASSERT(setlocale(LC_ALL, "commas"));
        check("commas.ref");
        ASSERT_EQ(localeconv()->decimal_point, ",");
    });

TEST(test_a_reference_is_the_same_where_decimals_have_commas, project) {
    ASSERT_STATUS(project_shell(project, "localedef -i de_DE -f ISO-8859-1 ./commas"), 0);
    project_setenv(project, "LOCPATH", project->folder);
    project_build(project, "test_a.so", locale_source, .packages = "tine-audio");
    ASSERT_SUMMARY(RUNNER(project, "--update-refs"), "1 passed");
    ASSERT_EQ(project_read(project, "commas.ref"), project_read(project, "plain.ref"));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}
