/* A binary that is older than its sources does not pass for them. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

#define CC "cc -shared -fPIC -Iinclude "
#define TINE " $(pkg-config --cflags --libs tine)"

static void build(const struct project *project, const char *command) {
    project_write(project, "include/size.h", "#define SIZE 8\n");
    project_write(project, "src/ring.c", "#include \"size.h\"\nint size(void) { return SIZE; }\n");
    project_write(project, "other/ring.c", "int unrelated(void) { return 0; }\n");
    project_write(project, "test_ring.c",
                  SOURCE(int size(void); TEST(test_size) { ASSERT_EQ(size(), 8); }));
    ASSERT_STATUS(project_shell(project, "mkdir build && %s", command), 0);
}

static void edit(const struct project *project, const char *name) {
    ASSERT_STATUS(project_shell(project, "sleep 0.03; echo '/* edited */' >>%s", name), 0);
}

struct recipe {
    const char *id;
    const char *command;
};

PARAMS(struct recipe, recipe,
       {.id = "no_debug_info", CC "test_ring.c src/ring.c -o build/test_ring.so" TINE " -g0"},
       {.id = "debug_info", CC "-g -O2 test_ring.c src/ring.c -o build/test_ring.so" TINE},
       {.id = "stripped", CC "test_ring.c src/ring.c -o build/test_ring.so" TINE " -s"},
       {.id = "hidden",
        CC "-fvisibility=hidden -s test_ring.c src/ring.c -o build/test_ring.so" TINE},
       {.id = "lto", CC "-O2 -flto test_ring.c src/ring.c -o build/test_ring.so" TINE " -g0"},
       {.id = "hidden_lto",
        CC "-O2 -flto -fvisibility=hidden test_ring.c src/ring.c -o build/test_ring.so" TINE
           " -g0"},
       {.id = "lto_beside_debug_info",
        "cc -fPIC -Iinclude -O2 -flto -c src/ring.c && " CC
        "-flto test_ring.c ring.o -o build/test_ring.so" TINE " && rm ring.o"},
       {.id = "prefix_map",
        "top=$PWD; cd build; " CC "-g -ffile-prefix-map=$top=. -I../include "
        "$top/test_ring.c $top/src/ring.c -o test_ring.so" TINE},
       {.id = "library",
        CC "-g src/ring.c -o build/libring.so && " CC "-g test_ring.c -Lbuild "
           "-lring -Wl,-rpath,$PWD/build -o build/test_ring.so" TINE});

TEST(test_a_stale_suite_is_refused, project, recipe) {
    build(project, recipe.command);
    edit(project, "other/ring.c");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    static const char *const sources[] = {"test_ring.c", "src/ring.c", "include/size.h"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        edit(project, sources[i]);
        const struct run *run = RUNNER(project);
        ASSERT_STATUS(run, 2);
        ASSERT_OUTPUT(run, formatted(".so is older than %s; rebuild it", sources[i]));
        ASSERT_STATUS(RUN(project, "touch", "-d", "2001-01-01", sources[i]), 0);
    }
}

TEST(test_a_stale_suite_runs_only_when_asked_for, project) {
    build(project, CC "-g test_ring.c src/ring.c -o test_ring.so" TINE);
    edit(project, "src/ring.c");
    ASSERT_SUMMARY(RUNNER(project, "--continue-on-collection-errors"), "1 error");
    ASSERT_SUMMARY(RUNNER(project, "--allow-stale"), "1 passed, 1 warning");
    ASSERT_SUMMARY(RUNNER(project, "test_ring.so"), "1 passed, 1 warning");
}

TEST(test_a_stale_conftest_is_refused, project) {
    build(project, CC "-g test_ring.c src/ring.c -o build/test_ring.so" TINE);
    project_write(project, "conftest.c", SOURCE(FIXTURE(int, one, function) { return 1; }));
    ASSERT_STATUS(project_shell(project, CC "conftest.c -o build/conftest.so" TINE), 0);
    edit(project, "conftest.c");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "build/conftest.so is older than conftest.c");
}

TEST(test_a_copy_is_stale_only_once_it_is_edited, project) {
    build(project, CC "-g test_ring.c src/ring.c -o build/test_ring.so" TINE);
    struct project *copy = project_new();
    ASSERT_STATUS(project_shell(project, "cp -r build '%s'; sleep 0.03; cp -r src include *.c '%s'",
                                copy->folder, copy->folder),
                  0);
    ASSERT_SUMMARY(RUNNER(copy), "1 passed");
    ASSERT_STATUS(RUN(copy, "sed", "-i", "s/8/9/", "include/size.h"), 0);
    ASSERT_STATUS(RUNNER(copy), 2);
}

