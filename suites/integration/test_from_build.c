#include "suites/integration/test_declared.h"

MARK_FILE(slow);

/* CTest reads this file, which CMake would have written. */
static void declare(const struct project *project, const char *tests) {
    project_write(project, "b/CTestTestfile.cmake", tests);
}

TEST(test_a_program_starts_as_ctest_would_start_it, project) {
    build_executable(project, "b/picky", picky, "-lcmocka");
    project_write(project, "data/here", "");
    declare(project,
            formatted("add_test(picky %s \"a b\")\nset_tests_properties(picky PROPERTIES "
                      "ENVIRONMENT COLOUR=r ENVIRONMENT_MODIFICATION COLOUR=string_append:ed "
                      "WORKING_DIRECTORY %s LABELS unit)\nadd_test(other false)\n",
                      project_path(project, "b/picky"), project_path(project, "data")));
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b", "-m", "unit"), "3 passed, 1 deselected");
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b", "b/picky::tests::has_folder"), "1 passed");
}

struct property {
    const char *id;
    const char *command;
    const char *summary;
};

PARAMS(struct property, property, {"COST 1", "exit 77", "1 failed"},
       {"SKIP_RETURN_CODE 3", "exit 3", "1 skipped"}, {"DISABLED ON", "exit 1", "1 skipped"},
       {"WILL_FAIL ON", "exit 1", "1 xfailed"}, {"TIMEOUT 0.1", "exec sleep 9", "1 failed"},
       {"PASS_REGULAR_EXPRESSION {a+}", "echo {aa} && exit 1", "1 passed"},
       {"PASS_REGULAR_EXPRESSION good", "echo bad", "1 failed"},
       {"PASS_REGULAR_EXPRESSION \"[[:digit:]]\"", "echo 7", "1 failed"},
       {"PASS_REGULAR_EXPRESSION \"a[[]b\"", "echo a[b", "1 passed"},
       {"FAIL_REGULAR_EXPRESSION \"bad\\n\"", "echo bad\\r", "1 failed"},
       {"FAIL_REGULAR_EXPRESSION bad", "echo bad >&2", "1 failed"},
       {"FAIL_REGULAR_EXPRESSION first", "echo first && echo >/dev/stderr", "1 failed"},
       {"FAIL_REGULAR_EXPRESSION late", "(sleep 0.1 && echo late) &", "1 failed"},
       {"FAIL_REGULAR_EXPRESSION a TIMEOUT 0.1", "sleep 9 &", "1 failed, 1 warning"},
       {"SKIP_REGULAR_EXPRESSION later", "echo later", "1 skipped"});

TEST(test_a_property_decides_the_verdict, project, property) {
    declare(project, formatted("add_test(a sh -c \"%s\")\nset_tests_properties(a PROPERTIES %s)\n",
                               property.command, property.id));
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b"), property.summary);
}

TEST(test_a_lock_keeps_tests_apart, project) {
    declare(project, "foreach(name a b c d)\n"
                     "add_test(${name} sh -c \"mkdir held && sleep 0.02 && rmdir held\")\n"
                     "set_tests_properties(${name} PROPERTIES RESOURCE_LOCK one)\nendforeach()\n");
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b", "-j4"), "4 passed");
}

TEST(test_what_is_not_honoured_is_refused, project) {
    declare(project, "add_test(a true)\nadd_test(b true)\nadd_test(c ./unbuilt)\n"
                     "set_tests_properties(b PROPERTIES DEPENDS a)\n");
    const struct run *run = RUNNER(project, "--from-build", "b");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "the test 'b' has the property DEPENDS");
    ASSERT_OUTPUT(run, "the test 'c' has no program");
    ASSERT_OUTPUT(RUNNER(project, "--from-build", "."), "it is no build folder");
}

TEST(test_a_pattern_holds_for_a_suite_of_tine_too, project) {
    project_build(project, "b/test_a.so", SOURCE(TEST(test_a) {}));
    declare(project,
            formatted("add_test(a %s test_a.so)\n"
                      "set_tests_properties(a PROPERTIES PASS_REGULAR_EXPRESSION absent)\n",
                      built_path("lib/tine/driver")));
    ASSERT_OUTPUT(RUNNER(project, "--from-build", "b"), "printed nothing that matches");
}

TEST(test_meson, project) {
    project_write(project, "picky.c", picky);
    project_write(project, "data/here", "");
    project_write(project, "test_own.c", SOURCE(TEST(test_own) {}));
    project_write(
        project, "meson.build",
        "project('a', 'c')\nsh = find_program('sh')\ntine = dependency('tine')\n"
        "test('picky', executable('picky', 'picky.c', dependencies: dependency('cmocka')),\n"
        "     args: 'a b', env: ['COLOUR=red'], workdir: meson.current_source_dir() / 'data',\n"
        "     suite: 'unit')\n"
        "test('fails', sh, args: ['-c', 'exit 1'], should_fail: true)\n"
        "test('passes', sh, args: ['-c', 'exit 0'], should_fail: true)\n"
        "test('tap', sh, args: ['-c', 'echo 1..2; echo ok'], protocol: 'tap')\n"
        "own = shared_module('test_own', 'test_own.c', name_prefix: '', dependencies: tine)\n"
        "test('own', find_program(tine.get_variable('driver')), args: own)\n");
    ASSERT_STATUS(project_shell(project, "meson setup b && meson compile -C b"), 0);
    const struct run *run = RUNNER(project, "--from-build", "b", "-v");
    ASSERT_STATUS(run, 1);
    ASSERT_VERDICT(run, "b/test_own.so::test_own", "PASSED");
    ASSERT_OUTPUT(run, "TAP: 2 tests were planned, and 1 ran");
    ASSERT_SUMMARY(run, "1 failed, 4 passed, 1 xfailed, 1 xpassed");
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b", "-m", "unit"), "3 passed, 4 deselected");
}

TEST(test_meson_joins_variables_and_tells_errors_from_failures, project) {
    project_write(project, "meson.build",
                  "project('a')\nsh = find_program('sh')\n"
                  "more = environment()\nmore.prepend('WAYS', 'a')\n"
                  "test('joins', sh, args: ['-c', 'test $WAYS = a:b'], env: more)\n"
                  "test('ends', sh, args: ['-c', 'echo ok; exit 77'], protocol: 'tap')\n");
    project_setenv(project, "WAYS", "b");
    ASSERT_STATUS(project_shell(project, "meson setup b"), 0);
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b"), "1 failed, 1 passed");
    project_write(project, "meson.build",
                  "project('a')\nforeach text : ['not ok', '1..1']\n"
                  "  test(text, find_program('echo'), args: text, protocol: 'tap',\n"
                  "       should_fail: true)\nendforeach\n");
    ASSERT_STATUS(project_shell(project, "meson setup c"), 0);
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "c"), "1 failed, 1 xfailed");
}

TEST(test_a_copied_build_does_not_run_the_programs_of_its_original, project) {
    build_executable(project, "b/fine", "int main(void) {}\n", "");
    project_write(project, "b/CMakeCache.txt", "");
    declare(project, formatted("add_test(fine %s)\n", project_path(project, "b/fine")));
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b"), "1 passed");
    const struct run *run = RUNNER(project_copy(project), "--from-build", "b");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "its build is a copy of that one");
}
