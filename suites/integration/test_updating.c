/* --update-refs writes only what passing cases agree on. */
#include "suites/integration/project.h"

MARK_FILE(integration);

/* clang-format off */
FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_write(made, "a.txt", "good");
    project_build(made, "test_a.so", SOURCE(
        static void fail(void *unused) { FAIL("in the teardown"); }
        FIXTURE(int, wide, module) { ASSERT_GOLDEN("new", "a.txt"); return 0; }
        TEST(failed) { EXPECT(0); ASSERT_GOLDEN("new", "a.txt"); }
        TEST(crashes) { ASSERT_GOLDEN("new", "a.txt"); abort(); }
        TEST(exits) { ASSERT_GOLDEN("new", "a.txt"); _exit(0); }
        TEST(skips) { ASSERT_GOLDEN("new", "a.txt"); SKIP("no"); }
        TEST(torn) { tine_defer(fail, NULL); ASSERT_GOLDEN("new", "a.txt"); }
        TEST(twice) { ASSERT_GOLDEN("new", "a.txt"); ASSERT_GOLDEN("other", "a.txt"); }
        TEST(renews) { ASSERT_GOLDEN("new", "a.txt"); }
        TEST(agrees) { ASSERT_GOLDEN("new", "./a.txt"); }
        TEST(differs) { ASSERT_GOLDEN("other", "./a.txt"); }
        TEST(content) { ASSERT_GOLDEN("good", "a.txt"); }
        TEST(fixture, wide) {}));
    return made;
}
/* clang-format on */

struct update {
    const char *id;
    const char *selection;
    int status;
    const char *text;
    const char *words;
};

PARAMS(struct update, update, {.id = "failed", "failed", 1, "good", ""},
       {.id = "crashes", "crashes", 1, "good", ""}, {.id = "exits", "exits", 1, "good", ""},
       {.id = "skips", "skips", 0, "good", ""}, {.id = "teardown", "torn", 1, "good", ""},
       {.id = "twice", "twice", 1, "good", "want different contents"},
       {.id = "two_texts", "renews or differs", 1, "good", "::renews and test_a.so::differs"},
       {.id = "one_is_content", "renews or content", 1, "good", "left as it was"},
       {.id = "agreed", "renews or agrees", 0, "new", "a.txt (test_a.so::renews)"},
       {.id = "failure_has_no_say", "crashes or differs", 1, "other", ""},
       {.id = "fixture", "fixture", 0, "new", "a.txt"});

TEST(test_a_golden_file, built, update) {
    struct project *copy = project_copy(built);
    const struct run *run = RUNNER(copy, "--update-refs", "-k", update.selection);
    ASSERT_STATUS(run, update.status);
    ASSERT_OUTPUT(run, update.words);
    ASSERT_EQ(project_read(copy, "a.txt"), update.text);
    if (!*update.words && update.text[0] == 'g') {
        ASSERT_NO_OUTPUT(run, "updated references");
    }
}

MARK(test_a_sound_reference, slow);
TEST(test_a_sound_reference, project) {
    project_build(project, "test_a.so", "#include <tine/audio.h>\n" SOURCE(
        static void check(double hz, double level) { ASSERT_SOUNDS_LIKE(tine_audio_sine(hz, level, 0.2, 8000), "a.wav"); }
        TEST(one) { check(440, 0.5); }
        TEST(alike) { check(440, 0.50001); }
        TEST(high) { check(880, 0.5); }
        TEST(crashes) { check(660, 0.5); abort(); }
    ), .packages = "tine-audio");
    ASSERT_OUTPUT(RUNNER(project, "--update-refs", "-k", "one or high"), "want different contents");
    ASSERT_NO_FILE(project_path(project, "a.wav"));
    ASSERT_STATUS(RUNNER(project, "--update-refs", "-k", "one or alike"), 0);
    ASSERT_STATUS(RUNNER(project, "--update-refs", "-k", "one or high"), 1);
    ASSERT_STATUS(RUNNER(project, "--update-refs", "-k", "crashes"), 1);
    ASSERT_STATUS(RUNNER(project, "-k", "one or alike"), 0);
}

/* clang-format off */
MARK(test_every_run_of_a_sweep_or_property_counts, slow);
TEST(test_every_run_of_a_sweep_or_property_counts, project) {
    project_write(project, "lib.c", "#include <stdlib.h>\n"
        "const char *try(void) { void *p = malloc(1); free(p); return p ? \"ok\" : \"oom\"; }\n");
    project_build(project, "test_a.so", "#include <tine/property.h>\n" SOURCE(
        const char *try(void);
        MARK(swept, fail_allocations);
        TEST(swept) { const char *got = try(); ASSERT_GOLDEN(got, tine_format("%s.txt", got)); }
        PROPERTY(steady) { tine_any_bool("b"); ASSERT_GOLDEN("same", "steady.txt"); }
        PROPERTY(varies) { ASSERT_GOLDEN(tine_any_bool("b") ? "yes" : "no", "varies.txt"); }
        TEST(unaware) { ASSERT_GOLDEN(try(), "unaware.txt"); }), .flags = "lib.c");
    const struct run *run = RUNNER(project, "--update-refs", "--examples=20", "-k", "not unaware");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "two assertions of test_a.so::varies want different contents");
    ASSERT_EQ(run_count(run, "steady.txt"), 1);
    ASSERT(!project_has(project, "varies.txt"));
    ASSERT_SUMMARY(RUNNER(project, "-k", "swept or steady"), "2 passed, 2 deselected");

    ASSERT_STATUS(RUNNER(project, "--update-refs", "--fail-allocations", "-k", "unaware"), 0);
    ASSERT_EQ(project_read(project, "unaware.txt"), "ok");
}
/* clang-format on */
