/* A teardown that cases share fails the run, and changes the verdict of none. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

/* clang-format off */
FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    project_build(made, "test_a.so", SOURCE(
        static void shut(void *unused) { puts("last words"); abort(); }
        FIXTURE(int, device, module) { tine_defer(shut, NULL); return 0; }
        TEST(first, device) {}
        TEST(second, device) {}));
    project_build(made, "test_b.so", SOURCE(TEST(later) {}));
    return made;
}

static const char with_check[] = "#include <check.h>\n" SOURCE(
    static void shut(void) { if (getenv("CRASH")) { _exit(0); } ck_abort_msg("still open"); }
    START_TEST(first) { ck_assert(1); } END_TEST
    START_TEST(second) { ck_assert(1); } END_TEST
    int main(void) {
        Suite *suite = suite_create("S");
        TCase *tcase = tcase_create("C");
        tcase_add_unchecked_fixture(tcase, NULL, shut);
        tcase_add_test(tcase, first);
        tcase_add_test(tcase, second);
        suite_add_tcase(suite, tcase);
        SRunner *runner = srunner_create(suite);
        srunner_run_all(runner, CK_SILENT);
        srunner_free(runner);
        return 0;
    });

static const char leaking[] = SOURCE(
    struct box { char *name; };
    static struct box *make(void) {
        struct box *box = (struct box *)malloc(sizeof *box);
        box->name = (char *)malloc(41);
        return box;
    }
    static void forgetful(struct box *box) { free(box); }
    static void tidy(struct box *box) { free(box->name); free(box); }
    FIXTURE(struct box *, lossy, module) { struct box *box = make(); tine_defer(forgetful, box); return box; }
    FIXTURE(struct box *, sound, module) { struct box *box = make(); tine_defer(tidy, box); return box; }
    FIXTURE(struct box *, kept, module) { return make(); }
    FIXTURE(void *, within, module) { void **all = (void **)tine_alloc(8); *all = make(); return all; }
    TEST(loses, lossy) {}
    TEST(holds, sound, kept, within) {});
/* clang-format on */

TEST(test_the_error_stands_beside_the_cases_with_all_its_clues, built) {
    const struct run *run = RUNNER(project_copy(built));
    ASSERT_STATUS(run, 1);
    ASSERT_SUMMARY(run, "3 passed, 1 error");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so - in the teardown of 'device'.*SIGABRT");
    ASSERT_OUTPUT_MATCHES(run, "#[0-9]+ shut at test_a.c:7");
    ASSERT_OUTPUT(run, "last words");
    ASSERT_OUTPUT(run, "rerun: runner test_a.so::second");
}

PARAMS(const char *, report, "--junit-xml", "--tap", "--json", "--html");

TEST(test_each_report_shows_it, built, report) {
    struct project *project = project_copy(built);
    ASSERT_STATUS(RUNNER(project, report, "report"), 1);
    ASSERT_MATCHES(project_read(project, "report"), "in the teardown of .{1,6}device.*SIGABRT");
}

TEST(test_it_counts_for_maxfail, built) {
    ASSERT_SUMMARY(RUNNER(project_copy(built), "-x"), "2 passed, 1 error");
}

PARAMS(const char *, crash, NULL, "1");

TEST(test_the_same_holds_for_a_program, project, crash) {
    project_build(project, "check_a.so", with_check, .packages = "tine-check");
    project_setenv(project, "CRASH", crash);
    const struct run *run = RUNNER(project, "--require-assertions");
    ASSERT_STATUS(run, 1);
    ASSERT_SUMMARY(run, "2 passed, 1 error");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR check_a.so - in the teardown of 'C'");
    ASSERT_SUMMARY(RUNNER(project, "-k", "first"), "1 passed, 1 deselected, 1 error");
}

PARAMS(const char *, compiler, "cc", "c++");

TEST(test_what_it_loses_is_a_leak_and_what_the_fixture_keeps_is_none, project, compiler) {
    project_build(project, "test_a.so", leaking, .compiler = compiler,
                  .flags = "-fsanitize=address");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "2 passed, 1 error");
    ASSERT_OUTPUT_MATCHES(run, "^ERROR test_a.so - in the teardown of 'lossy'.* 41 byte");
}
