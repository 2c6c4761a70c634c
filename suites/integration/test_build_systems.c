/* Make, CMake and Meson build consumers/ against an installed Tine. */
#include "suites/integration/installed.h"

MARK_FILE(integration, slow);

TEST(test_make, consumer) {
    const struct run *run = RUN(consumer, "make", "check");
    ASSERT_STATUS(run, 0);
    ASSERT_SUMMARY(run, "3 passed, 1 skipped");

    run = RUN(consumer, "env", "RING_FAULT=1", "make", "check", "OPTIONS=-m limits");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "1 failed, 3 deselected");
}

MARK(test_meson, requires_program("meson"));
TEST(test_meson, consumer) {
    ASSERT_STATUS(RUN(consumer, "meson", "setup", "out", "--buildtype=release"), 0);
    const struct run *run = RUN(consumer, "meson", "test", "-C", "out");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT_MATCHES(run, "test_ring +OK");
    ASSERT_OUTPUT_MATCHES(run, "test_device +SKIP");

    run = RUN(consumer, "env", "RING_FAULT=1", "meson", "test", "-C", "out");
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT_MATCHES(run, "test_ring +FAIL");
}

static void cmake_build(const struct project *project, const char *generator) {
    ASSERT_STATUS(RUN(project, "cmake", "-B", "out dir", "-G", generator), 0);
    ASSERT_STATUS(RUN(project, "cmake", "--build", "out dir", "--config", "Release"), 0);
}

static const struct run *ctest(const struct project *project, const char *arguments) {
    return project_shell(project, "cd 'out dir' && ctest --output-on-failure %s", arguments);
}

/* Newer versions do not say that 0 failed. */
static const char *ctest_summary(int failed, int all) {
    return failed == 0
               ? formatted("^100%% tests passed(, 0 tests failed)? out of %d$", all)
               : formatted("^[0-9]+%% tests passed, %d tests failed out of %d$", failed, all);
}

MARK(test_cmake, requires_program("cmake"));
TEST(test_cmake, consumer) {
    cmake_build(consumer, "Unix Makefiles");
    const struct run *run = ctest(consumer, "-j2");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT_MATCHES(run, ctest_summary(0, 4));
    ASSERT_OUTPUT_MATCHES(run, "test_ring::test_gives_back_what_it_took\\[-7] \\.+ +Passed");
    ASSERT_OUTPUT_MATCHES(run, "test_device::test_device_is_there \\.+\\*+Skipped");
    ASSERT_OUTPUT_MATCHES(ctest(consumer, "-L smoke"), ctest_summary(0, 2));
    ASSERT_OUTPUT(ctest(consumer, "-R device --show-only=json-v1"), "RUN_SERIAL");

    project_setenv(consumer, "RING_FAULT", "1");
    run = ctest(consumer, "");
    ASSERT_STATUS(run, 8);
    ASSERT_OUTPUT_MATCHES(run, ctest_summary(1, 4));
    ASSERT_OUTPUT(run, "ring_push(&full_ring, 5)");

    /* No filter hides a suite that cannot be listed. */
    project_write(consumer, "tine.ini", "");
    run = ctest(consumer, "-R device");
    ASSERT_STATUS(run, 8);
    ASSERT_OUTPUT(run, "unknown marker 'limits'");

    /* One that is not built fails alone. */
    ASSERT_STATUS(RUN(consumer, "rm", "out dir/test_ring.so"), 0);
    run = ctest(consumer, "-R device");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT(run, "test_ring is not built");
    run = ctest(consumer, "");
    ASSERT_STATUS(run, 8);
    ASSERT_OUTPUT_MATCHES(run, "test_ring::NOT_BUILT \\.+\\*+Failed");
    ASSERT_OUTPUT_MATCHES(run, ctest_summary(1, 2));

    /* Its cases may have any label. */
    run = ctest(consumer, "-L serial");
    ASSERT_STATUS(run, 8);
    ASSERT_OUTPUT(run, "test_ring is not built");
    ASSERT_STATUS(ctest(consumer, "--label-regex=serial"), 8);
    ASSERT_STATUS(ctest(consumer, "-R device -LE smoke"), 0);
}

MARK(test_a_suite_is_built_with_its_conftests, requires_program("cmake"));
TEST(test_a_suite_is_built_with_its_conftests, consumer) {
    project_write(consumer, "late.c",
                  SOURCE(MARK(late, autouse); FIXTURE(int, late, function) { FAIL("it ran"); }));
    project_write(consumer, "in/own.c", SOURCE(FIXTURE(int, own, function) { return 1; }));
    project_write(consumer, "in/test_a.c", SOURCE(TEST(test_it){}));
    project_write(consumer, "in/CMakeLists.txt",
                  "tine_add_conftest(own SOURCES own.c)\n"
                  "tine_add_suite(inner SOURCES test_a.c WORKING_DIRECTORY ..)\n");
    project_write(consumer, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.18)\n"
                  "project(parts C)\n"
                  "enable_testing()\n"
                  "find_package(Tine REQUIRED)\n"
                  "add_subdirectory(in)\n"
                  "tine_add_conftest(late SOURCES late.c)\n");
    ASSERT_STATUS(RUN(consumer, "cmake", "-B", "out dir"), 0);
    ASSERT_STATUS(RUN(consumer, "cmake", "--build", "out dir", "--target", "inner"), 0);
    const struct run *run = ctest(consumer, "");
    ASSERT_OUTPUT_MATCHES(run, ctest_summary(1, 1));
    ASSERT_OUTPUT(run, "it ran");
    ASSERT(project_has(consumer, "out dir/in/conftest.so"));
}

