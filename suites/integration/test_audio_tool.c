/* tine-audio, as a script would drive it. */
#include "suites/integration/project.h"

#include <string.h>
#include <tine/audio.h>

#define TOOL(project, ...) RUN(project, "tine-audio", __VA_ARGS__)

MARK_FILE(integration);

FIXTURE(struct project *, studio, function, project) {
    tine_audio_save(tine_audio_sine(440, 0.5, 0.5, 22050), project_path(project, "a b.wav"));
    tine_audio_save(tine_audio_sine(440, 0.5, 0.5, 22050), project_path(project, "same.flac"));
    tine_audio_save(tine_audio_sine(440, 0.25, 0.5, 22050), project_path(project, "soft.wav"));
    ASSERT_STATUS(TOOL(project, "extract", "a b.wav", "-o", "a.ref"), 0);
    return project;
}

TEST(test_the_exit_status_is_the_verdict, studio) {
    ASSERT_STATUS(TOOL(studio, "compare", "a.ref", "same.flac"), 0);
    ASSERT_STATUS(TOOL(studio, "compare", "a b.wav", "same.flac"), 0);
    const struct run *run = TOOL(studio, "compare", "soft.wav", "a.ref");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "soft.wav does not sound like a.ref");
    ASSERT_OUTPUT(run, "near 440 Hz: 6.0 dB quieter");
    run = project_shell(studio, "head -c 999 soft.wav >cut.wav; tine-audio compare a.ref cut.wav");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "cut.wav: is cut short");
}

TEST(test_every_reference_of_a_sound_must_hold, studio) {
    ASSERT_STATUS(TOOL(studio, "extract", "a b.wav", "--spectrum", "--base-freq", "-o", "b.ref"),
                  0);
    ASSERT_STATUS(TOOL(studio, "compare", "same.flac", "b.ref", "a.ref"), 0);
    ASSERT_STATUS(TOOL(studio, "compare", "soft.wav", "b.ref"), 0);
    ASSERT_STATUS(TOOL(studio, "compare", "soft.wav", "a.ref", "b.ref"), 1);
}

TEST(test_thresholds_apply_to_all_features_or_to_one, studio) {
    ASSERT_STATUS(TOOL(studio, "extract", "a b.wav", "--avg-energy", "--end-time", "-o", "b.ref"),
                  0);
    ASSERT_STATUS(TOOL(studio, "compare", "b.ref", "soft.wav", "--threshold", "70"), 1);
    ASSERT_STATUS(TOOL(studio, "compare", "b.ref", "soft.wav", "--threshold", "50"), 0);
    ASSERT_STATUS(TOOL(studio, "compare", "b.ref", "soft.wav", "--threshold=avg-energy=50"), 0);
    ASSERT_STATUS(TOOL(studio, "compare", "b.ref", "soft.wav", "--threshold=end-time=50"), 1);
}

TEST(test_pipes_work_both_ways, studio) {
    const struct run *run = project_shell(
        studio, "cat 'a b.wav' | tine-audio extract - | tine-audio compare - same.flac");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT(TOOL(studio, "extract", "soft.wav", "--avg-energy"), "avg-energy -15.051");
}

TEST(test_plot_draws_one_sound_or_two, studio) {
    ASSERT_STATUS(TOOL(studio, "plot", "a.ref", "-o", "one.png"), 0);
    ASSERT_STATUS(TOOL(studio, "plot", "a.ref", "soft.wav", "-o", "two.png"), 0);
    ASSERT_STATUS(TOOL(studio, "plot", "a.ref", "same.flac", "-o", "same.png"), 0);
    ASSERT_STATUS(TOOL(studio, "plot", "same.flac", "soft.wav", "--spectrum", "-o", "rows.png"), 0);
    ASSERT_EQ(strncmp(project_read(studio, "one.png"), "\x89PNG", 4), 0);
    ASSERT_STATUS(project_shell(studio, "cmp -s two.png same.png"), 1);
}

TEST(test_a_failed_extraction_leaves_files_alone, studio) {
    const char *before = project_read(studio, "a.ref");
    project_write(studio, "words.wav", "not audio at all\n");
    ASSERT_STATUS(TOOL(studio, "extract", "words.wav", "-o", "a.ref"), 2);
    ASSERT_EQ(project_read(studio, "a.ref"), before);
    ASSERT_OUTPUT(TOOL(studio, "extract", "soft.wav", "-o", "soft.wav"), "will not be overwritten");
    ASSERT_STATUS(TOOL(studio, "extract", "soft.wav", "-o", "/dev/full"), 2);
}

TEST(test_the_shift_allowed_is_an_option_of_the_tool_and_the_assertion, studio) {
    const struct tine_audio *tone = tine_audio_sine(440, 0.5, 0.5, 22050);
    struct tine_audio *late = tine_audio_new(tone->frames + 500, 1, 22050);
    memcpy(late->samples + 500, tone->samples, tone->frames * sizeof(float));
    tine_audio_save(late, project_path(studio, "late.wav"));
    ASSERT_STATUS(TOOL(studio, "compare", "a.ref", "late.wav"), 1);
    ASSERT_STATUS(TOOL(studio, "compare", "a.ref", "late.wav", "--shift", "500"), 0);
    ASSERT_SOUNDS_LIKE(late, project_path(studio, "a.ref"), .shift = 500);
}

struct misuse {
    const char *arguments;
    const char *message;
};
PARAMS(struct misuse, misuse, {"", "name a command"}, {"compare a.ref", "two files"},
       {"plot a.ref", "needs -o"}, {"extract soft.wav --loudness", "--loudness: no such option"},
       {"extract soft.wav --channel 1", "has no channel 1"},
       {"compare a.ref soft.wav --threshold 50", "is for named features"},
       {"compare a.ref soft.wav --shift 0.5", "not a whole number"},
       {"compare soft.wav soft.wav --spectrum --shift 0", "features are not aligned"},
       {"compare a.ref soft.wav --spectrum", "does not hold"},
       {"compare soft.wav soft.wav --spectrum --threshold 99,5", "with a point"},
       {"compare soft.wav soft.wav --spectrum --threshold 101", "not a percentage"});

TEST(test_misuse_is_explained, studio, misuse) {
    const struct run *run = project_shell(studio, "tine-audio %s", misuse.arguments);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, misuse.message);
}

TEST(test_the_help_says_when_to_use_each_feature, project) {
    const struct run *run = TOOL(project, "--help");
    ASSERT_STATUS(run, 0);
    ASSERT_EQ(run_count(run, "Use it "), 10);
}
