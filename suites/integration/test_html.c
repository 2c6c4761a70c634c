/* Real pages, as headless Chromium shows them. It starts once, and subjects/reader.html notes all
 * that the tests ask about. */
#include "suites/integration/project.h"

#include <unistd.h>

MARK_FILE(slow, requires_program("chromium"), timeout(180));

static void write_mixed_page(struct project *project) {
    project_write(project, "picture", "abc");
    project_write(project, "log", "of another case");
    project_write(project, "inner/log", "<b>\033\377");
    project_build(project, "test_a.so", SOURCE(
        MARK(test_passes, smoke);
        TEST(test_passes) { printf("a %sdle", "nee"); }
        MARK(test_skips, smoke);
        TEST(test_skips) { puts("probing"); SKIP("no device"); }
        MARK(test_known, xfail("a known fault"));
        TEST(test_known) { puts("trying"); ASSERT(0); }
        TEST(test_fails) {
            puts("<!--<script></script><script>document.title = 1</script>\377");
            tine_attach("picture", "image/png");
            tine_attach("picture", "audio/wav; codecs=1");
            ASSERT_EQ(chdir("inner"), 0);
            tine_attach("log", "text/html");
            FAIL("<img src=x>");
        }
        MARK(test_hangs, timeout(0.3));
        TEST(test_hangs) { pause(); }
        TEST(test_crashes) { usleep(300000); abort(); }));
    /* Failures would quote its one line, in which a search finds every word. */
    ASSERT_EQ(unlink(project_path(project, "test_a.c")), 0);
    project_setenv(project, "TINE_MACHINE", "one");
    ASSERT_STATUS(RUNNER(project, "test_a.so", "--history=a.db", "-k", "passes"), 0);
    project_setenv(project, "TINE_MACHINE", "two");
    ASSERT_STATUS(RUNNER(project, "test_a.so", "--html", "mixed.html", "--history=a.db"), 1);
    ASSERT_STATUS(RUN(project, "tine-report", "html", "-o", "machines.html", "--history=a.db"), 0);
}

/* Sweeps and properties reach the page in the same way: as what a result tried. */
static void write_page_of_properties(struct project *project) {
    project_write(
        project, "tried.jq",
        "if .event == \"result\" then .tried = 1000 | .tried_unit = \"example\" else . end"
        " | if .outcome == \"FAILED\" then .findings += [{kind: \"attempt\","
        " phase: \"body\", text: \"smallest:\\n  size = 500\\n  level = 1\"}] else . end");
    const struct run *run =
        project_shell(project, "runner test_a.so -k 'passes or fails' --json plain.json;"
                               " jq -c -f tried.jq plain.json >tried.json &&"
                               " tine-report merge tried.json --html properties.html");
    ASSERT_STATUS(run, 1);
}

/* Real times would depend on the machine, so the stored ones are replaced. The case that slows down
 * is the shortest of 300, and the run before the last leaves it out. */
static void write_long_pages(struct project *project) {
    project_build(project, "codec/containers/test_demuxer.so", SOURCE(
        PARAMS_FROM(int, track) {
            for (int i = 0; i < 300; i++) { char id[16]; sprintf(id, "%d", i); ROW(id, i); }
        }
        TEST(test_reads_the_header, track) { ASSERT(!getenv("BREAK") || track >= 7); }));
    ASSERT_STATUS(project_shell(project, "BREAK=1 runner codec --html many.html"), 1);
    const struct run *run = project_shell(
        project,
        "for i in 1 2 3; do runner codec --history=b.db; done && sqlite3 b.db '"
        " UPDATE results SET seconds = 0.2, waited = 0;"
        " UPDATE results SET seconds = 0.04 WHERE position = 250;"
        " DELETE FROM results WHERE position = 250 AND run = 2;"
        " UPDATE results SET seconds = 0.1, waited = 0.01 WHERE position = 250 AND run = 3'"
        " && tine-report html -o trends.html --history b.db");
    ASSERT_STATUS(run, 0);
}