static void require_noted_readings(const struct project *project, const char *name) {
    const char *is_unread = "test $(stat -c %.9X \"$0\") = $(stat -c %.9W \"$0\")";
    if (RUN(project, "sh", "-c", is_unread, name)->status == 0) {
        SKIP("this file system does not note readings");
    }
}

PARAMS(struct recipe, origin, {.id = "unknown", "-g0"}, {.id = "gone", "-g"});

/* A built project with no original to compare with, in which the binary comes first. */
static const struct project *copy_of(const struct project *project, struct recipe origin,
                                     const char *copying_sources) {
    build(project, formatted("%s test_ring.c src/ring.c -o build/test_ring.so" TINE " %s", CC,
                             origin.command));
    const struct project *copy = project_new();
    ASSERT_STATUS(project_shell(copy, "from='%s'; cp -r $from/build .; %s; rm -r $from/*",
                                project->folder, copying_sources),
                  0);
    return copy;
}

TEST(test_a_source_that_is_replaced_after_a_copy_has_ended_is_edited, project, origin) {
    const struct project *copy = copy_of(project, origin, "cp -r $from/src $from/inc* $from/*.c .");
    const struct run *run = project_shell(copy, "sleep 0.3; sed -i s/8/9/ include/size.h; runner");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "is older than include/size.h");
}

TEST(test_sources_that_are_replaced_after_a_copy_has_run_are_edited, project, origin) {
    const struct project *copy =
        copy_of(project, origin, "sleep 0.3; cp -r $from/src $from/inc* $from/*.c .");
    ASSERT_SUMMARY(RUNNER(copy), "1 passed");
    require_noted_readings(copy, "build/test_ring.so");
    ASSERT_STATUS(project_shell(copy, "sleep 0.01; sed -i s/8/9/ */*.[ch] *.c; runner"), 2);
}

TEST(test_a_copy_may_spend_long_on_other_files, project, origin) {
    const struct project *copy = copy_of(project, origin,
                                         "cp -r $from/inc* .; (echo; sleep 0.3; echo) >large.dat; "
                                         "cp -r $from/src $from/*.c .");
    ASSERT_SUMMARY(RUNNER(copy), "1 passed");
}

TEST(test_a_replaced_source_is_edited_though_a_copy_names_no_other, project) {
    project_write(project, "ring.c", "int size(void) { return 8; }\n");
    project_write(project, "other.c", "int other(void) { return 0; }\n");
    project_write(project, "checks.c",
                  "#include <assert.h>\nint size(void);\n"
                  "void test_size(void) { assert(size() == 8); }\n");
    const struct project *copy = project_new();
    ASSERT_STATUS(project_shell(project, CC "-s *.c -o test_a.so; cp *.c *.so '%s'", copy->folder),
                  0);
    const struct run *run = project_shell(copy, "sleep 0.3; sed -i s/8/9/ ring.c; runner");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "is older than ring.c");
}

/* As lld writes it, and as `sed -i` and many editors save. */
TEST(test_a_binary_that_was_written_at_once_is_no_copy_if_its_sources_were_read, project) {
    build(project, "sleep 0.03; " CC "test_ring.c src/ring.c -o made" TINE " -g0");
    require_noted_readings(project, "src/ring.c");
    const struct run *run =
        project_shell(project, "sleep 0.03; cat made >build/test_ring.so; sleep 0.03; sed -i "
                               "s/8/9/ include/size.h; runner");
    ASSERT_OUTPUT(run, "is older than include/size.h");
}

TEST(test_sources_outside_the_root_do_not_count, project) {
    build(project, CC "-g test_ring.c src/ring.c -o build/test_ring.so" TINE);
    struct project *elsewhere = project_new();
    ASSERT_STATUS(RUN(project, "cp", "-p", "build/test_ring.so", elsewhere->folder), 0);
    edit(project, "src/ring.c");
    ASSERT_SUMMARY(RUNNER(elsewhere), "1 passed");
}

