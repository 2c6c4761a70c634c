/* Without --from-build, a program is started and judged as its build declares. */
#include "suites/integration/test_declared.h"

MARK_FILE(integration, slow);

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    build_executable(made, "b/bin/test_picky", picky, "-lcmocka");
    project_write(made, "b/CMakeCache.txt", "");
    project_write(made, "b/CTestTestfile.cmake", "# generated (by CMake)\nsubdirs(\"t\")\n");
    project_write(made, "b/t/here", "");
    return made;
}

/* As CMake would have written it, with @ for the program. */
static struct project *declaring(const struct project *built, const char *tests) {
    struct project *project = project_copy(built);
    project_write(project, "tests", tests);
    ASSERT_STATUS(
        project_shell(project, "sed \"s|@|$PWD/b/bin/test_picky|\" tests >b/t/CTestTestfile.cmake"),
        0);
    return project;
}

#define DECLARED(properties)                                                         \
    "add_test([=[a b]=] \"@\" \"a b\")\nset_tests_properties([=[a b]=] PROPERTIES  " \
    "ENVIRONMENT \"A=\\\"x\\;y\\\";COLOUR=red\" " properties ")\n"

struct declaration {
    const char *id;
    const char *tests;
    const char *summary;
};

PARAMS(struct declaration, declaration, {.id = "plain", DECLARED(""), "3 passed"},
       {.id = "target", DECLARED("DEPENDS \"test_picky\" WILL_FAIL \"OFF\""), "3 passed"},
       {.id = "folder", DECLARED("WORKING_DIRECTORY \"/\""), "1 failed, 2 passed"},
       {.id = "will_fail", DECLARED("WILL_FAIL \"true\""), "1 xpassed"},
       {.id = "pattern", DECLARED("FAIL_REGULAR_EXPRESSION \"n[;]o;\\\\[ +OK \\\\]\""), "1 failed"},
       {.id = "twice", DECLARED("") "add_test(other \"@\" \"wrong\")\n", "1 failed, 1 passed"});

TEST(test_the_verdicts_are_those_of_from_build, built, declaration) {
    struct project *project = declaring(built, declaration.tests);
    const struct run *run = RUNNER(project, "b");
    ASSERT_NO_OUTPUT(run, "not run");
    ASSERT_SUMMARY(run, declaration.summary);
    ASSERT_SUMMARY(RUNNER(project, "b/bin/test_picky"), declaration.summary);
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b"), declaration.summary);
}

TEST(test_tests_may_be_enabled_only_below_the_top, built) {
    struct project *project = declaring(built, DECLARED("OWN \"1\" WILL_FAIL \"1\""));
    ASSERT_STATUS(RUN(project, "rm", "b/CTestTestfile.cmake"), 0);
    ASSERT_SUMMARY(RUNNER(project, "b"), "1 xpassed");
}

TEST(test_no_other_program_is_started_unasked, built) {
    struct project *project = declaring(built, "execute_process(COMMAND touch ran)\n"
                                               "add_test(a \"touch\" \"ran\" \"--\" \"x=@\")\n");
    const struct run *run = RUNNER(project, "b");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "touch, which only --from-build starts");
    run = RUNNER(project, "b/bin/test_picky::tests::has_folder");
    ASSERT_OUTPUT(run, "does not run as it is declared");
    ASSERT_SUMMARY(run, "1 passed, 1 warning");
    ASSERT(!project_has(project, "b/t/ran") && !project_has(project, "ran"));
}

TEST(test_other_declared_tests_are_told_of, built) {
    struct project *project = declaring(built, DECLARED("") "add_test(other \"false\")\n");
    const struct run *run = RUNNER(project);
    ASSERT_OUTPUT(run, "1 other test that the build declares, such as 'other'; use --from-build b");
    ASSERT_SUMMARY(run, "3 passed, 1 warning");
    ASSERT_NO_OUTPUT(RUNNER(project, "b/bin/test_picky"), "not run");
}

#define IF_BUILT(file) "if(EXISTS " file ")\nelse()\nadd_test(x_NOT_BUILT x_NOT_BUILT)\nendif()\n"

