/* Sources as suites. */
#include "suites/integration/project.h"

#include <string.h>

MARK_FILE(integration, slow);

#define PASSING "#include <tine.h>\nTEST(test_it) { ASSERT_EQ(1, 1); }\n"
#define FAILING "#include <tine.h>\nTEST(test_it) { ASSERT_EQ(1, 2); }\n"
#define BY_HEADER "#include <tine.h>\n#include \"one.h\"\nTEST(test_it) { ASSERT_EQ(ONE, 1); }\n"

/* A compiler that keeps a list of its calls. */
static void use_counting_compiler(const struct project *project, const char *more_settings) {
    project_write(project, "count", "echo \"$@\" >>calls; exec cc \"$@\"\n");
    project_write(project, "tine.ini", formatted("[tine]\ncc = sh count\n%s", more_settings));
}

static void backdate(const struct project *project, const char *name) {
    ASSERT_STATUS(RUN(project, "touch", "-d", "2001-01-01", name), 0);
}

TEST(test_a_source_runs_and_its_id_can_be_given_back, project) {
    project_write(project, "odd $dir #1: x/test_a.c", BY_HEADER);
    project_write(project, "odd $dir #1: x/one.h", "#define ONE 1\n");
    const char *id = "odd $dir #1: x/test_a.c::test_it";
    ASSERT_VERDICT(RUNNER(project, "-v"), id, "PASSED");
    project_write(project, "odd $dir #1: x/one.h", "#define ONE 2\n");
    ASSERT_VERDICT(RUNNER(project, "-v", id), id, "FAILED");
}

TEST(test_only_what_is_stale_is_built, project) {
    use_counting_compiler(project, "");
    project_write(project, "test_a.c", BY_HEADER);
    project_write(project, "test_b.c", PASSING);
    project_write(project, "one.h", "#define ONE 1\n");
    project_write(project, "older.h", "#define ONE 2\n");
    backdate(project, "older.h");
    ASSERT_SUMMARY(RUNNER(project), "2 passed");
    project_write(project, "calls", "");
    ASSERT_SUMMARY(RUNNER(project), "2 passed");
    ASSERT_EQ(project_read(project, "calls"), "");

    ASSERT_STATUS(RUN(project, "mv", "older.h", "one.h"), 0);
    ASSERT_SUMMARY(RUNNER(project, "--changed"), "1 failed, 1 deselected");
    ASSERT(!strstr(project_read(project, "calls"), "test_b"));
}

struct shadow {
    const char *id;
    const char *path;
};

PARAMS(struct shadow, shadow, {.id = "beside_the_source", "tests/lib/outer.h"},
       {.id = "beside_a_header", "late/lib/one.h"}, {.id = "earlier_folder", "early/one.h"},
       {.id = "of_the_system", "early/sys/file.h"});

TEST(test_a_new_header_that_shadows_another_is_noticed, project, shadow) {
    use_counting_compiler(project, "cflags = -I early -Ilate\n");
    project_write(project, "tests/test_a.c", "#include \"lib/outer.h\"\n" PASSING);
    project_write(project, "late/lib/outer.h", "#include <sys/file.h>\n#include \"one.h\"\n");
    project_write(project, "late/one.h", "");
    ASSERT_STATUS(RUNNER(project), 0);
    project_write(project, "calls", "");
    project_write(project, "early/unrelated.h", "");
    ASSERT_STATUS(RUNNER(project), 0);
    ASSERT_EQ(project_read(project, "calls"), "");

    project_write(project, shadow.path, "#error found first\n");
    ASSERT_OUTPUT(RUNNER(project), "#error found first");
}

TEST(test_a_compile_error_is_a_collection_error_each_time, project) {
    project_write(project, "test_a.c", PASSING);
    ASSERT_STATUS(RUNNER(project, "test_a.c"), 0);
    project_write(project, "test_a.c", PASSING "int broken = unheard_of;\n");
    for (int i = 0; i < 2; i++) {
        const struct run *run = RUNNER(project, "--continue-on-collection-errors");
        ASSERT_STATUS(run, 1);
        ASSERT_OUTPUT_MATCHES(run, "test_a.c:3:.*unheard_of");
        ASSERT_NO_OUTPUT(run, "passed");
    }
    ASSERT_STATUS(RUNNER(project), 2);
}

