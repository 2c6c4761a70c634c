/* --history, and the commands of tine-report that read it. */
#include "suites/integration/project.h"

#include <signal.h>
#include <string.h>

MARK_FILE(slow);

#define HISTORY ".tine_cache/history.db"

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_write(made, "tine.ini", "[tine]\n");
    project_setenv(made, "TINE_MACHINE", "bench-1");
    project_build(made, "unit/test_a.so", SOURCE(
        TEST(test_steady) { ASSERT(1); }
        TEST(test_moody) { ASSERT(!getenv("MOODY")); }
        TEST(test_waits) {
            if (getenv("WAIT")) { fclose(fopen("waiting", "w")); pause(); }
        }));
    return made;
}

FIXTURE(struct project *, recorded, function, built) {
    struct project *made = project_copy(built);
    ASSERT_STATUS(RUNNER(made, "--history"), 0);
    return made;
}

static const char *sql(const struct project *project, const char *statements) {
    const struct run *run = RUN(project, "sqlite3", HISTORY, statements);
    ASSERT_STATUS(run, 0);
    return run->out;
}

TEST(test_a_run_is_stored_with_its_commit_and_machine, recorded) {
    const struct run *run = project_shell(
        recorded, "git init -q && git add tine.ini && git -c user.name=t -c user.email=t@localhost"
                  " commit -qm first && git rev-parse HEAD && echo >>tine.ini");
    ASSERT_STATUS(run, 0);
    ASSERT_STATUS(project_shell(recorded, "cd unit && MOODY=1 runner --history"), 1);
    EXPECT_EQ(sql(recorded, "SELECT revision FROM runs WHERE id = 2 AND dirty"), run->out);
    EXPECT_EQ(sql(recorded, "SELECT machine, status FROM runs; PRAGMA user_version"),
              "bench-1|0\nbench-1|1\n1\n");
    EXPECT_EQ(sql(recorded, "SELECT outcome FROM results JOIN cases ON id = case_id"
                            " WHERE name = 'unit/test_a.so::test_moody' ORDER BY run"),
              "PASSED\nFAILED\n");
    ASSERT_OUTPUT_MATCHES(RUN(recorded, "tine-report", "runs"),
                          "^  2 .*\\+  bench-1 .* 1  1 failed, 2 passed$");
    ASSERT_OUTPUT_MATCHES(RUN(recorded, "tine-report", "trend", "moody"),
                          "^  1 .*PASSED.*\n  2 .*FAILED");
    ASSERT_STATUS(RUN(recorded, "tine-report", "trend", "absent"), 2);
}

TEST(test_parallel_runs_are_all_stored, built) {
    struct project *copy = project_copy(built);
    ASSERT_STATUS(project_shell(copy, "seq 6 | xargs -P6 -I_ runner -q --history"), 0);
    EXPECT_EQ(sql(copy, "SELECT count(DISTINCT run), count(*) FROM results"), "6|18\n");
}

TEST(test_a_killed_run_leaves_the_history_whole, recorded) {
    project_setenv(recorded, "WAIT", "1");
    struct run *run = START(recorded, "runner", "--history");
    run_wait_for_file(run, project_path(recorded, "waiting"));
    run_signal(run, SIGKILL);
    run_wait(run);
    EXPECT_EQ(sql(recorded, "PRAGMA integrity_check; SELECT count(*) FROM runs"), "ok\n1\n");
}

TEST(test_a_writer_that_dies_is_rolled_back, recorded) {
    /* The limit on file sizes ends the runner while it writes, or makes that write fail. */
    project_shell(recorded, "ulimit -f 80; runner -q --history --repeat 1000 >/dev/null");
    ASSERT_NO_OUTPUT(RUN(recorded, "tine-report", "runs"), "3000 passed");
    ASSERT_STATUS(RUNNER(recorded, "--history"), 0);
    EXPECT_EQ(sql(recorded, "PRAGMA integrity_check; SELECT count(*) FROM results"), "ok\n6\n");
}

struct damage {
    const char *id;
    const char *command;
    const char *message;
};

PARAMS(struct damage, damage, {.id = "text", "seq 1000 >$db", "damaged"},
       {.id = "one-byte", "printf x >$db", "damaged"},
       {.id = "cut", "truncate -s 9000 $db", "damaged"},
       {.id = "page", "yes | dd of=$db bs=4096 seek=5 count=1 conv=notrunc", "damaged"},
       {.id = "newer", "sqlite3 $db 'PRAGMA user_version = 2'", "newer version"},
       {.id = "foreign", "rm $db; sqlite3 $db 'CREATE TABLE t (x)'", "another program's"});

