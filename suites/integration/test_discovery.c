/* Which files are suites and which functions are tests. Nothing is dropped in silence. */
#include "suites/integration/project.h"

MARK_FILE(integration);

FIXTURE(struct project *, plain, module) {
    struct project *made = project_new();
    project_build(made, "test_plain.so",
                  "#include <assert.h>\n"
                  "void test_second(void) { assert(1 + 1 == 3); }\n"
                  "void test_first(void) {}\n"
                  "void helper(void) {}\n"
                  "int test_data = 1;\n",
                  .packages = "");
    return made;
}

TEST(test_a_file_without_the_header_works, plain) {
    const struct run *run = RUNNER(plain, "-v");
    ASSERT_STATUS(run, 1);
    ASSERT_VERDICT(run, "test_plain.so::test_first", "PASSED");
    ASSERT_VERDICT(run, "test_plain.so::test_second", "FAILED");
    ASSERT_OUTPUT(run, "1 + 1 == 3");
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
}

TEST(test_cpp_without_the_header_works, project) {
    project_build(project, "test_cpp.so",
                  "void test_mangled() {}\n"
                  "extern \"C\" void test_unmangled() {}\n"
                  "void test_throws() { throw 1; }\n",
                  .compiler = "c++", .packages = "");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_cpp.so::test_mangled", "PASSED");
    ASSERT_VERDICT(run, "test_cpp.so::test_throws", "FAILED");
    ASSERT_SUMMARY(run, "1 failed, 2 passed");
}

TEST(test_any_name_will_do_outside_hidden_folders, plain) {
    struct project *copy = project_copy(plain);
    const struct run *run = project_shell(
        copy, "mkdir .hidden CMakeFiles a B && cp test_plain.so .hidden && "
              "cp test_plain.so CMakeFiles && cp test_plain.so a/x.so && "
              "cp test_plain.so a.so && mv test_plain.so B/checks.so && ln -s .. a/loop && "
              "runner --collect-only -q -k first");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT(run, "B/checks.so::test_first\na.so::test_first\na/x.so::test_first\n");
    ASSERT_EQ(run_count(run, "::"), 3);
}

TEST(test_libraries_are_not_suites, project) {
    project_build(project, "libbits.so", "int test_bit(int word) { return word & 1; }",
                  .packages = "");
    project_build(project, "libother.so", "void other(void) {}", .packages = "");
    project_build(project, "test_bits.so",
                  SOURCE(
        int test_bit(int);
        TEST(test_odd) { ASSERT(test_bit(3)); }
    ),
                          .flags = "-L. -lbits -Wl,-rpath,'$ORIGIN'");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 0);
    ASSERT_SUMMARY(run, "1 passed");
}

struct toolchain {
    const char *id;
    const char *compiler;
    const char *flags;
};

PARAMS(struct toolchain, toolchain,
       {.id = "strict", "cc", "-std=c11 -Wall -Wextra -Wpedantic -Werror"},
       {.id = "clang", "clang", "-O2 -Wall -Wextra -Werror"},
       {.id = "c++", "c++", "-std=c++17 -Wall -Wextra -Werror"},
       {.id = "lto",
        "cc",
        "-O2 -flto -fvisibility=hidden -ffunction-sections -fdata-sections -Wl,--gc-sections -s"});

MARK(test_order_and_markers_survive_the_toolchain, slow);
TEST(test_order_and_markers_survive_the_toolchain, project, toolchain) {
    project_build(project, "test_a.so",
                  "#include <tine.h>\n"
                  "void test_plain_b(void) {}\n"
                  "PARAMS(int, n, 2, 1);\n"
                  "FIXTURE(int, twice, function, n) { return 2 * n; }\n"
                  "TEST(zebra, n, twice) { ASSERT_EQ(twice, n + n); }\n"
                  "TEST(test_aardvark) { ASSERT(1); }\n"
                  "MARK(test_aardvark, skip(\"asleep\"));\n"
                  "void test_plain_a(void) {}\n",
                  .compiler = toolchain.compiler, .flags = toolchain.flags);
    ASSERT_OUTPUT(RUNNER(project, "--collect-only", "-q"),
                  "test_a.so::zebra[2]\ntest_a.so::zebra[1]\ntest_a.so::test_aardvark\n"
                  "test_a.so::test_plain_a\ntest_a.so::test_plain_b\n");
    ASSERT_SUMMARY(RUNNER(project), "4 passed, 1 skipped");
}

