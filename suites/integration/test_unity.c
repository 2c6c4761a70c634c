/* Debian has no package of Unity, so these tests bring the part of its interface that Tine meets.
 */
#include "suites/integration/test_frameworks.h"

/* clang-format off */
#define UNITY_SOURCE(...) PLAIN_SOURCE(                                                        \
    struct {                                                                                   \
        const char *file, *name;                                                               \
        char details[DETAILS];                                                                 \
        COUNTER line, tests, failures, ignores, has_failed, is_ignored;                        \
        jmp_buf way_out;                                                                       \
    } Unity;                                                                                   \
    void UnityBegin(const char *file) { memset(&Unity, 0, sizeof Unity); Unity.file = file; }  \
    int UnityEnd(void) {                                                                       \
        printf("%d Tests %d Failures %d Ignored \n", (int)Unity.tests, (int)Unity.failures,    \
               (int)Unity.ignores);                                                            \
        return (int)Unity.failures;                                                            \
    }                                                                                          \
    void UnityFail(const char *text, unsigned long line) {                                     \
        const char *word = getenv("COLOUR") ? "\033[41mFAIL\033[00m" : "FAIL";                 \
        printf("%s:%lu:%s:%s: %s\n", Unity.file, line, Unity.name, word, text);                \
        Unity.has_failed = 1;                                                                  \
        longjmp(Unity.way_out, 1);                                                             \
    }                                                                                          \
    void UnityIgnore(const char *text, unsigned long line) {                                   \
        printf("%s:%lu:%s:IGNORE: %s\n", Unity.file, line, Unity.name, text);                  \
        Unity.is_ignored = 1;                                                                  \
        longjmp(Unity.way_out, 1);                                                             \
    }                                                                                          \
    static inline __attribute__((always_inline)) void begin(const char *name, int line) {      \
        Unity.name = name; Unity.line = line; Unity.tests++;                                   \
    }                                                                                          \
    __attribute__((noipa)) void UnityConcludeTest(void) {                                                               \
        Unity.failures += Unity.has_failed; Unity.ignores += Unity.is_ignored;                 \
        Unity.has_failed = Unity.is_ignored = 0;                                               \
    }                                                                                          \
    LINKAGE void RUN_ONE(void (*test)(void), const char *name, int line) {                      \
        begin(name, line);                                                                     \
        if (!setjmp(Unity.way_out)) test();                                                    \
        UnityConcludeTest();                                                                            \
    }                                                                                          \
    void verifyTest(void) {}                                                                   \
    __VA_ARGS__)

static const char every_fate[] = UNITY_SOURCE(
    static int shared;
    static void first(void) { shared = 1; fclose(fopen("ran", "w")); }
    static void leans(void) { if (!shared) UnityFail("alone", 1); }
    static void fails(void) { UnityFail("Expected 1 Was 2", 7); }
    static void ignored(void) { UnityIgnore("not today", 8); }
    static void crashes(void) { *(volatile int *)8 = 0; }
    static void hangs(void) { if (getenv("HANG")) pause(); }
    int main(void) {
        UnityBegin("a.c");
        if (getenv("BY_HAND")) {
            begin("first", 11);
            if (!setjmp(Unity.way_out)) first();
            UnityConcludeTest();
            begin("leans", 12);
            if (!setjmp(Unity.way_out)) leans();
            UnityConcludeTest();
            begin("fails", 13);
            if (!setjmp(Unity.way_out)) fails();
            UnityConcludeTest();
            return UnityEnd();
        }
        RUN_ONE(first, "first", 1); RUN_ONE(leans, "leans", 2); RUN_ONE(fails, "fails", 3);
        RUN_ONE(ignored, "ignored", 4); RUN_ONE(crashes, "crashes", 5); RUN_ONE(hangs, "hangs", 6);
        RUN_ONE(first, "last", 7);
        return UnityEnd();
    });
/* clang-format on */

#define USUAL "-DDETAILS=16 -DCOUNTER=uint64_t -DLINKAGE= -DRUN_ONE=UnityDefaultTestRun"

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    build_executable(made, "test_a", every_fate, USUAL);
    return made;
}

TEST(test_unity_judges_each_case, built) {
    struct project *project = project_copy(built);
    const struct run *run = RUNNER(project, "-v", "-rsf");
    ASSERT_VERDICT(run, "test_a::leans", "PASSED");
    ASSERT_OUTPUT(run, "test_a::fails - Expected 1 Was 2");
    ASSERT_OUTPUT(run, "a.c:7: in fails");
    ASSERT_OUTPUT(run, "not today");
    ASSERT_OUTPUT(run, "test_a::crashes - crashed with SIGSEGV");
    ASSERT_SUMMARY(run, "2 failed, 4 passed, 1 skipped");
    ASSERT_SUMMARY(RUNNER(project, "--lf"), "2 failed, 5 deselected");
}

TEST(test_colours_do_not_hide_the_message, built) {
    struct project *project = project_copy(built);
    project_setenv(project, "COLOUR", "1");
    const struct run *run = RUNNER(project, "test_a::fails");
    ASSERT_OUTPUT(run, "test_a::fails - Expected 1 Was 2");
    ASSERT_OUTPUT(run, "a.c:7: in fails");
}

MARK(test_a_hang_fails_one_case, slow);
TEST(test_a_hang_fails_one_case, built) {
    struct project *project = project_copy(built);
    project_setenv(project, "HANG", "1");
    const struct run *run = RUNNER(project, "--timeout=1", "-k", "hangs or last");
    ASSERT_OUTPUT(run, "test_a::hangs - timed out");
    ASSERT_SUMMARY(run, "1 failed, 1 passed, 5 deselected");
}