/* The tests need jansson, so that is installed. */
TEST(test_an_installed_library_does_not_pass_for_the_projects, project) {
    project_build(project, "libjansson.so", "void *json_true(void) { return 0; }\n",
                  .flags = "-Wl,-soname,libjansson.so.4", .packages = "");
    static const char test[] = SOURCE(void *json_true(void); TEST(test_a) { ASSERT(json_true()); });
    project_build(project, "test_a.so", test, .flags = "libjansson.so");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT_MATCHES(run, "test_a.so loads /.*/libjansson.so.4, and not libjansson.so");
    ASSERT_SUMMARY(RUNNER(project, "--ignore", "libjansson.so"), "1 passed");
    project_build(project, "test_a.so", test, .flags = "libjansson.so -Wl,-rpath,$PWD");
    ASSERT_SUMMARY(project_shell(project, "ln -s libjansson.so libjansson.so.4; runner"),
                   "1 failed");
}

TEST(test_a_header_of_macros_counts_in_angle_brackets_too, project) {
    project_write(project, "include/ring/size.h", "#define SIZE 8\n");
    project_build(project, "test_a.so",
                  "#include <ring/size.h>\n" SOURCE(TEST(test_a) { ASSERT_EQ(SIZE, 8); }),
                                                    .flags = "-Iinclude");
    project_write(project, "compat/stdio.h", "");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    edit(project, "include/ring/size.h");
    ASSERT_OUTPUT(RUNNER(project), "test_a.so is older than include/ring/size.h");
}

struct condition {
    const char *id;
    const char *opening;
    int status;
};

PARAMS(struct condition, condition, {.id = "flag", "#ifdef FLAG", 2},
       {.id = "linux", "#if defined(__linux__) || defined(__APPLE__)", 2},
       {.id = "not_windows", "#ifdef _WIN32\n#else", 2},
       {.id = "neither", "#if !(defined(_WIN32) || defined(__APPLE__))", 2},
       {.id = "compared", "#if _MSC_VER < 1900", 2},
       {.id = "windows", "#if defined(_WIN32) && !defined(OTHER)\n#if FLAG\n#endif", 0},
       {.id = "not_linux", "#ifdef __linux__\n#elif FLAG", 0}, {.id = "never", "#if 0", 0});

TEST(test_a_header_under_a_condition_counts_unless_that_cannot_hold, project, condition) {
    project_write(project, "Makefile", "");
    project_write(project, "include/outer.h", "#include \"inner.h\"\n");
    project_write(project, "include/inner.h", "#define SIZE 8\n");
    project_build(project, "test_a.so",
                  formatted("%s\n#include \"outer.h\"\n#endif\n%s", condition.opening,
                            SOURCE(TEST(test_a){})), .flags = "-Iinclude -DFLAG");
    edit(project, "include/inner.h");
    ASSERT_STATUS(RUNNER(project), condition.status);
}

TEST(test_of_several_headers_of_one_name_the_nearest_counts, project) {
    project_write(project, "Makefile", "");
    project_write(project, "ring/include/size.h", "#define SIZE 8\n");
    project_write(project, "queue/include/size.h", "#define SIZE 9\n");
    project_build(project, "ring/test_a.so",
                  "#include \"size.h\"\n" SOURCE(TEST(test_a) { ASSERT_EQ(SIZE, 8); }),
                                                 .flags = "-Iring/include");
    edit(project, "queue/include/size.h");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    edit(project, "ring/include/size.h");
    ASSERT_OUTPUT(RUNNER(project), "older than ring/include/size.h; rebuild it (or touch it");
}

PARAMS(const char *, nameless, "-s", "-O2 -flto");

TEST(test_a_program_without_names_is_known_by_its_calls, project, nameless) {
    project_write(project, "src/inner.c", "int inner(void) { return 0; }\n");
    project_write(project, "src/unused.c", "int unused(void) { return 0; }\n");
    project_write(
        project, "src/outer.c",
        "int inner(void);\nint (*hook)(void) = inner;\nint outer(void) { return hook(); }\n");
    project_write(project, "tests/test_a.c",
                  "int outer(void);\nint main(void) { return outer(); }\n");
    project_write(project, "tine.ini", "[tine]\nprograms = bin/*\ntestpaths = bin\n");
    ASSERT_STATUS(
        project_shell(project, "mkdir bin; cc %s tests/test_a.c src/*er.c -o bin/test_a", nameless),
        0);
    edit(project, "src/unused.c");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    edit(project, "src/inner.c");
    ASSERT_OUTPUT(RUNNER(project), "bin/test_a is older than src/inner.c");
}