MARK(test_cmake_with_c89_and_tests_in_archives, requires_program("cmake"));
TEST(test_cmake_with_c89_and_tests_in_archives, consumer) {
    project_write(consumer, "test_own.c", "#include <tine.h>\nTEST(own) { ASSERT_EQ(1, 1); }\n");
    project_write(consumer, "inner.c", "#include <tine.h>\nTEST(inner) { assert(1 == 2); }\n");
    project_write(consumer, "late.c", "#include <tine.h>\nTEST(late) { ASSERT(1); }\n");
    project_write(consumer, "unused.c", "void absent(void);\nvoid unused(void) { absent(); }\n");
    project_write(consumer, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.10)\n"
                  "project(old C)\n"
                  "enable_testing()\n"
                  "find_package(Tine REQUIRED)\n"
                  "set(CMAKE_POSITION_INDEPENDENT_CODE ON)\n"
                  "set(CMAKE_C_FLAGS \"-std=c89 -pedantic -DNDEBUG\")\n"
                  "add_library(inner STATIC inner.c unused.c)\n"
                  "add_library(outer STATIC unused.c)\n"
                  "target_link_libraries(outer PRIVATE inner)\n"
                  "tine_add_suite(whole SOURCES test_own.c LIBRARIES outer late m -pthread)\n"
                  "add_library(late STATIC late.c)\n"
                  "foreach(archive inner late)\n"
                  "  target_link_libraries(${archive} PRIVATE Tine::tine)\n"
                  "  target_compile_options(${archive} PRIVATE -std=c11)\n"
                  "endforeach()\n");
    cmake_build(consumer, "Unix Makefiles");
    const struct run *run = ctest(consumer, "");
    ASSERT_OUTPUT_MATCHES(run, "whole::inner \\.+\\*+Failed");
    ASSERT_OUTPUT_MATCHES(run, ctest_summary(1, 3));
}

MARK(test_ctest_keeps_ids_as_text, requires_program("cmake"), requires_program("ninja"));
TEST(test_ctest_keeps_ids_as_text, consumer) {
    project_write(consumer, "test_odd.c",
                  SOURCE(
        struct row { const char *id; };
        PARAMS(struct row, row, {.id = "a;b"}, {.id = "[open"}, {.id = "]==]"}, {.id = "a"},
               {.id = "${suite} $<X> @x@"}, {.id = "q\"\\ #)"}, {.id = "a]b"});
        MARK(test_row, external, lock("disk"));
        TEST(test_row, row) { ASSERT_EQ(getenv("GIVEN"), "yes"); }));
    project_write(consumer, "test_old.c",
                  "#include <check.h>\n"
                  "START_TEST(one) { ck_assert(1); } END_TEST\n"
                  "int main(void) {\n"
                  "    Suite *suite = suite_create(\"S\");\n"
                  "    TCase *group = tcase_create(\"G\");\n"
                  "    tcase_add_test(group, one);\n"
                  "    suite_add_tcase(suite, group);\n"
                  "    srunner_run_all(srunner_create(suite), CK_NORMAL);\n"
                  "}\n");
    project_write(consumer, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.10)\n"
                  "project(odd C)\n"
                  "enable_testing()\n"
                  "find_package(Tine 9 QUIET)\n"
                  "if(Tine_FOUND)\n  message(FATAL_ERROR \"any version will do\")\nendif()\n"
                  "find_package(Tine REQUIRED)\n"
                  "tine_add_suite(old SOURCES test_old.c LIBRARIES Tine::check)\n"
                  "tine_add_suite(odd SOURCES test_odd.c LIBRARIES Tine::audio Tine::run\n"
                  "  OPTIONS --external -m \"not slow\" PROPERTIES ENVIRONMENT GIVEN=yes)\n");
    cmake_build(consumer, "Ninja Multi-Config");
    const struct run *run = ctest(consumer, "-C Release -V");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT_MATCHES(run, ctest_summary(0, 8));
    ASSERT_EQ(run_count(run, "= 1 passed"), 8);
    ASSERT_OUTPUT(run, "odd::test_row[${suite} $<X> @x@]");
    ASSERT_OUTPUT(ctest(consumer, "-C Release --show-only=json-v1"), "RESOURCE_LOCK");
}

struct ending {
    const char *id;
    const char *arguments;
    int status;
};

PARAMS(struct ending, ending, {.id = "passed", "-k 'passes or skips'", 0},
       {.id = "xfailed", "-k known", 0}, {.id = "failed", "", 1}, {.id = "skipped", "-k skips", 77},
       {.id = "deselected", "-m slow", 77}, {.id = "no-tests", "empty", 99},
       {.id = "bad-usage", "-m slwo", 99}, {.id = "only-listed", "--collect-only", 99});

FIXTURE(struct project *, mixed, module) {
    struct project *made = project_new();
    project_write(made, "empty/README", "");
    project_build(made, "test_a.so",
                  SOURCE(
        TEST(test_passes) { ASSERT(1); }
        TEST(test_skips) { SKIP("not here"); }
        MARK(test_known, xfail("known"));
        TEST(test_known) { ASSERT(0); }
        TEST(test_fails) { ASSERT(0); }));
    return made;
}

TEST(test_the_driver_exits_as_build_systems_expect, mixed, ending) {
    project_setenv(mixed, "DRIVER", built_path("lib/tine/driver"));
    ASSERT_STATUS(project_shell(mixed, "\"$DRIVER\" %s", ending.arguments), ending.status);
}