TEST(test_conftests_nest_and_share_the_code_under_test, project) {
    project_write(project, "tine.ini", "[tine]\ncflags = -DSTART=5\nextra_sources = src/*.c\n");
    project_write(project, "src/counter.c", "int counter = START;\n");
    project_write(
        project, "conftest.c",
        SOURCE(extern int counter; FIXTURE(int, next, function) { return ++counter; }
                         FIXTURE(int, depth, function) { return 0; }));
    project_write(project, "a/conftest.c", SOURCE(FIXTURE(int, depth, function) { return 1; }));
    project_write(
        project, "a/b/test_a.c",
        SOURCE(extern int counter; DECLARE_FIXTURE(int, next);
                         DECLARE_FIXTURE(int, depth); TEST(test_it, next, depth) { ASSERT_EQ(next + counter + depth, 6 + 6 + 1);
                         }));
    ASSERT_SUMMARY(project_shell(project, "cd a/b && runner test_a.c"), "1 passed");
    project_write(project, "src/counter.c", "int counter = START + 1;\n");
    ASSERT_SUMMARY(RUNNER(project, "--changed"), "1 failed");
    project_write(project, "src/counter.c", "int counter = ;\n");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "cannot build src/counter.c");
}

TEST(test_a_changed_library_or_flag_is_noticed, project) {
    const char *archive = "echo 'int one(void) { return %d; }' | cc -fPIC -c -xc - -o one.o && "
                          "ar rcs libone.a one.o";
    project_write(project, "tine.ini", "[tine]\nlibs = -L. -lone\ncflags = -DWANTED=1\n");
    project_write(project, "test_a.c",
                  SOURCE(int one(void); TEST(test_it) { ASSERT_EQ(one(), WANTED); }));
    ASSERT_STATUS(project_shell(project, archive, 1), 0);
    ASSERT_STATUS(RUNNER(project), 0);
    ASSERT_STATUS(project_shell(project, archive, 2), 0);
    ASSERT_STATUS(RUNNER(project), 1);
    project_write(project, "tine.ini", "[tine]\nlibs = -L. -lone\ncflags = -DWANTED=2\n");
    ASSERT_STATUS(RUNNER(project), 0);
}

TEST(test_a_source_beside_its_binary_runs_once_and_never_stale, project) {
    project_write(project, "one.h", "#define ONE 1\n");
    project_build(project, "test_a.so", BY_HEADER);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a.so::test_it", "PASSED");
    ASSERT_SUMMARY(run, "1 passed");

    project_write(project, "one.h", "#define ONE 2\n");
    backdate(project, "test_a.c");
    ASSERT_STATUS(RUN(project, "touch", "-d", "2002-01-01", "test_a.so"), 0);
    run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed, 1 warning");
    ASSERT_OUTPUT(run, "test_a.so is older than one.h");

    project_write(project, "Makefile", "");
    run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "rebuild it");
}

TEST(test_a_source_that_is_built_under_another_name_runs_once, project) {
    project_write(project, "tests/test_a.c", PASSING);
    project_build(project, "out/all.so", "", .flags = "tests/test_a.c");
    project_write(project, "other/test_a.c", FAILING);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "out/all.so::test_it", "PASSED");
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
}

TEST(test_a_project_with_its_own_build_is_left_to_it, project) {
    project_write(project, "CMakeLists.txt", "");
    project_write(project, "conftest.c", "#error not for Tine to build\n");
    project_write(project, "tests/test_a.c", PASSING);
    project_write(project, "tests/test_b.c", "#error not for Tine to build\n");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 5);
    ASSERT_OUTPUT(run, "left to the project's own build: tests/test_a.c and 1 more");

    project_build(project, "build/a.so", "", .flags = "tests/test_a.c");
    run = RUNNER(project, ".");
    ASSERT_SUMMARY(run, "1 passed");
    ASSERT_OUTPUT(run, "left to the project's own build: tests/test_b.c;");
}

TEST(test_mistakes_in_the_settings_are_named, project) {
    project_write(project, "test_a.c", PASSING);
    project_write(project, "tine.ini", "[tine]\ncc = no-such-compiler\n");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "cannot run no-such-compiler");
    project_write(project, "tine.ini", "[tine]\nextra_sources = scr/*.c\n");
    run = RUNNER(project);
    ASSERT_STATUS(run, 4);
    ASSERT_OUTPUT(run, "matches 'scr/*.c'");
}

TEST(test_a_source_that_is_saved_while_it_is_compiled_is_built_again, project) {
    project_write(project, "test_a.c", PASSING);
    project_write(project, "next", FAILING);
    project_write(project, "racing",
                  "cc \"$@\" || exit\nif [ -e next ]; then mv next test_a.c; fi\n");
    project_write(project, "tine.ini", "[tine]\ncc = sh racing\n");
    ASSERT_STATUS(RUNNER(project), 0);
    ASSERT_STATUS(RUNNER(project), 1);
}

TEST(test_two_runs_build_once, project) {
    use_counting_compiler(project, "");
    project_write(project, "test_a.c", PASSING);
    struct run *first = START(project, "runner");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_SUMMARY(run_wait(first), "1 passed");
    ASSERT_EQ(project_shell(project, "wc -l <calls")->out, "2\n");
}

