/* A worker loads a small suite itself where that cannot be told from a stage's doing it. */
#include "suites/integration/project.h"

#include <string.h>

#define ROWS                                                                               \
    "PARAMS(int, row, 1, 2, 3, 4, 5, 6);\n"                                                \
    "static int state;\n"                                                                  \
    "static void note(void *text) { FILE *log = fopen(\"log\", \"a\"); fputs(text, log); " \
    "fclose(log); }\n"

struct loading {
    const char *id;
    const char *constructor;
    const char *body;
    const char *summary;
    const char *log;
};

PARAMS(struct loading, loading,
       {.id = "memory", "state = strdup(\"1\")[0];", "ASSERT_EQ(state++, '1');", "6 passed", ""},
       {.id = "ends", "state = 1;", "ASSERT_EQ(state++, getpid() > 0);", "6 passed", ""},
       {.id = "file", "note(\"a\");", "ASSERT(getpid());", "6 passed", "a"},
       {.id = "pid", "state = getpid();", "ASSERT_NE(state, getpid());", "6 passed", ""},
       {.id = "defer", "tine_defer(note, \"a\");", "ASSERT(getpid());", "6 passed", "a"},
       {.id = "atfork", "pthread_atfork(NULL, NULL, mark);", "ASSERT(state);", "6 passed", ""},
       {.id = "shared",
        "page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);",
        "ASSERT_EQ(++*page, row); getpid();",
        "6 passed",
        ""},
       {.id = "crash", "*page = 1;", "", "6 errors", ""});

MARK(test_a_constructor_has_its_effects_once, slow);
TEST(test_a_constructor_has_its_effects_once, project, loading) {
    project_write(project, "log", "");
    project_build(project, "test_a.so",
                  formatted("%s#include <pthread.h>\n#include <sys/mman.h>\n" ROWS
                            "static volatile int *page;\n"
                            "static void mark(void) { state = 1; }\n"
                            "__attribute__((constructor)) static void start(void) { %s }\n"
                            "TEST(test_row, row) { %s }\n",
                            SOURCE(), loading.constructor, loading.body));
    ASSERT_SUMMARY(RUNNER(project, "-j", "1"), loading.summary);
    ASSERT_EQ(project_read(project, "log"), loading.log);
}

MARK(test_a_constructors_leak_is_the_suites, slow);
TEST(test_a_constructors_leak_is_the_suites, project) {
    project_build(project, "test_a.so", SOURCE(
        static void *volatile block;
        __attribute__((constructor)) static void start(void) { block = malloc(77); block = NULL; }
        TEST(test_one) {}
        TEST(test_two) {}), .flags = "-fsanitize=address");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "2 errors");
    ASSERT_OUTPUT(run, "77 byte(s) leaked");
}

/* Each case prints its parent, which is the keeper of its lane. */
TEST(test_small_suites_share_a_lane_and_nothing_else, project) {
    skip_unless_rewinding();
    project_build(project, "test_a.so", SOURCE(
        int visits;
        TEST(test_parent) { ASSERT_EQ(visits++, 0); printf("parent %d\n", getppid()); }));
    const struct run *run = project_shell(
        project,
        "cp test_a.so test_b.so; runner -j 1 -rA >report && grep ^parent report | uniq -c");
    ASSERT_OUTPUT_MATCHES(run, "^ *2 parent");
}