TEST(test_a_program_without_names_is_no_copy_if_its_sources_were_read, project, nameless) {
    project_write(project, "src/inner.c", "int inner(void) { return 0; }\n");
    project_write(project, "tests/all.c", "int inner(void);\nint main(void) { return inner(); }\n");
    ASSERT_STATUS(project_shell(project, "sleep 0.03; cc %s */*.c -o made", nameless), 0);
    require_noted_readings(project, "tests/all.c");
    const struct run *run =
        project_shell(project, "sleep 0.03; cp made all; sleep 0.03; sed -i s/0/1/ src/inner.c; "
                               "runner all");
    ASSERT_OUTPUT(run, "all is older than src/inner.c");
}

TEST(test_a_program_without_names_is_known_by_its_variables, project, nameless) {
    project_write(project, "src/table.c",
                  "#define SIZE 2\nstatic void idle(void) {}\nconst int table[SIZE] = {0, 1};\n");
    project_write(project, "src/unused.c",
                  "static struct { int n; } table = {1};\nvoid f(void) { int n = 1; }\n");
    project_write(
        project, "tests/all.c",
        "extern const int table[];\nint main(int n, char **v) { return table[n - 1]; }\n");
    ASSERT_STATUS(project_shell(project, "cc %s tests/all.c src/table.c -o all", nameless), 0);
    edit(project, "src/unused.c");
    ASSERT_SUMMARY(RUNNER(project, "all"), "1 passed");
    edit(project, "src/table.c");
    ASSERT_OUTPUT(RUNNER(project, "all"), "all is older than src/table.c");
}

TEST(test_a_program_without_names_is_known_by_its_asserts, project) {
    project_write(project, "tests/main.c",
                  "#include <assert.h>\nint main(int n, char **v) { assert(n); }\n");
    ASSERT_STATUS(project_shell(project, "cc -s tests/main.c -o all"), 0);
    edit(project, "tests/main.c");
    ASSERT_OUTPUT(RUNNER(project, "all"), "all is older than tests/main.c");
}

PARAMS(const char *, own_folder, "CMakeFiles/all.dir", "all.p");

TEST(test_a_program_without_names_is_known_by_its_objects, project, own_folder) {
    project_write(project, "tests/main.c", "int main(void) {}\n");
    project_write(project, "src/main.c", "int main(void) {}\n");
    ASSERT_STATUS(project_shell(project,
                                "o=b/tests/%s; mkdir -p $o; cc -c tests/main.c -o $o/main.c.o && "
                                "cc -s $o/main.c.o -o b/tests/all",
                                own_folder),
                  0);
    edit(project, "src/main.c");
    ASSERT_SUMMARY(RUNNER(project, "b/tests/all"), "1 passed");
    edit(project, "tests/main.c");
    ASSERT_OUTPUT(RUNNER(project, "b/tests/all"), "all is older than tests/main.c");
}

PARAMS(const char *, object, "b/%s/main.o", "b/CMakeFiles/all.dir/%s/main.c.o",
       "b/%s/CMakeFiles/all.dir/main.c.o", "b/all.p/%s_main.c.o");

TEST(test_of_sources_with_one_name_that_of_its_object_counts, project, object) {
    static const char *const folders[] = {"src", "unit_tests"};
    const char *path = NULL;
    project_write(project, "size.c", "int size(void) { return 0; }\n");
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        project_write(project, formatted("%s/main.c", folders[i]),
                      formatted("int size(void);\nint main(void) { return size() * %zu; }\n", i));
        path = formatted(object, folders[i]);
        ASSERT_STATUS(project_shell(project, "mkdir -p $(dirname %s); cc -c %s/main.c -o %s", path,
                                    folders[i], path),
                      0);
    }
    ASSERT_STATUS(project_shell(project, "cc %s size.c -o b/all", path), 0);
    edit(project, "src/main.c");
    ASSERT_SUMMARY(RUNNER(project, "b/all"), "1 passed");
    edit(project, "unit_tests/main.c");
    ASSERT_OUTPUT(RUNNER(project, "b/all"), "all is older than unit_tests/main.c");
    ASSERT_OUTPUT(project_shell(project, "rm %s; runner b/all", path), "all is older than");
}

