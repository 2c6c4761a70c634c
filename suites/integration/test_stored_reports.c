/* A history and a JSON report that Tine 0.1.0 wrote are read whole. */
#include "suites/integration/project.h"

#define LAST_SUMMARY "2 failed, 4 passed, 1 skipped, 1 xfailed"

FIXTURE(struct project *, stored, function, project) {
    const char *samples = checkout_path("suites/integration/reports-0.1.0");
    ASSERT_STATUS(project_shell(project, "cp '%s'/* . && chmod u+w *", samples), 0);
    return project;
}

static const char *output_of(const struct project *project, const char *command) {
    const struct run *run = project_shell(project, "%s", command);
    ASSERT_STATUS(run, 0);
    return run->out;
}

TEST(test_the_report_is_merged_without_loss, stored) {
    const struct run *run = RUN(stored, "tine-report", "merge", "results.json", "--json",
                                "new.json", "--html", "r.html", "--history", "new.db");
    ASSERT_STATUS(run, 1);
    ASSERT_SUMMARY(run, LAST_SUMMARY);
    ASSERT_OUTPUT(run, "\"strlen\": median 5.73 ns");
    ASSERT_OUTPUT(run, "#2 test_crashes at test_a.c:11");
    EXPECT_EQ(output_of(stored, "jq -S 'select(.event != \"start\")' new.json"),
              output_of(stored, "jq -S 'select(.event != \"start\")' results.json"));
    EXPECT_EQ(output_of(stored, "sqlite3 new.db 'SELECT label, samples FROM measurements'"),
              "strlen|720\n");
}

TEST(test_each_command_reads_the_history, stored) {
    EXPECT_MATCHES(output_of(stored, "tine-report runs --history history.db"),
                   "aaaa1111 +sample .* 1 failed, 5 passed.*\n.*bbbb2222 +sample .* " LAST_SUMMARY);
    EXPECT_MATCHES(output_of(stored, "tine-report trend speed --history history.db"),
                   "\"strlen\"\n.*\n.* 5\\.99 ns .*\n.* 5\\.73 ns");
    EXPECT_EQ(output_of(stored, "tine-report flaky --history history.db"), "0 flaky cases\n");
    const struct run *run = RUN(stored, "tine-report", "compare", "--history", "history.db");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT_MATCHES(run, "^SLOWER .* 40.1 ms -> +90.1 ms .*::test_waits$");
    ASSERT_OUTPUT(run, "test_row[2], which passed before");
    EXPECT_EQ(output_of(stored, "tine-report html -o r.html --history history.db 1 2 &&"
                                " grep -c '^\\[\"test_a.so::' r.html"),
              "16\n");
}

TEST(test_a_new_run_joins_the_old_ones, stored) {
    const char *old_rows = "sqlite3 history.db 'SELECT * FROM runs WHERE id < 3;"
                           " SELECT * FROM results JOIN cases ON id = case_id WHERE run < 3;"
                           " SELECT * FROM measurements'";
    const char *before = output_of(stored, old_rows);
    project_setenv(stored, "TINE_MACHINE", "sample");
    project_build(stored, "test_a.so", SOURCE(TEST(test_crashes) { ASSERT(1); }));
    ASSERT_STATUS(RUNNER(stored, "--history=history.db", "test_a.so"), 0);
    EXPECT_EQ(output_of(stored, old_rows), before);
    EXPECT_MATCHES(output_of(stored, "tine-report trend crashes --history history.db"),
                   " 1 .*FAILED.*\n  2 .*FAILED.*\n  3 .*PASSED");
}
