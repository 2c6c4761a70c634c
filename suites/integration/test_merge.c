/* tine-report merge */
#include "suites/integration/project.h"

MARK_FILE(slow);

FIXTURE(struct project *, sharded, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", SOURCE(
        PARAMS(int, number, 1, 2, 3, 4, 5);
        TEST(test_row, number) { puts("some output"); ASSERT(!getenv("BREAK") || number != 2); }));
    ASSERT_STATUS(
        project_shell(made, "for i in 1 2 3; do runner --shard $i/3 --json $i.json; done"), 0);
    return made;
}

TEST(test_whole_shards_make_one_run, sharded) {
    struct project *copy = project_copy(sharded);
    const struct run *run =
        project_shell(copy, "sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' 2.json;"
                            "tine-report merge 3.json 1.json 2.json -v --json all --history h.db");
    ASSERT_STATUS(run, 0);
    ASSERT_SUMMARY(run, "5 passed");
    ASSERT_OUTPUT_MATCHES(run, "1] .*\n.*2] .*\n.*3] .*\n.*4] .*\n.*5] PASSED");
    ASSERT_SUMMARY(RUN(copy, "tine-report", "merge", "all"), "5 passed");
    ASSERT_OUTPUT(RUN(copy, "tine-report", "runs", "--history", "h.db"), "5 passed\n");
}

TEST(test_a_failure_in_one_shard_fails_the_whole, sharded) {
    struct project *copy = project_copy(sharded);
    ASSERT_STATUS(project_shell(copy, "BREAK=1 runner --shard 2/3 --json 2.json"), 1);
    const struct run *run = RUN(copy, "tine-report", "merge", "1.json", "2.json", "3.json");
    ASSERT_STATUS(run, 1);
    ASSERT_SUMMARY(run, "1 failed, 4 passed");
    ASSERT_OUTPUT(run, "row: number = 2");
    ASSERT_OUTPUT(run, "some output");
}

TEST(test_empty_shards_are_fine, sharded) {
    const struct run *run =
        project_shell(project_copy(sharded),
                      "for i in 1 2; do runner --limit 1 --shard $i/2 --json $i.json; done;"
                      "tine-report merge 1.json 2.json");
    ASSERT_STATUS(run, 0);
    ASSERT_SUMMARY(run, "1 passed, 4 deselected");
}

TEST(test_the_shards_of_one_run_may_each_build, sharded) {
    const struct run *run =
        project_shell(project_copy(sharded), "for i in 1 2; do echo >>test_a.so; GITHUB_RUN_ID=7 "
                                             "runner --shard $i/2 --json $i.json; done;"
                                             "tine-report merge 1.json 2.json");
    ASSERT_STATUS(run, 0);
    ASSERT_SUMMARY(run, "5 passed");
}

struct fault {
    const char *id;
    const char *command;
    const char *message;
};

PARAMS(struct fault, fault, {.id = "missing", "rm 2.json", "shard 2/3 - is missing"},
       {.id = "doubled", "cp 2.json 4.json", "is shard 2/3, and so is 2.json"},
       {.id = "no-end", "sed -i '$d' 2.json", "2.json - is cut short"},
       {.id = "half-a-line", "truncate -s -20 2.json", "line 4 is cut short"},
       {.id = "empty", ": >2.json", "2.json - is cut short"},
       {.id = "lost-result", "sed -i 2d 2.json", "has 1 results instead of 2"},
       {.id = "two-runs", "cat 3.json >>2.json", "out of place"},
       {.id = "newer", "sed -i 's/\"version\":1/\"version\":2/' 2.json", "newer version"},
       {.id = "other-count", "runner --shard 2/4 --json 2.json", "is one of 4 shards"},
       {.id = "other-selection", "runner --limit 4 --shard 2/3 --json 2.json", "selected 4 of 5"},
       {.id = "as-many-others",
        "runner --deselect 'test_a.so::test_row[5]' --shard 1/3 --json 1.json;"
        "for i in 2 3; do runner --deselect 'test_a.so::test_row[4]' --shard $i/3 --json $i.json; "
        "done",
        "selected other cases than 1.json"},
       {.id = "other-commit",
        "for i in 1 2 3; do TINE_COMMIT=c0de$((i / 3)) runner --shard $i/3 --json $i.json; done",
        "ran at the commit c0de1, but 1.json at c0de0"},
       {.id = "left-from-another-run",
        "for i in 1 2 3; do TINE_RUN=r$((i / 3)) runner --shard $i/3 --json $i.json; done",
        "3.json - is of the run 'r1', but 1.json of 'r0'"},
       {.id = "left-from-another-build",
        "for i in 1 2 3; do runner --shard $i/3 --json $i.json; done; echo >>test_a.so;"
        "for i in 1 2; do runner --shard $i/3 --json $i.json; done",
        "3.json - tested other binaries than 1.json"},
       {.id = "died-before-its-cases",
        "! runner absent.so --shard 2/3 --json 2.json",
        "2.json - is cut short"},
       {.id = "other-split", "sed -i 's/row\\[2/row[1/' 2.json", "split differently"},
       {.id = "listing", "runner --collect-only --shard 2/3 --json 2.json", "runs nothing"},
       {.id = "bad-exit", "sed -i 's/\"status\":0/\"status\":3/' 2.json", "exit status 3"});

TEST(test_anything_amiss_fails_the_merge_and_its_report, sharded, fault) {
    struct project *copy = project_copy(sharded);
    ASSERT_STATUS(project_shell(copy, "%s", fault.command), 0);
    const struct run *run = project_shell(copy, "tine-report merge *.json --junit-xml r.xml");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, fault.message);
    ASSERT_OUTPUT(RUN(copy, "xmllint", "--xpath", "//@errors > 0", "r.xml"), "true");
}

MARK(test_shards_under_gnu_parallel, slow, requires_program("parallel"));
TEST(test_shards_under_gnu_parallel, sharded) {
    const struct run *run =
        project_shell(project_copy(sharded),
                      "HOME=$PWD parallel runner --shard {}/4 --json parts/{}.json ::: 1 2 3 4 &&"
                      " tine-report merge parts/*.json");
    ASSERT_STATUS(run, 0);
    ASSERT_SUMMARY(run, "5 passed");
}
