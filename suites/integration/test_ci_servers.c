/* The limits that CI servers set to reports. */
#include "suites/integration/project.h"

#include <string.h>

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so",
                  SOURCE(
        PARAMS(int, row, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
        TEST(test_fails, row) { ASSERT_EQ(row, 0); }));
    return made;
}

TEST(test_the_count_of_the_rest_is_among_the_ten_errors_that_github_shows, built) {
    struct project *copy = project_copy(built);
    project_setenv(copy, "GITHUB_ACTIONS", "true");
    const struct run *run = RUNNER(copy, "test_a.so");
    ASSERT_EQ(run_count(run, "\n::error "), 10);
    ASSERT_OUTPUT(run, "\n::error title=tine::The log has 3 more\n");
}

static const char *count_attributes(const struct project *project, const char *report) {
    return RUN(project, "xmllint", "--xpath", "count(//testcase[1]/@*)", report)->out;
}

TEST(test_xunit2_gives_a_case_only_its_class_name_and_time, built) {
    struct project *copy = project_copy(built);
    ASSERT_STATUS(RUNNER(copy, "--junit-xml=1.xml", "--json=r.json"), 1);
    ASSERT_STATUS(RUNNER(copy, "--junit-xml=2.xml", "--junit-family=xunit2"), 1);
    ASSERT_STATUS(
        RUN(copy, "tine-report", "merge", "r.json", "--junit-xml=3.xml", "--junit-family=xunit2"),
        1);
    EXPECT_EQ(count_attributes(copy, "1.xml"), "5\n");
    EXPECT_EQ(count_attributes(copy, "2.xml"), "3\n");
    EXPECT_EQ(count_attributes(copy, "3.xml"), "3\n");
    ASSERT_OUTPUT(RUNNER(copy, "--junit-xml=4.xml", "--junit-family=2"), "xunit1 or xunit2");
}