TEST(test_a_namesake_in_another_part_of_the_repository_does_not_count, project) {
    static const char program[] =
        "int size(void) { return 0; }\nint main(void) { return size(); }\n";
    project_write(project, "ring/src/main.c", program);
    project_write(project, "queue/src/main.c", program);
    ASSERT_STATUS(project_shell(project, "cd ring; mkdir -p b/src; cc -c src/main.c -o "
                                         "b/src/main.o && cc b/src/main.o -o b/all"),
                  0);
    edit(project, "queue/src/main.c");
    ASSERT_SUMMARY(RUNNER(project, "ring/b/all"), "1 passed");
    edit(project, "ring/src/main.c");
    ASSERT_OUTPUT(RUNNER(project, "ring/b/all"), "all is older than ring/src/main.c");
}

TEST(test_an_object_in_the_folder_of_a_namesake_does_not_mislead, project) {
    project_write(project, "tests/ring.c", "int size(void);\nint main(void) { return size(); }\n");
    project_write(project, "src/ring.c", "int size(void) { return 8; }\n");
    project_write(project, "test_ring.c",
                  SOURCE(int size(void); TEST(test_size) { ASSERT_EQ(size(), 8); }));
    ASSERT_STATUS(project_shell(project, "mkdir -p b/tests; cc -fPIC -c src/ring.c -o "
                                         "b/tests/ring.o && " CC
                                         "test_ring.c b/tests/ring.o -o b/test_ring.so" TINE),
                  0);
    edit(project, "src/ring.c");
    ASSERT_OUTPUT(RUNNER(project), "test_ring.so is older than src/ring.c");
}

PARAMS(const char *, anonymous, "-g0", "-s");

TEST(test_a_source_that_may_be_for_another_platform_gets_a_further_cure, project, anonymous) {
    build(project,
          formatted(CC "test_ring.c src/ring.c -o build/test_ring.so" TINE " %s", anonymous));
    project_write(project, "windows/ring.c", "int size(void) { return 4; }\n");
    edit(project, "windows/ring.c");
    ASSERT_OUTPUT(RUNNER(project), "older than windows/ring.c; rebuild it (or touch it");
}

TEST(test_a_suite_whose_source_is_gone_is_called_a_leftover, project) {
    build(project, CC "test_ring.c src/ring.c -o build/test_ring.so" TINE " && rm test_ring.c");
    edit(project, "src/ring.c");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "delete build/test_ring.so, if it is a leftover: there is no test_ring.c");
}

struct start {
    const char *id;
    const char *preparing;
    const char *running;
};

PARAMS(struct start, start, {.id = "build", "touch Makefile", "cd build && runner"},
       {.id = "deep",
        "touch Makefile; mkdir build/a; mv build/*.so build/a",
        "cd build/a && runner"},
       {.id = "own_settings", "touch Makefile build/tine.ini", "cd build && runner"},
       {.id = "configured_elsewhere",
        "touch CMakeLists.txt; mv build $TMPDIR; printf '\\nCMAKE_HOME_DIRECTORY:INTERNAL=%s\\n' "
        "$PWD >$TMPDIR/build/CMakeCache.txt",
        "cd $TMPDIR/build && runner"});

TEST(test_the_sources_count_wherever_in_the_project_the_runner_starts, project, start) {
    build(project, formatted(CC "-g test_ring.c src/ring.c -o build/test_ring.so" TINE " && %s",
                             start.preparing));
    ASSERT_SUMMARY(project_shell(project, "%s", start.running), "1 passed");
    edit(project, "src/ring.c");
    ASSERT_OUTPUT_MATCHES(project_shell(project, "%s", start.running),
                          "test_ring.so is older than .*src/ring.c");
}

TEST(test_an_old_archive_in_libs_is_refused, project) {
    static const char archiving[] =
        "cc -fPIC -Iinclude -c src/ring.c && ar rcs build/libring.a ring.o && rm ring.o";
    build(project, archiving);
    project_write(project, "tine.ini", "[tine]\nlibs = -Lbuild -lring\n");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    edit(project, "src/ring.c");
    ASSERT_OUTPUT(RUNNER(project), "build/libring.a is older than src/ring.c; rebuild it, or run");
    ASSERT_SUMMARY(project_shell(project, "%s && runner", archiving), "1 passed");
}

struct caller {
    const char *id;
    const char *file;
    const char *text;
};

PARAMS(struct caller, caller,
       {.id = "RUN_PROGRAM",
        "test_ring.c",
        SOURCE(TEST(test_a) { ASSERT_EXIT_STATUS(RUN_PROGRAM(WORDS("build/tool")), 0); })},
        {.id = "system",
         "test_ring.c",
         SOURCE(TEST(test_a) { ASSERT_EQ(system("./build/tool --all"), 0); })},
         {.id = "script", "checks/all.sh", "#!/bin/sh\nb=build\n\"$b/tool\"\n"},
         {.id = "script_of_its_name", "checks/tool.sh", "#!/bin/sh\nbuild/$(basename $0 .sh)\n"});

