/* When a report cannot be written the run fails, and all the others say so, in any order. */
#include "suites/integration/project.h"

#define REPORTS "--junit-xml r.xml --tap r.tap --json r.json --html r.html --history=h.db"

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", SOURCE(TEST(test_passes) { ASSERT(1); }));
    project_build(made, "late.so",
                  "#include <tine/plugin.h>\n"
                  "static int end(const struct tine_run *run) { return run->fail(\"no room\"); }\n"
                  "const struct tine_plugin tine_plugin = {TINE_PLUGIN_VERSION, \"late\","
                  " .finish = end, .is_report = true};");
    ASSERT_STATUS(RUNNER(made, "--json", "whole.json"), 0);
    return made;
}

static void expect_output(const struct project *project, const char *command, const char *text) {
    EXPECT_EQ(project_shell(project, "%s", command)->out, text);
}

PARAMS(const char *, arguments, "-p ./late.so " REPORTS, REPORTS " -p ./late.so");

TEST(test_every_report_tells_of_a_lost_one, built, arguments) {
    struct project *copy = project_copy(built);
    const struct run *run = project_shell(copy, "runner %s", arguments);
    ASSERT_STATUS(run, 3);
    ASSERT_SUMMARY(run, "1 passed, 1 error");
    expect_output(copy, "xmllint --xpath 'concat(//@errors, count(//testcase), //error)' r.xml",
                  "12no room\n");
    expect_output(copy, "grep -v '^#' r.tap",
                  "TAP version 13\n1..2\nok 1 - test_a.so::test_passes\nnot ok 2 - late\n");
    expect_output(copy, "tail -1 r.json | jq .status", "3\n");
    expect_output(copy, "grep -o '\"status\":[0-9]' r.html", "\"status\":3\n");
    expect_output(copy, "sqlite3 h.db 'SELECT status, errors, count(*) FROM runs, results'",
                  "3|late: no room\n|1\n");
    ASSERT_OUTPUT(RUN(copy, "tine-report", "merge", "r.json"), "ended with exit status 3");
}

TEST(test_so_do_the_reports_of_a_merge, built) {
    struct project *copy = project_copy(built);
    ASSERT_STATUS(project_shell(copy, "tine-report merge whole.json " REPORTS " --tap /dev/full"),
                  2);
    expect_output(copy, "xmllint --xpath 'string(//@errors)' r.xml", "1\n");
    expect_output(copy, "grep -o '\"status\":[0-9]' r.html", "\"status\":3\n");
    expect_output(copy, "sqlite3 h.db 'SELECT status FROM runs'", "3\n");
}

TEST(test_a_report_to_a_stream_is_not_sent_twice, built) {
    const struct run *run = RUNNER(project_copy(built), "--tap", "/dev/stdout", "-p", "./late.so");
    ASSERT_STATUS(run, 3);
    ASSERT_EQ(run_count(run, "TAP version"), 1);
}
