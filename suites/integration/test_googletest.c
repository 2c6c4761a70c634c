#include "suites/integration/test_frameworks.h"

MARK_FILE(slow);

/* clang-format off */
#define GOOGLETEST_SOURCE(...) LIBC_HEADERS "#include <gtest/gtest.h>\n" #__VA_ARGS__ "\n"

static const char every_fate[] = GOOGLETEST_SOURCE(
    static int shared;
    TEST(Plain, First) { shared = 1; fclose(fopen("ran", "w")); }
    TEST(Plain, Leans) { EXPECT_EQ(shared, 1); }
    TEST(Plain, DISABLED_Off) { FAIL(); }
    TEST(Plain, Fails) { EXPECT_TRUE(false) << "as planned"; }
    TEST(Plain, Skips) { GTEST_SKIP() << "not today"; }
    TEST(Plain, Leaves) { exit(0); }
    TEST(Plain, Crashes) { abort(); }
    TEST(PlainDeathTest, Dies) { EXPECT_DEATH(abort(), ""); }
    struct Rows : testing::TestWithParam<int> {};
    TEST_P(Rows, IsOdd) { EXPECT_EQ(GetParam() % 2, 1); }
    INSTANTIATE_TEST_SUITE_P(Some, Rows, testing::Values(1, 2));
    struct Broken : testing::Test { static void SetUpTestSuite() { abort(); } };
    TEST_F(Broken, Never) {}
    struct World : testing::Environment {
        void SetUp() override { if (getenv("NO_WORLD")) GTEST_SKIP() << "no world"; }
        void TearDown() override { EXPECT_FALSE(getenv("SPOIL")); }
    };
    static auto *world = testing::AddGlobalTestEnvironment(new World););
/* clang-format on */

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_write(made, "a.cc", every_fate);
    ASSERT_STATUS(project_shell(made, "c++ a.cc -o test_a -lgtest_main -lgtest -pthread"), 0);
    return made;
}

TEST(test_googletest_judges_each_case, built) {
    const struct run *run = RUNNER(project_copy(built), "-v");
    ASSERT_VERDICT(run, "test_a::Plain::Leans", "PASSED");
    ASSERT_VERDICT(run, "test_a::Plain::DISABLED_Off", "SKIPPED");
    ASSERT_VERDICT(run, "test_a::Plain::Leaves", "FAILED");
    ASSERT_VERDICT(run, "test_a::PlainDeathTest::Dies", "PASSED");
    ASSERT_VERDICT(run, "test_a::Some/Rows::IsOdd/1", "FAILED");
    ASSERT_VERDICT(run, "test_a::Broken::Never", "ERROR");
    ASSERT_OUTPUT_MATCHES(run, "^E +as planned");
    ASSERT_SUMMARY(run, "4 failed, 4 passed, 2 skipped, 1 error");
}

TEST(test_only_what_is_selected_runs, built) {
    struct project *project = project_copy(built);
    ASSERT_STATUS(RUNNER(project, "--collect-only"), 0);
    ASSERT_SUMMARY(RUNNER(project, "-k", "Leans"), "1 failed, 10 deselected");
    ASSERT(!project_has(project, "ran"));
    ASSERT_SUMMARY(RUNNER(project, "-k", "First or Leans", "--isolate=case"),
                   "1 failed, 1 passed, 9 deselected");
    ASSERT_SUMMARY(RUNNER(project, "-k", "First or Dies", "--repeat=2"), "4 passed, 9 deselected");
}

TEST(test_a_sanitizer_may_end_a_death_test, project) {
    skip_if_sanitized("two runtimes cannot share a process");
    /* clang-format off */
    project_write(project, "a.cc", GOOGLETEST_SOURCE(
        static void overflow() { char *volatile block = new char; block[1] = 0; }
        TEST(HeapDeathTest, Dies) { EXPECT_DEATH(overflow(), "heap-buffer-overflow"); }
        TEST(Heap, Overflows) { overflow(); }));
    /* clang-format on */
    ASSERT_STATUS(
        project_shell(project, "c++ -fsanitize=address a.cc -o test_a -lgtest_main -lgtest"), 0);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a::HeapDeathTest::Dies", "PASSED");
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
}

TEST(test_an_environment_has_its_say, built) {
    struct project *project = project_copy(built);
    project_setenv(project, "SPOIL", "1");
    ASSERT_SUMMARY(RUNNER(project, "-k", "First or Leans"), "2 passed, 9 deselected, 1 error");
    project_setenv(project, "SPOIL", NULL);
    project_setenv(project, "NO_WORLD", "1");
    ASSERT_SUMMARY(RUNNER(project), "11 skipped");
}

/* clang-format off */
static const char with_children[] = GOOGLETEST_SOURCE(
    TEST(Rounds, Once) { static int rounds; EXPECT_EQ(++rounds, 1); }
    TEST(Child, Survives) {
        testing::GTEST_FLAG(death_test_style) = "threadsafe";
        EXPECT_DEATH((void)0, "");
    }
    TEST(Child, Fails) {
        int status = 0;
        if (fork() == 0) { FAIL(); }
        wait(&status);
        EXPECT_EQ(status, 0);
    });
/* clang-format on */

TEST(test_rounds_and_children_count_as_in_googletest, project) {
    project_write(project, "a.cc", formatted("#include <sys/wait.h>\n%s", with_children));
    ASSERT_STATUS(project_shell(project, "c++ -fPIC -c a.cc && l='a.o -lgtest_main -lgtest' && "
                                         "c++ $l -o test_a && c++ -shared -umain $l -o test_a.so"),
                  0);
    ASSERT_SUMMARY(RUNNER(project, "test_a"), "2 failed, 1 passed");
    const struct run *run = RUNNER(project, "test_a.so");
    ASSERT_OUTPUT(run, "Survives - this test starts its program again");
    ASSERT_SUMMARY(run, "2 failed, 1 passed");
    project_setenv(project, "GTEST_FILTER", "Rounds.*");
    project_setenv(project, "GTEST_REPEAT", "2");
    ASSERT_SUMMARY(RUNNER(project, "test_a"), "1 failed, 1 warning");
    project_setenv(project, "GTEST_REPEAT", NULL);
    project_setenv(project, "GTEST_SHUFFLE", "1");
    ASSERT_VERDICT(RUNNER(project, "test_a", "-v"), "test_a::main", "PASSED");
}