TEST(test_main_may_do_the_work_of_the_runner, built) {
    struct project *project = project_copy(built);
    project_setenv(project, "BY_HAND", "1");
    ASSERT_OUTPUT(RUNNER(project, "--collect-only", "-q"), "test_a::leans\n");
    ASSERT_SUMMARY(RUNNER(project, "test_a::leans"), "1 failed");
    ASSERT(!project_has(project, "ran"));
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT(run, "test_a::fails - Expected 1 Was 2");
    ASSERT_SUMMARY(run, "1 failed, 2 passed");
    ASSERT_SUMMARY(RUNNER(project, "--isolate=case"), "2 failed, 1 passed");
}

PARAMS(const char *, layout,
       "-DDETAILS=8 -DCOUNTER=uint32_t -DLINKAGE= -DRUN_ONE=UnityDefaultTestRun -O2 -no-pie",
       "-DDETAILS=64 -DCOUNTER=uint16_t -DLINKAGE=static -DRUN_ONE=run_test -O2");

MARK(test_any_layout_and_a_generated_runner_are_read, slow);
TEST(test_any_layout_and_a_generated_runner_are_read, project, layout) {
    build_executable(project, "test_a", every_fate, layout);
    ASSERT_SUMMARY(RUNNER(project), "2 failed, 4 passed, 1 skipped");

    /* A main into which the framework is inlined is one case, and some compilers would do that. */
    build_executable(project, "test_a", every_fate, formatted("%s -fno-inline", layout));
    project_setenv(project, "BY_HAND", "1");
    ASSERT_SUMMARY(RUNNER(project), "1 failed, 2 passed");
}

PARAMS(const char *, obstacle, "stripped", "linked statically");

MARK(test_a_framework_out_of_reach_is_one_case, slow);
TEST(test_a_framework_out_of_reach_is_one_case, project, obstacle) {
    build_executable(project, "test_a", every_fate,
                     *obstacle == 's' ? USUAL " -s" : USUAL " -static");
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT(run, formatted("cannot be reached: it is %s", obstacle));
    ASSERT_SUMMARY(run, "1 failed, 1 warning");
}

/* clang-format off */
static const char by_any_way[] = UNITY_SOURCE(
    static void marks(void) { fputs("x", fopen("ran", "a")); fflush(NULL); }
    static inline void by_hand(const char *name, int line) {
        begin(name, line);
        if (!setjmp(Unity.way_out)) marks();
        UnityConcludeTest();
    }
    int main(void) { UnityBegin("a.c"); CALLS; return UnityEnd(); });
/* clang-format on */

struct way {
    const char *id;
    const char *calls;
    bool has_setjmp;
    const char *summary;
    const char *marks;
};

#define BY_HAND "by_hand(\"a\", 5);"
#define BY_FUNCTION "RUN_ONE(marks, \"b\", 6);"

PARAMS(struct way, way, {.id = "direct", "marks()", true, "1 passed, 1 warning", "x"},
       {.id = "both", BY_HAND BY_FUNCTION BY_HAND, true, "3 passed", "xxx"},
       {.id = "inline_without_setjmp", BY_HAND, false, "1 passed, 1 warning", "x"},
       {.id = "both_without_setjmp", BY_FUNCTION BY_HAND, false, "1 passed, 1 warning", "xx"},
       {.id = "function_without_setjmp", BY_FUNCTION BY_FUNCTION, false, "2 passed", "xx"});

MARK(test_listing_runs_no_test, slow);
TEST(test_listing_runs_no_test, project, way) {
    const char *no_setjmp = "#include <setjmp.h>\n#undef setjmp\n#define jmp_buf char\n"
                            "#define setjmp(buffer) 0\n#define longjmp(buffer, value)\n";
    build_executable(project, "test_a",
                     formatted("%s%s", way.has_setjmp ? "" : no_setjmp, by_any_way),
                     formatted(USUAL " '-DCALLS=%s'", way.calls));
    ASSERT_STATUS(RUNNER(project, "--collect-only"), 0);
    ASSERT(!project_has(project, "ran"));
    ASSERT_SUMMARY(RUNNER(project), way.summary);
    ASSERT_STR_EQ(project_read(project, "ran"), way.marks);
}

/* clang-format off */
static const char nested[] = UNITY_SOURCE(
    int wait(int *status);
    static void inner(void) { if (getenv("SPOIL")) UnityFail("spoiled", 1); }
    static void outer(void) { RUN_ONE(inner, "inner", 20); RUN_ONE(inner, "inner", 21); }
    static void forks(void) {
        int status = 0;
        if (fork() == 0) UnityFail("in the child", 2);
        wait(&status);
        if (status != 0) UnityFail("the child failed", 3);
    }
    int main(void) {
        UnityBegin("a.c");
        RUN_ONE(outer, "outer", 30); RUN_ONE(forks, "forks", 31);
        return UnityEnd();
    });
/* clang-format on */

MARK(test_a_test_may_run_others_or_fork, slow);
TEST(test_a_test_may_run_others_or_fork, project) {
    build_executable(project, "test_a", nested, USUAL);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a::outer", "PASSED");
    ASSERT_VERDICT(run, "test_a::forks", "FAILED");
    project_setenv(project, "SPOIL", "1");
    ASSERT_VERDICT(RUNNER(project, "-v"), "test_a::outer", "FAILED");
}