TEST(test_an_unusable_history_is_named_and_left_alone, recorded, damage) {
    ASSERT_STATUS(project_shell(recorded, "db=" HISTORY "; %s; cp $db saved", damage.command), 0);
    const struct run *writer = RUNNER(recorded, "--history");
    const struct run *reader = RUN(recorded, "tine-report", "runs");
    ASSERT_STATUS(writer, 3);
    ASSERT_STATUS(reader, 2);
    ASSERT_OUTPUT_MATCHES(writer, formatted(HISTORY ": .*%s", damage.message));
    ASSERT_OUTPUT_MATCHES(reader, formatted(HISTORY ": .*%s", damage.message));
    ASSERT_STATUS(RUN(recorded, "cmp", HISTORY, "saved"), 0);
}

TEST(test_flaky_means_both_outcomes_from_the_same_code, built) {
    struct project *copy = project_copy(built);
    project_shell(copy, "TINE_COMMIT=aaaa runner --history; TINE_COMMIT=cccc runner --history;"
                        "TINE_COMMIT=bbbb MOODY=1 runner --history");
    ASSERT_STATUS(RUN(copy, "tine-report", "flaky"), 0);
    project_shell(copy, "TINE_COMMIT=bbbb runner --history");
    const struct run *run = RUN(copy, "tine-report", "flaky");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "test_moody: failed 1 of 4 times; both passed and failed");
    ASSERT_NO_OUTPUT(run, "test_steady");
}

/* Real times would make these tests depend on the machine; tools/bench/reports.py uses them. */
static void store_times(const struct project *project, const char *seconds) {
    sql(project,
        formatted("DELETE FROM runs; DELETE FROM results;"
                  "INSERT INTO runs SELECT key + 1, key, 1, 'c0de' || key, 0, 'm', '', 0, '', 0,"
                  " '', '' FROM json_each('[%s]');"
                  "INSERT INTO results SELECT key + 1, 1, 0, 'PASSED', value, 0, value, '', ''"
                  " FROM json_each('[%s]')",
                  seconds, seconds));
}

struct times {
    const char *id;
    const char *seconds;
    int status;
};

PARAMS(struct times, times, {.id = "a-fifth-slower", "0.100, 0.120", 1},
       {.id = "a-little-slower", "0.100, 0.105", 0}, {.id = "faster", "0.100, 0.050", 0},
       {.id = "too-short-to-tell", "0.001, 0.002", 0},
       {.id = "steady-past", "0.100, 0.101, 0.099, 0.100, 0.120", 1},
       {.id = "noisy-past", "0.120, 0.100, 0.125, 0.100, 0.120", 0}, {.id = "one-run", "0.100", 2});

TEST(test_compare_tells_a_slowdown_from_noise, recorded, times) {
    store_times(recorded, times.seconds);
    const struct run *run = RUN(recorded, "tine-report", "compare");
    ASSERT_STATUS(run, times.status);
    ASSERT_EQ(run_count(run, "SLOWER   +20.0%"), times.status == 1);
}

TEST(test_compare_takes_numbers_commits_and_a_threshold, recorded) {
    store_times(recorded, "0.100, 0.120, 0.120");
    ASSERT_STATUS(RUN(recorded, "tine-report", "compare", "1", "2"), 1);
    ASSERT_STATUS(RUN(recorded, "tine-report", "compare", "2", "1"), 0);
    ASSERT_STATUS(RUN(recorded, "tine-report", "compare", "c0de0"), 1);
    ASSERT_STATUS(RUN(recorded, "tine-report", "compare", "1", "2", "--threshold", "25"), 0);
    ASSERT_STATUS(RUN(recorded, "tine-report", "compare", "1", "9"), 2);
    ASSERT_OUTPUT(RUN(recorded, "tine-report", "compare", "3"),
                  "error: '3' is the last run itself");
    ASSERT_STATUS(RUN(recorded, "tine-report", "compare", "--threshold", "nan"), 2);
}

TEST(test_compare_does_not_pass_a_case_that_broke, recorded) {
    project_shell(recorded, "MOODY=1 runner --history");
    const struct run *run = RUN(recorded, "tine-report", "compare");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "test_moody, which passed before");
}

TEST(test_compare_refuses_an_interrupted_run, recorded) {
    store_times(recorded, "0.100, 0.100");
    sql(recorded, "UPDATE runs SET status = 2 WHERE id = 2");
    const struct run *run = RUN(recorded, "tine-report", "compare");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "run 2 is not whole");
}

TEST(test_shards_balance_by_time_and_agree_as_the_file_grows, recorded) {
    sql(recorded, "UPDATE results SET elapsed = iif(position = 0, 9, 1)");
    const char *named = "--history=" HISTORY;
    const struct run *first = RUNNER(recorded, "-v", "--shard", "1/2", named);
    const struct run *second = RUNNER(recorded, "-v", "--shard", "2/2", named);
    ASSERT_VERDICT(first, "unit/test_a.so::test_steady", "PASSED");
    ASSERT_SUMMARY(first, "1 passed, 2 deselected");
    ASSERT_SUMMARY(second, "2 passed, 1 deselected");
    ASSERT_NO_OUTPUT(second, "test_steady");
    ASSERT_SUMMARY(RUNNER(recorded, "--shard", "1/2", "--history"), "2 passed, 1 deselected");
}