TEST(test_a_program_that_a_test_starts_counts, project, caller) {
    project_write(project, "src/tool.c",
                  "int size(void);\nint main(void) { return size() != 8; }\n");
    project_write(project, "src/demo.c", "int main(void) {}\n");
    build(project,
          CC "src/ring.c -o build/libring.so && cc src/demo.c -o build/demo && "
             "cc src/tool.c -Lbuild -lring -Wl,-rpath,$PWD/build -o build/tool && rm test_ring.c");
    project_write(project, caller.file, caller.text);
    if (project_has(project, "checks")) {
        project_write(project, "tine.ini", "[tine]\nprograms = checks/*\n");
        ASSERT_STATUS(RUN(project, "chmod", "+x", caller.file), 0);
    }
    edit(project, "src/demo.c");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    edit(project, "src/ring.c");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "build/libring.so is older than src/ring.c");
}

TEST(test_a_script_that_names_no_program_may_start_any_of_its_build, project) {
    project_write(project, "src/tool.c", "int main(void) {}\n");
    project_write(project, "b/all.sh", "#!/bin/sh\nfor each in bin/*; do $each; done\n");
    project_write(project, "b/CTestTestfile.cmake",
                  formatted("add_test(all %s)\n", project_path(project, "b/all.sh")));
    ASSERT_STATUS(
        project_shell(project,
                      "chmod +x b/all.sh && mkdir b/bin && cc -g src/tool.c -o b/bin/tool"),
        0);
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "b"), "1 passed");
    edit(project, "src/tool.c");
    ASSERT_OUTPUT(RUNNER(project, "--from-build", "b"), "b/bin/tool is older than src/tool.c");
}

TEST(test_a_copy_does_not_pass_by_the_library_of_its_original, project) {
    static const char library[] = CC "-g src/ring.c -o build/libring.so";
    build(project, formatted("%s && " CC "test_ring.c -o build/test_ring.so -Lbuild -lring "
                             "-Wl,-rpath,$PWD/build" TINE,
                             library));
    struct project *copy = project_new();
    ASSERT_STATUS(project_shell(copy, "cp -a '%s'/. .", project_path(project, ".")), 0);
    ASSERT_SUMMARY(RUNNER(copy), "1 passed");
    ASSERT_STATUS(project_shell(copy, "sleep 0.03; sed -i s/SIZE/9/ src/ring.c"), 0);
    ASSERT_OUTPUT(RUNNER(copy), "build/libring.so is older than src/ring.c");
    ASSERT_STATUS(project_shell(copy, "%s", library), 0);
    const struct run *run = RUNNER(copy);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "and not build/libring.so; it was built in another folder");
}

TEST(test_a_suite_from_elsewhere_is_not_judged_by_a_namesake, project) {
    build(project, CC "test_ring.c src/ring.c -o build/test_ring.so" TINE " -g0");
    struct project *other = project_new();
    project_write(other, "ring.c", "int unrelated(void) { return 0; }\n");
    ASSERT_STATUS(RUN(other, "cp", project_path(project, "build/test_ring.so"), "."), 0);
    edit(other, "ring.c");
    ASSERT_SUMMARY(RUNNER(other), "1 passed");
}

TEST(test_an_unpacked_tool_is_not_judged_by_a_namesake, project) {
    project_write(project, "src/true.c", "int main(void) {}\n");
    project_build(project, "test_a.so",
                  SOURCE(TEST(test_a) { ASSERT_EQ(system("tools/true"), 0); }));
    ASSERT_STATUS(
        project_shell(project,
                      "mkdir tools && cp /bin/true tools && touch -d '-2 days' tools/true"),
        0);
    if (project_shell(project, "test $(stat -c %%W tools/true) = 0")->status == 0) {
        SKIP("this file system does not tell when a file was made");
    }
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_STATUS(project_shell(project, "touch -d '-2 hours' tools/true"), 0);
    ASSERT_OUTPUT(RUNNER(project), "tools/true is older than src/true.c");
    ASSERT_STATUS(
        project_shell(project, "cc src/true.c -o tools/true && touch -d '-2 days' tools/true"), 0);
    ASSERT_OUTPUT(RUNNER(project), "tools/true is older than src/true.c");
}
