/* A sweep whose runs the test ends in ways of its own. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const char library[] = "#include <stdlib.h>\n"
    "char **pair_new(int leaks) {\n"
    "    char **pair = malloc(16);\n"
    "    if (pair && !(*pair = malloc(8))) { if (!leaks) free(pair); return NULL; }\n"
    "    return pair;\n"
    "}\n"
    "void pair_free(char **pair) { free(*pair); free(pair); }\n";

static const char tests[] = SOURCE(
    char **pair_new(int leaks);
    void pair_free(char **pair);
    MARK(waits, timeout(0.3));
    TEST(waits) { char **pair = pair_new(1); if (!pair) { pause(); } pair_free(pair); });
/* clang-format on */

TEST(test_a_sweep_that_the_test_cuts_short_does_not_pass, project) {
    project_write(project, "pair.c", library);
    project_build(project, "test_a.so", tests, .flags = "pair.c");
    const struct run *run = RUNNER(project, "-v", "--fail-allocations", "-k", "waits", "-j1");
    ASSERT_OUTPUT_MATCHES(run, "waits SKIPPED .*ended at call 1 of 2");
}