TEST(test_a_declared_program_must_be_built, built) {
    struct project *project = declaring(built, DECLARED("") "add_test(other \"@2\")\n");
    const struct run *run = RUNNER(project, "b");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "declares b/bin/test_picky2 as a test, but has not built it");
    ASSERT_STATUS(RUNNER(project, "b", "--ignore", "b/bin/test_picky2"), 0);
    ASSERT_STATUS(RUNNER(project, "b/bin/test_picky"), 0);
    ASSERT_STATUS(RUNNER(declaring(built, "add_test(\"a b\" \"@2\")\n" DECLARED("")), "b"), 0);
    ASSERT_STATUS(RUNNER(declaring(built, DECLARED("") IF_BUILT("here")), "b"), 0);
    ASSERT_STATUS(RUNNER(declaring(built, DECLARED("") IF_BUILT("absent")), "b"), 2);
}

TEST(test_status_77_skips_only_if_that_is_declared, built) {
    struct project *project = declaring(built, "add_test(a \"@2\")\n");
    project_write_script(project, "b/bin/test_picky2", "exit 77");
    ASSERT_SUMMARY(RUNNER(project, "b/bin/test_picky2"), "1 failed");
}

TEST(test_what_is_not_honoured_is_refused, built) {
    const struct run *run = RUNNER(declaring(built, DECLARED("FIXTURES_REQUIRED \"db\"")), "b");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "has the property FIXTURES_REQUIRED");
}

#define DISCOVERED(name, properties)                                                        \
    "add_test( " name " @ [==[--gtest_filter=" name "]==] --gtest_also_run_disabled_tests " \
    "[==[a b]==])\nset_tests_properties( " name " PROPERTIES ENVIRONMENT COLOUR=red "       \
    "SKIP_REGULAR_EXPRESSION [==[\\[  SKIPPED \\]]==] " properties ")\n"

TEST(test_discovered_googletests_are_one_program_unless_they_differ, built) {
    ASSERT_SUMMARY(RUNNER(declaring(built, DISCOVERED("A.B", "") DISCOVERED("A.C", "")), "b"),
                   "3 passed");
    ASSERT_SUMMARY(
        RUNNER(declaring(built, DISCOVERED("A.B", "WILL_FAIL ON") DISCOVERED("A.C", "")), "b"),
        "1 failed, 1 xfailed");
}

TEST(test_googletests_that_are_still_to_be_discovered_have_their_properties, built) {
    ASSERT_SUMMARY(
        RUNNER(declaring(built, "gtest_discover_tests_impl(\n TEST_EXECUTABLE [==[@]==]\n"
                                " TEST_EXECUTOR [==[]==] TEST_WORKING_DIR [==[.]==]\n"
                                " TEST_EXTRA_ARGS [==[a b]==]\n"
                                " TEST_PROPERTIES [==[ENVIRONMENT;COLOUR=red]==]\n"
                                " TEST_LIST [==[a]==] CTEST_FILE [==[a.cmake]==]\n)\n"),
               "b"),
        "3 passed");
}

TEST(test_meson_and_its_default_setup, project) {
    project_write(project, "picky.c", picky);
    project_write(project, "here", "");
    project_write(project, "meson.build",
                  "project('a', 'c')\nhere = meson.current_source_dir()\n"
                  "add_test_setup('usual', is_default: true, env: ['COLOUR=red'],\n"
                  "               exclude_suites: 'flaky')\n"
                  "foreach name : ['plain', 'fails', 'flaky']\n"
                  "  test(name, executable('test_' + name, 'picky.c', link_args: '-lcmocka'),\n"
                  "       args: 'a b', workdir: here, suite: name, should_fail: name == 'fails')\n"
                  "endforeach\n");
    ASSERT_STATUS(project_shell(project, "meson setup b && meson compile -C b"), 0);
    const struct run *run = RUNNER(project, "b");
    ASSERT_NO_OUTPUT(run, "not started");
    ASSERT_SUMMARY(run, "3 passed, 1 skipped, 1 xpassed");
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b"), "3 passed, 1 skipped, 1 xpassed");
}

TEST(test_undefined_behaviour_fails_a_declared_test, project) {
    skip_if_sanitized("it sets UBSan's options itself");
    build_executable(project, "b/sum", "int main(int count) { return 0 * (count += 0x7fffffff); }",
                     "-w -fsanitize=undefined");
    project_write(project, "meson.build", "");
    project_write(project, "b/meson-info/intro-buildsystem_files.json", "[\"meson.build\"]");
    project_write(project, "b/meson-info/intro-tests.json",
                  "[{\"name\": \"a\", \"cmd\": [\"./sum\"]}]");
    project_setenv(project, "UBSAN_OPTIONS", NULL);
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b"), "1 failed");
}