TEST(test_short_names_can_be_left_out, project) {
    project_build(project, "test_a.so",
                  SOURCE(
        enum { TEST, ASSERT, MARK, FAIL, SKIP, FIXTURE, PARAMS, GROUP, ROW, NOTE, END_GROUP };
        TINE_TEST(test_a) { TINE_ASSERT_EQ(ASSERT, 1); }
    ),
                          .flags = "-DTINE_NO_SHORT_NAMES");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

struct damage {
    const char *id;
    const char *command;
    const char *cause;
};

PARAMS(struct damage, damage,
       {.id = "cut short", "head -c 3000 test_plain.so >bad.so", "cut short"},
       {.id = "last byte", "head -c -1 test_plain.so >bad.so", "cut short"},
       {.id = "empty", ": >bad.so", "bad.so"}, {.id = "text", "echo 'version 1' >bad.so", "ELF"},
       {.id = "dangling link", "ln -s absent bad.so", "bad.so"},
       {.id = "pipe", "mkfifo bad.so", "bad.so"},
       {.id = "another machine",
        "cp test_plain.so bad.so && printf '\\26' | dd of=bad.so bs=1 seek=18 conv=notrunc",
        "machine"});

TEST(test_an_unusable_file_stops_the_run, plain, damage) {
    struct project *copy = project_copy(plain);
    ASSERT_STATUS(project_shell(copy, "%s", damage.command), 0);
    const struct run *run = RUNNER(copy, "-v", "-k", "first");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "bad.so");
    ASSERT_OUTPUT(run, damage.cause);
    ASSERT_NO_OUTPUT(run, "PASSED");

    run = RUNNER(copy, "-v", "-k", "first", "--continue-on-collection-errors");
    ASSERT_STATUS(run, 1);
    ASSERT_VERDICT(run, "test_plain.so::test_first", "PASSED");
    ASSERT_STATUS(RUNNER(copy, "-k", "first", "--ignore", "bad.so"), 0);
}

struct omission {
    const char *id;
    const char *source;
    const char *flags;
    const char *regex;
};

PARAMS(
    struct omission, omission,
    {.id = "no tests", "void check_sum(void) {}", "", "test_a.so.*no tests"},
    { .id = "mark", SOURCE(MARK(test_tpyo, slow); TEST(test_typo) {}), "", "test_a.c:.*test_tpyo" },
    {.id = "result", "int test_sum(void) { return 1; }", "", "test_sum.*not_tests"},
    {.id = "split debug info",
     "int test_sum(void) { return 1; }",
     "-gsplit-dwarf",
     "test_sum.*not_tests"},
    {.id = "argument", "void test_sum(int n) {}", "", "test_sum.*not_tests"},
    {.id = "indirect",
     "static void sum(void) {} static void (*pick(void))(void) { return sum; }"
     "void test_sum(void) __attribute__((ifunc(\"pick\")));",
     "",
     "test_sum.*load time"},
    {.id = "hidden",
     "void test_a(void) {} __attribute__((visibility(\"hidden\"))) void test_b(void) {}",
     "",
     "test_b.*hidden"},
    { .id = "no debug info", SOURCE(MARK_FILE(slow); void test_a(void) {}), "-g0", " -g" },
    { .id = "open group", SOURCE(GROUP(Open); TEST(test_a) {}), "", "END_GROUP" },
    { .id = "stray end", SOURCE(TEST(test_a) {} END_GROUP;), "", "END_GROUP" });

TEST(test_what_would_be_lost_is_an_error, project, omission) {
    project_build(project, "test_a.so", omission.source, .flags = omission.flags);
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT_MATCHES(run, omission.regex);
}

TEST(test_helpers_can_be_named_in_not_tests, project) {
    project_build(project, "test_a.so", "int test_bit(int n) { return n; }\nvoid test_a(void) {}");
    project_write(project, "tine.ini", "[tine]\nnot_tests = other test_b*\n");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_a_static_test_that_no_one_calls_is_an_error, project) {
    project_build(project, "test_a.so",
                  "static void test_forgotten(void) {}\n"
                  "static void test_step(void) {}\n"
                  "void test_a(void) { test_step(); }\n");
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT_MATCHES(run, "test_forgotten.*static");
    ASSERT_NO_OUTPUT(run, "test_step");
}

TEST(test_collection_runs_no_code_and_a_failed_load_is_an_error, project) {
    project_build(project, "test_aborts.so",
                  SOURCE(
        __attribute__((constructor)) static void start(void) { abort(); }
        TEST(test_a) {}
    ));
    project_build(project, "test_unlinked.so",
                  "void tine_absent(void); void test_a(void) { tine_absent(); }");
    ASSERT_STATUS(RUNNER(project, "--collect-only"), 0);

    const struct run *run = RUNNER(project, "-v");
    ASSERT_STATUS(run, 1);
    ASSERT_VERDICT(run, "test_aborts.so::test_a", "ERROR");
    ASSERT_VERDICT(run, "test_unlinked.so::test_a", "ERROR");
    ASSERT_OUTPUT(run, "undefined symbol: tine_absent");
}
