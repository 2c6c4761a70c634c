#include "suites/integration/test_frameworks.h"

/* clang-format off */
#define GLIB_SOURCE(...) LIBC_HEADERS "#include <glib.h>\n" #__VA_ARGS__ "\n"

static const char every_fate[] = GLIB_SOURCE(
    static int shared;
    static void first(void) { shared = 1; fclose(fopen("ran", "w")); }
    static void leans(void) { g_assert_cmpint(shared, ==, 1); }
    static void fails(void) { g_test_fail(); }
    static void asserts(gconstpointer data) { g_assert_cmpstr(data, ==, "other"); }
    static void skips(void) { g_test_skip("not today"); }
    static void traps(void) {
        if (g_test_subprocess()) abort();
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_failed();
    }
    static void set_up(int *number, gconstpointer data) { *number = GPOINTER_TO_INT(data); }
    static void has_fixture(int *number, gconstpointer data) { (void)data; g_assert_true(*number == 7); }
    int main(int count, char **words) {
        g_test_init(&count, &words, NULL);
        g_test_add_func("/a/first", first);
        g_test_add_func("/a/fails", fails);
        g_test_add_func("/a/leans", leans);
        g_test_add_data_func("/a/b/asserts", "given", asserts);
        g_test_add_func("/a/skips", skips);
        g_test_add_func("/traps", traps);
        g_test_add("/c/has_fixture", int, GINT_TO_POINTER(7), set_up, has_fixture, NULL);
        return g_test_run();
    });
/* clang-format on */

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    build_executable(made, "test_a", every_fate, "$(pkg-config --cflags --libs glib-2.0)");
    return made;
}

TEST(test_glib_judges_each_case, built) {
    const struct run *run = RUNNER(project_copy(built), "-v");
    ASSERT_VERDICT(run, "test_a::a::fails", "FAILED");
    ASSERT_VERDICT(run, "test_a::a::leans", "PASSED");
    ASSERT_VERDICT(run, "test_a::a::skips", "SKIPPED");
    ASSERT_VERDICT(run, "test_a::traps", "PASSED");
    ASSERT_OUTPUT_MATCHES(run, "^E .*\"given\" == \"other\"");
    ASSERT_SUMMARY(run, "2 failed, 4 passed, 1 skipped");
}

TEST(test_only_what_is_selected_runs, built) {
    struct project *project = project_copy(built);
    ASSERT_OUTPUT(RUNNER(project, "--collect-only", "-q"), "test_a::a/b::asserts\n");
    ASSERT_SUMMARY(RUNNER(project, "test_a::c"), "1 passed");
    ASSERT(!project_has(project, "ran"));
}

/* clang-format off */
static const char last_words[] = GLIB_SOURCE(
    static int destroyed;
    static void count(void *expected) { if (++destroyed != GPOINTER_TO_INT(expected)) g_test_fail(); }
    static void queues(int *unused, gconstpointer data) {
        g_test_queue_destroy(count, GINT_TO_POINTER(2));
        g_test_queue_destroy(count, GINT_TO_POINTER(1));
    }
    static void tear_down(int *unused, gconstpointer data) { g_assert_cmpint(destroyed, ==, 2); }
    static void fails_in_queue(void) { g_test_queue_destroy(count, NULL); }
    static void skips_and_fails(void) { g_test_skip("no"); g_test_fail(); }
    static void fails_as_known(void) { g_test_fail(); g_test_incomplete("known"); }
    static void sees_its_skip(void) { g_test_skip("no"); g_assert_true(g_test_failed()); }
    int main(int count, char **words) {
        g_test_init(&count, &words, NULL);
        g_test_add("/queues", int, NULL, NULL, queues, tear_down);
        g_test_add_func("/fails_in_queue", fails_in_queue);
        g_test_add_func("/skips_and_fails", skips_and_fails);
        g_test_add_func("/fails_as_known", fails_as_known);
        g_test_add_func("/sees_its_skip", sees_its_skip);
        return g_test_run();
    });
/* clang-format on */

MARK(test_the_queue_and_the_last_word_count_as_in_glib, slow);
TEST(test_the_queue_and_the_last_word_count_as_in_glib, project) {
    build_executable(project, "test_a", last_words, "$(pkg-config --cflags --libs glib-2.0)");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a::queues", "PASSED");
    ASSERT_VERDICT(run, "test_a::fails_in_queue", "FAILED");
    ASSERT_VERDICT(run, "test_a::skips_and_fails", "FAILED");
    ASSERT_SUMMARY(run, "2 failed, 1 passed, 2 skipped");
}