TEST(test_sources_run_where_no_cache_can_be_made, project) {
    project_write(project, ".tine_cache", "in the way");
    project_write(project, "test_a.c", PASSING);
    ASSERT_SUMMARY(RUNNER(project), "1 passed, 1 warning");
    ASSERT_EQ(RUN(project, "ls", "-A", project->tmp)->out, "");
}

TEST(test_a_binary_that_is_built_in_place_finds_a_conftest_source, project) {
    project_write(project, "conftest.c", SOURCE(FIXTURE(int, one, function) { return 1; }));
    project_build(project, "test_a.so",
                  SOURCE(DECLARE_FIXTURE(int, one); TEST(test_it, one) { ASSERT_EQ(one, 1); }));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_SUMMARY(RUNNER(project, "test_a.so::test_it"), "1 passed");
}

TEST(test_cxx_sources_run_beside_c, project) {
    project_write(project, "tine.ini", "[tine]\ncflags = -std=gnu11 -Werror\n");
    project_write(project, "conftest.cc",
                  SOURCE(FIXTURE(int *, made, session) { return new int(7); }));
    project_write(project, "test_a.c",
                  SOURCE(DECLARE_FIXTURE(int *, made); TEST(uses, made) { ASSERT_EQ(*made, 7); }));
    project_write(project, "test_b.cpp", SOURCE(TEST(throws) { throw 1; }));
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a.c::uses", "PASSED");
    ASSERT_VERDICT(run, "test_b.cpp::throws", "FAILED");
    ASSERT_OUTPUT(run, "uncaught exception of type int");
}

TEST(test_a_source_that_its_build_forgets_is_refused, project) {
    project_write(project, "Makefile", "ifdef MAC\nall: test_mac.so\nendif\n");
    project_build(project, "tests/test_a.so", PASSING);
    project_write(project, "tests/test_mac.c", FAILING);
    project_write(project, "vendor/Makefile", "");
    project_write(project, "vendor/test_theirs.c", FAILING);
    ASSERT_SUMMARY(RUNNER(project), "1 passed");

    project_write(project, "tests/new/test_ma.c", FAILING);
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "tests/new/test_ma.c has tests, but is in no suite");
    ASSERT_SUMMARY(RUNNER(project, "--ignore", "tests/new"), "1 passed");
}

#define ASSERTING "#include <assert.h>\nvoid test_b(void) { assert(0); }\n"
#define CHECKLESS "void enter(void);\nvoid test_mode(void) { enter(); }\n"

struct stray {
    const char *id;
    const char *text;
    int status;
};

PARAMS(struct stray, stray, {.id = "vendor/lib/test_b.c", ASSERTING, 0},
       {.id = "tests/Third_Party/lib/test/test_b.c", ASSERTING, 0},
       {.id = "src/test_mode.c", CHECKLESS, 0}, {.id = "tests/test_mac.c", ASSERTING, 0},
       {.id = "tests/test_gpu.c", ASSERTING, 0}, {.id = "src/test_b.c", ASSERTING, 2},
       {.id = "tests/new/test_b.c", CHECKLESS, 2}, {.id = "contrib/test_b.c", ASSERTING, 2});

FIXTURE(struct project *, made_by_make, module) {
    struct project *made = project_new();
    project_write(made, "Makefile", "include mk/*.mk\n");
    project_write(made, "mk/tests.mk", "MAC_TESTS = test_mac\n");
    project_write(made, "tests/gpu.cmake", "tine_add_suite(test_gpu SOURCES test_gpu.c)\n");
    project_build(made, "contrib/test_a.so", PASSING);
    return made;
}

TEST(test_only_the_projects_own_tests_can_be_forgotten, made_by_make, stray) {
    struct project *project = project_copy(made_by_make);
    project_write(project, stray.id, stray.text);
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, stray.status);
    ASSERT_OUTPUT(run, stray.id);
}

PARAMS(const char *, archiving, "rcs", "rcsT");

TEST(test_a_test_that_the_linker_leaves_in_an_archive_is_refused, project, archiving) {
    project_write(project, "more.c",
                  SOURCE(GROUP(More); TEST(test_more) { FAIL("ran"); } END_GROUP;));
    ASSERT_STATUS(project_shell(project,
                                "cc -fPIC -c more.c $(pkg-config --cflags tine) && "
                                "ar %s libmore.a more.o",
                                archiving),
                  0);
    project_build(project, "test_a.so", PASSING, .flags = "libmore.a");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "libmore.a holds the test 'test_more'");
    project_build(project, "test_a.so", PASSING,
                  .flags = "-Wl,--whole-archive libmore.a -Wl,--no-whole-archive");
    ASSERT_SUMMARY(RUNNER(project), "1 failed, 1 passed");
    project_build(project, "test_b.so", PASSING);
    ASSERT_SUMMARY(RUNNER(project, "--ignore", "test_a.so"), "1 passed");
}
