/* All that a compiler or a suite read counts: for building again, and for --changed. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

struct ingredient {
    const char *id;
    const char *flags;
    const char *code; /* defines VALUE */
    const char *before;
    const char *change;
};

PARAMS(struct ingredient, ingredient,
       {.id = "response_file", "@flags", "", "echo -DVALUE=1 >flags", "echo -DVALUE=2 >flags"},
       {.id = "nested_response_file",
        "@flags",
        "",
        "echo '\"@more flags\"' >flags; echo -DVALUE=1 >'more flags'",
        "echo -DVALUE=2 >'more flags'"},
       {.id = "preprocessor_options",
        "-Wp,@flags",
        "",
        "echo -DVALUE=1 >flags",
        "echo -DVALUE=2 >flags"},
       {.id = "incbin",
        "",
        "__asm__(\".data; .hidden blob; blob: .incbin \\\"blob\\\"; .text\");\n"
        "extern char blob[];\n#define VALUE (blob[0] - '0')\n",
        "echo 1 >blob",
        "echo 2 >blob"},
       {.id = "has_include",
        "-Iinclude",
        "#if __has_include(<two.h>)\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n",
        "mkdir include",
        "touch include/two.h"});

TEST(test_a_source_is_built_again_for, project, ingredient) {
    project_write(project, "tine.ini", formatted("[tine]\ncflags = -Wall %s\n", ingredient.flags));
    project_write(
        project, "test_a.c",
        formatted("%s%s", ingredient.code, SOURCE(TEST(test_a) { ASSERT_EQ(VALUE, 1); })));
    ASSERT_STATUS(project_shell(project, "%s", ingredient.before), 0);
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_STATUS(project_shell(project, "%s", ingredient.change), 0);
    ASSERT_SUMMARY(RUNNER(project), "1 failed");
}

struct reader {
    const char *id;
    const char *check; /* holds while data/one starts with 1 */
    bool is_known;
};

PARAMS(struct reader, reader, {.id = "fopen", "fgetc(fopen(\"data/one\", \"r\")) == '1'", true},
       {.id = "in_a_folder",
        "fgetc(fopen(tine_format(\"%s/one\", SOURCE_PATH(\"data\")), \"r\")) == '1'",
        true},
       {.id = "run_program", "RUN_PROGRAM(WORDS(\"cat\", \"data/one\"))->out[0] == '1'", false},
       {.id = "system", "system(\"grep -q 1 data/one\") == 0", false});

TEST(test_changed_leaves_out_only_what_is_known_and_unchanged, project, reader) {
    project_write(project, "data/one", "1");
    project_build(project, "test_a.so",
                  formatted("%sTEST(test_a) { ASSERT(%s); }\n", SOURCE(), reader.check));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_OUTPUT(RUNNER(project, "--changed"),
                  reader.is_known ? "nothing has changed" : "1 passed");
    project_write(project, "data/one", "2");
    ASSERT_SUMMARY(RUNNER(project, "--changed"), "1 failed");
}

TEST(test_changed_follows_a_file_that_is_only_looked_for, project) {
    project_build(project, "test_a.so", SOURCE(TEST(test_a) { ASSERT_NO_FILE("lock"); }));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    project_write(project, "lock", "");
    ASSERT_SUMMARY(RUNNER(project, "--changed"), "1 failed");
}

TEST(test_changed_follows_the_variables_that_a_library_reads, project) {
    project_build(
        project, "lib/libmode.so",
        "#include <stdlib.h>\nstatic char *mode;\n"
        "__attribute__((constructor)) static void start(void) { mode = getenv(\"MODE\"); }\n"
        "int is_set(void) { return mode != 0; }\n",
        .packages = "");
    project_build(project, "test_a.so",
                  SOURCE(int is_set(void); TEST(test_a) { ASSERT(!is_set()); }),
                         .flags = "-Llib -lmode -Wl,-rpath,'$ORIGIN/lib'");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    project_setenv(project, "OTHER", "1");
    ASSERT_OUTPUT(RUNNER(project, "--changed"), "nothing has changed");
    project_setenv(project, "MODE", "1");
    ASSERT_SUMMARY(RUNNER(project, "--changed"), "1 failed");
}

TEST(test_a_followed_call_can_be_mocked_or_given_a_bad_pointer, project) {
    project_build(project, "test_a.so", SOURCE(
        static char *fake(const char *name) { return (char *)name; }
        TEST(test_mock) { MOCK(getenv, fake); ASSERT_STR_EQ(getenv("A"), "A"); }
        TEST(test_pointer) { ASSERT_EQ(access((char *)1, F_OK), -1); }
    ));
    ASSERT_SUMMARY(RUNNER(project), "2 passed");
}

TEST(test_a_golden_file_is_found_under_a_prefix_map, project) {
    project_write(project, "tests/test_a.c", SOURCE(TEST(test_a) { ASSERT_GOLDEN("a", "a.txt"); }));
    project_write(project, "tests/a.txt", "a");
    const struct run *run = project_shell(
        project, "top=$PWD; mkdir -p obj/tests && cd obj/tests && cc -shared -fPIC -g "
                 "-ffile-prefix-map=$top=. $top/tests/test_a.c -o test_a.so "
                 "$(pkg-config --cflags --libs tine) && runner test_a.so");
    ASSERT_SUMMARY(run, "1 passed");
}

TEST(test_editors_are_told_how_each_source_is_compiled, project) {
    project_write(project, "tine.ini", "[tine]\ncflags = '-DNAME=\"a b\"'\n");
    project_write(project, "test_a.c", SOURCE(TEST(test_a){}));
    project_write(project, "test_b.c", SOURCE(TEST(test_b){}));
    ASSERT_STATUS(RUNNER(project, "test_a.c"), 0);
    ASSERT_STATUS(RUNNER(project, "test_b.c"), 0);
    const char *query = ".[] | (.file | sub(\".*/\"; \"\")) + .arguments[2]";
    ASSERT_EQ(RUN(project, "jq", "-r", query, "compile_commands.json")->out,
              "test_a.c-DNAME=\"a b\"\ntest_b.c-DNAME=\"a b\"\n");
}

TEST(test_a_projects_own_compile_commands_are_kept, project) {
    project_write(project, "compile_commands.json", "[]");
    project_write(project, "test_a.c", SOURCE(TEST(test_a){}));
    ASSERT_STATUS(RUNNER(project), 0);
    ASSERT_EQ(project_read(project, "compile_commands.json"), "[]");
}

/* Each of the runs finds the folders that the earlier ones kept, and removes them. */
TEST(test_failing_runs_side_by_side_tidy_up_in_silence, project) {
    project_build(project, "test_a.so", SOURCE(TEST(test_a) {
        for (int i = 0; i < 200; i++) { tine_write_file(tine_tmp_file(tine_format("%d", i)), ""); }
        FAIL("kept");
    }));
    const struct run *run = project_shell(
        project, "for round in 1 2 3; do for i in 1 2 3 4 5 6; do runner & done; wait; done");
    ASSERT_EQ(run_count(run, "1 failed"), 18);
    ASSERT_NO_OUTPUT(run, "cannot remove");
}