FIXTURE(const struct run *, seen, module) {
    struct project *made = project_new();
    write_mixed_page(made);
    write_long_pages(made);
    write_page_of_properties(made);
    made->deadline = 120;
    /* Chromium keeps a socket in TMPDIR, which needs a short path. */
    const struct run *run = project_shell(
        made,
        "cp '%s' . && TMPDIR=. chromium --headless --disable-gpu --disable-quic --no-first-run %s"
        " --disable-sync --disable-background-networking --disable-component-update"
        " --user-data-dir=profile --allow-file-access-from-files --virtual-time-budget=60000"
        " --dump-dom \"file://$PWD/reader.html\" 2>log | sed -n '/<xmp>$/,$p' | grep . || cat log",
        checkout_path("suites/integration/subjects/reader.html"),
        geteuid() == 0 ? "--no-sandbox" : "");
    ASSERT_OUTPUT(run, "</xmp>");
    ASSERT_NO_OUTPUT(run, "\nerror: ");
    return run;
}

TEST(test_failures_come_first, seen) {
    ASSERT_OUTPUT(seen, "title: Failed: 3 failed, 1 passed, 1 skipped, 1 xfailed\n");
    ASSERT_OUTPUT(seen,
                  "listed: test_fails test_hangs test_crashes test_known test_skips test_passes\n");
}

TEST(test_text_stays_text_and_files_are_shown, seen) {
    ASSERT_OUTPUT(seen, "\n<!--<script></script><script>document.title = 1</script>\\xff\n");
    ASSERT_OUTPUT(seen, "attached: <b>\\x1b\\xff\n");
    ASSERT_OUTPUT(seen, "media: data:image/png;base64,YWJj data:audio/wav;base64,YWJj\n");
}

TEST(test_output_does_not_hide_a_reason, seen) {
    ASSERT_OUTPUT_MATCHES(seen, "^test_skips: skipped: no device\n.*stdout.*\nprobing$");
    ASSERT_OUTPUT(seen, "test_known: expected to fail: a known fault\n");
}

TEST(test_cases_that_never_finished_have_a_time, seen) {
    ASSERT_OUTPUT_MATCHES(seen, "^slowest: test_crashes [0-9.]+ m?s \\| test_hangs [0-9.]+ m?s$");
}

TEST(test_search_finds_output_markers_and_outcomes, seen) {
    ASSERT_OUTPUT(seen, "search NEEDLE: test_passes\nsearch smoke: test_skips test_passes\n"
                        "search skipped smoke: test_skips\n");
}

TEST(test_filters_count_each_other_and_can_be_cleared, seen) {
    ASSERT_OUTPUT(seen, "outcomes of smoke: All outcomes | FAILED (0) | XFAIL (0) | SKIPPED (1) |"
                        " PASSED (1)\n");
    ASSERT_OUTPUT(seen, "none: 0 of 6 cases, clear is shown\ncleared: 6 of 6 cases\n");
    ASSERT_OUTPUT(seen, "linked: 0 of 6 cases\n");
}

PARAMS(int, width, 320, 390);

TEST(test_seven_failures_fit_a_phone, seen, width) {
    ASSERT_OUTPUT(seen, formatted("in sight at %d: 7\n", width));
    ASSERT_OUTPUT(seen, formatted("readable at %d: 7\n", width));
    ASSERT_OUTPUT(seen, formatted("overflow at %d: 0\n", width));
}

TEST(test_show_more_moves_the_keyboard_to_the_first_new_row, seen) {
    ASSERT_OUTPUT(seen, "focus: 200\n");
}

TEST(test_a_slowdown_comes_first_and_in_words, seen) {
    const char *id = "codec/containers/test_demuxer.so::test_reads_the_header[250]";
    const char *words = "slower: 90 ms, was 40 ms";
    ASSERT_OUTPUT(seen, "changes: Timing trends: 1 slower\n");
    ASSERT_OUTPUT(seen, formatted("first trend: %s | %s | ● two: 40 ms, 90 ms\n", id, words));
    ASSERT_OUTPUT(seen, formatted("first row: PASSED | %s | %s | 90 ms\n", id, words));
}

TEST(test_a_property_shows_its_example_or_how_many_it_tried, seen) {
    ASSERT_OUTPUT(seen, "example: smallest: size = 500, level = 1\n");
    ASSERT_OUTPUT(seen, "tried: 1,000 examples\n");
}

TEST(test_each_machine_has_its_run, seen) {
    ASSERT_OUTPUT(seen, "runs: two: 3 failed, 1 passed, 1 skipped, 1 xfailed |"
                        " one: 1 passed, 5 deselected\n");
}
