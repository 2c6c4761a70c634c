/* An `assert` that NDEBUG has removed, or a result that nothing reads, does not pass for a check.
 */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

#define TINE "#include <tine.h>\n"
#define LIBC "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
#define OTHER "#include \"other.h\"\n"
#define NDEBUG_HERE "#define NDEBUG\n"
#define FALSE "getenv(\"UNSET\")"
#define MAY_ABORT "if (getenv(\"NEVER\")) abort();"
#define PLAIN(body) "void test_a(void) { " MAY_ABORT body " }\n"
#define ASSERTING PLAIN("assert(" FALSE ");")
#define COUNTING(step) "static int failures;\n#define CHECK(x) if (!(x)) { puts(#x); " step "; }\n"
#define CHECKING PLAIN("CHECK(" FALSE ");")
#define COUNT_FUNCTION "int n_bad;\nvoid check(const char *text) { n_bad += !text; }\n"
#define CHECK_FUNCTION "void same(const char *text) { assert(text); }\n"

struct toolchain {
    const char *id;
    const char *compiler;
    const char *flags;
};

PARAMS(struct toolchain, toolchain, {.id = "gcc", "gcc", "-g0"},
       {.id = "gcc-O2-g", "gcc", "-O2 -g"}, {.id = "clang-g", "clang", "-g"},
       {.id = "clang-O2-stripped", "clang", "-O2 -g0 -s"});

struct sample {
    const char *id;
    const char *source;
    const char *other; /* other.h, and helpers.c, which only the flags bring in */
    const char *flags;
    const char *expected;
};

static const struct run *run_sample(struct project *project, struct sample sample,
                                    struct toolchain toolchain) {
    project_write(project, "other.h", sample.other);
    project_write(project, "helpers.c", sample.other);
    project_build(project, "test_a.so", sample.source, .compiler = toolchain.compiler,
                  .flags = formatted("%s %s", toolchain.flags, sample.flags));
    return RUNNER(project);
}

/* clang-format off */
PARAMS(struct sample, lost,
    {.id = "alone", LIBC "void test_a(void) { assert(" FALSE "); }\n", "", "-DNDEBUG",
     "test_a.c:4: NDEBUG"},
    {.id = "constant", LIBC PLAIN("puts(__func__); assert(1 == 2);"), "", "-DNDEBUG",
     "test_a.c:4: NDEBUG"},
    {.id = "defined here", NDEBUG_HERE LIBC PLAIN("assert(1 == 2);"), "", "", "test_a.c:5: NDEBUG"},
    {.id = "false by a flag", LIBC "#ifndef N\n#define N 1\n#endif\n" PLAIN("assert(N == 1);"), "",
     "-DNDEBUG -DN=2", "test_a.c:7: NDEBUG"},
    {.id = "under a condition", LIBC "#ifdef __linux__\n" ASSERTING "#endif\n", "", "-DNDEBUG",
     "test_a.c:5: NDEBUG"},
    {.id = "beside live ones", NDEBUG_HERE LIBC ASSERTING, LIBC CHECK_FUNCTION, "helpers.c",
     "test_a.c:5: NDEBUG"},
    {.id = "macro of a header", OTHER PLAIN("OK(" FALSE ");"), LIBC "#define OK(x) \\\n assert(x)\n",
     "-DNDEBUG", "test_a.c:2: NDEBUG"},
    {.id = "function of a header", TINE OTHER "TEST(a) { same(" FALSE "); }\n",
     "#ifndef H\n#define H\n" LIBC "static inline " CHECK_FUNCTION "#endif\n", "-DNDEBUG",
     "other.h:6: NDEBUG"},
    {.id = "function of a helper", LIBC "void same(const char *);\n" PLAIN("same(" FALSE ");"),
     LIBC CHECK_FUNCTION, "helpers.c -DNDEBUG", "helpers.c:4: NDEBUG"},
    {.id = "helper alone", TINE "void same(const char *);\nTEST(a) { same(" FALSE "); }\n",
     "#ifdef RELEASE\n#endif\n" LIBC CHECK_FUNCTION, "$(cc -DNDEBUG -fPIC -c helpers.c; echo helpers.o)", "helpers.c:6: NDEBUG"},
    {.id = "helper beside live ones", LIBC "void same(const char *);\n" PLAIN("assert(!" FALSE "); same(" FALSE ");"),
     LIBC CHECK_FUNCTION, "$(cc -DNDEBUG -fPIC -c helpers.c; echo helpers.o)", "helpers.c:4: NDEBUG"},
    {.id = "by another name", LIBC "#define OK assert\n" PLAIN("OK(" FALSE ");"), "", "-DNDEBUG", "test_a.c:5: NDEBUG"},
    {.id = "on this platform", LIBC PLAIN("\n#ifndef _WIN32\nassert(" FALSE ");\n#endif\n"), "", "-DNDEBUG", "test_a.c:6: NDEBUG"},
    {.id = "after two openings", OTHER PLAIN("same(" FALSE ");"),
     LIBC "static int f(int n) {\n#ifdef A\nif (n) {\n#else\nif (!n) {\n#endif\nn++; }\nreturn n; }\nstatic " CHECK_FUNCTION,
     "-DNDEBUG", "other.h:12: NDEBUG"},
    {.id = "invariant", TINE OTHER "TEST(a) { other_is_sane(" FALSE "); }\n",
     LIBC "static void other_is_sane(const char *text) { assert(text && *text); }\n", "-DNDEBUG", "other.h:4: NDEBUG"},
    {.id = "above a TEST", TINE LIBC CHECK_FUNCTION "TEST(a) { same(" FALSE "); }\n", "", "-DNDEBUG",
     "test_a.c:5: NDEBUG"},
    {.id = "defined after tine.h", TINE OTHER LIBC "TEST(a) { assert(" FALSE "); }\n", NDEBUG_HERE, "",
     "test_a.c:6: NDEBUG"},
    {.id = "in a main", LIBC "int main(void) { assert(" FALSE "); }\n", "", "-DNDEBUG",
     "test_a.c:4: NDEBUG"},
    {.id = "macro or nothing", OTHER PLAIN("OK(" FALSE ");"),
     LIBC "#ifdef DEBUG\n#define OK(x) assert(x)\n#else\n#define OK(x)\n#endif\n", "",
     "test_a.c:2: NDEBUG"},
    {.id = "emptied", TINE OTHER "TEST(a) { ASSERT_STR_EQ(\"a\", \"b\"); }\n",
     "#undef ASSERT_STR_EQ\n#define ASSERT_STR_EQ(a, b) ((void)0)\n", "",
     "test_a.c:3: this macro cannot fail"},
    {.id = "inline", TINE "TEST(a) {}\ninline void test_b(void) { ASSERT(0); }\n", "", "",
     "test_a.c:3: 'test_b' is not exported"},
    {.id = "a result", LIBC ASSERTING "int test_x(void) { return 1; }\n", "", "",
     "'test_x' is not `void test_x(void)`"},
    {.id = "a parameter", LIBC OTHER ASSERTING, "void test_x(int n) {}\n", "",
     "'test_x' is not `void test_x(void)`"},
    {.id = "counted for no main",
     "int failures;\n#define CHECK(x) failures += !(x)\nvoid test_a(void) { CHECK(1 == 2); }\n", "",
     "", "test_a.c:3: this macro cannot fail"},
    {.id = "counted beside an abort", LIBC COUNTING("failures++") CHECKING, "", "",
     "test_a.c:6: a failure here is only counted in 'failures'"},
    {.id = "counted for another driver", LIBC COUNTING("++failures") CHECKING
     "static void report(void) { exit(failures); }\nvoid run_all(void) { test_a(); report(); }\n", "", "",
     "test_a.c:6: a failure here is only counted"},
    {.id = "counted for a main that is left out", OTHER CHECKING
     "#ifdef ALONE\nint main(void) { test_a(); return RESULT(); }\n#endif\n",
     LIBC COUNTING("failures = 1") "#define RESULT() (failures != 0)\n", "",
     "test_a.c:2: a failure here is only counted"},
    {.id = "counted for the last test", LIBC COUNTING("failures++") CHECKING
     "void test_z(void) { assert(failures == 0); }\n", "", "", "test_a.c:6: a failure here is only counted"},
    {.id = "counted in a TEST", TINE OTHER "TEST(a) { same(" FALSE "); }\n",
     LIBC COUNTING("failures++") "#define same(text) CHECK(text)\n", "",
     "test_a.c:3: a failure here is only counted"},
    {.id = "counted by a helper", LIBC "void check(const char *);\n" PLAIN("check(" FALSE ");"),
     COUNT_FUNCTION, "helpers.c", "test_a.c:5: a failure here is only counted in 'n_bad'"},
    {.id = "counted and only printed", LIBC COUNTING("failures++") CHECKING
     "int main(void) { test_a(); printf(\"%d failed\\n\", failures); return 0; }\n", "", "",
     "test_a.c:6: a failure here is only counted"},
    {.id = "counted in a struct", OTHER CHECKING, LIBC "static struct {\n    int failed;\n} run;\n"
     "#define CHECK(x) run.failed |= !(x)\n", "", "test_a.c:2: a failure here is only counted in 'failed'"},
    {.id = "counted by hand", LIBC "int errors;\n" PLAIN("if (!" FALSE ") errors++;"), "", "",
     "test_a.c:5: a failure here is only counted in 'errors'"});

PARAMS(struct sample, sound,
    {.id = "fails", LIBC ASSERTING, "", "", "1 failed"},
    {.id = "spelled oddly", LIBC PLAIN("assert( !getenv(\"A \\\" B\") /* so */ &&\n  1 );"), "", "",
     "1 passed"},
    {.id = "proved", LIBC OTHER "void test_a(void) { assert(add(1, 2) == 3); }\n",
     "#ifndef H\n#define H\nstatic int add(int a, int b) { return a + b; }\n#endif\n", "", "1 passed"},
    {.id = "constant", LIBC "void test_a(void) { assert(1 + 1 == 2); }\n", "", "", "1 passed"},
    {.id = "undefined here", "#undef NDEBUG\n" LIBC ASSERTING, "", "-DNDEBUG", "1 failed"},
    {.id = "macro of a header", OTHER PLAIN("OK(" FALSE ");"), LIBC "#define OK(x) assert(x)\n", "",
     "1 failed"},
    {.id = "macro in a TEST", TINE OTHER "TEST(a) { OK(" FALSE "); }\n",
     LIBC "#define OK(x) assert(x)\n", "-DNDEBUG", "1 failed"},
    {.id = "of the code under test", OTHER PLAIN("if (first(\"a\") != 'a') abort();"),
     LIBC "static inline int first(const char *text) { assert(text); return *text; }\n", "-DNDEBUG",
     "1 passed"},
    {.id = "nothing to do but a precondition", TINE OTHER "TEST(a) { other_close(getenv(\"PATH\")); }\n",
     LIBC "static inline void other_close(const char *text) { assert(text != NULL); }\n", "-DNDEBUG", "1 passed"},
    {.id = "one of two", LIBC "void same(const char *);\n#ifdef RARE\n" ASSERTING "#else\n" PLAIN("same(\"a\");") "#endif\n",
     LIBC CHECK_FUNCTION, "helpers.c", "1 passed"},
    {.id = "a helper that is on", TINE "void same(const char *);\nTEST(a) { same(" FALSE "); }\n",
     LIBC CHECK_FUNCTION, "helpers.c", "1 failed"},
    {.id = "left out", LIBC PLAIN("\n#ifndef NDEBUG\nassert(" FALSE ");\n#endif\n"), "", "-DNDEBUG",
     "1 passed"},
    {.id = "its own", "#include <stdlib.h>\n#define assert(x) if (!(x)) exit(1)\n" ASSERTING, "",
     "-DNDEBUG", "1 failed"},
    {.id = "counted and asserted", LIBC COUNTING("failures++") PLAIN("CHECK(" FALSE "); assert(!failures);"),
     "", "", "1 failed"},
    {.id = "counted and judged by a helper", LIBC COUNTING("failures++")
     "static void finish(void) { if (failures) exit(1); }\n" PLAIN("CHECK(" FALSE "); finish();"), "", "", "1 failed"},
    {.id = "counted and judged by a teardown", TINE LIBC COUNTING("failures++")
     "static void judge(void *unused) { ASSERT_EQ(failures, 0); }\nMARK(judged, autouse);\n"
     "FIXTURE(int, judged, function) { tine_defer(judge, NULL); return 0; }\nTEST(a) { CHECK(1); }\n", "", "", "1 passed"},
    {.id = "counted for the status", LIBC "static int xfails;\n" COUNTING("xfails++; failures++") CHECKING
     "int main(void) { test_a(); printf(\"%d\\n\", xfails); return failures; }\n", "", "", "1 failed"},
    {.id = "counted for the status elsewhere", "extern int n_bad;\nvoid check(const char *);\n"
     "int main(void) { check(0); return n_bad; }\n", COUNT_FUNCTION, "helpers.c", "1 failed"},
    {.id = "counted in words", LIBC PLAIN("puts(\"errors++\"); /* failures++ */"), "", "", "1 passed"},
    {.id = "counted and fatal", LIBC COUNTING("failures++; abort()") CHECKING, "", "", "1 failed"},
    {.id = "counted only without Tine", TINE OTHER "TEST(a) { CHECK(" FALSE "); }\n",
     LIBC "#ifdef TINE_H\n#define CHECK ASSERT\n#else\n" COUNTING("failures++") "#endif\n", "", "1 failed"},
    {.id = "counted in an argument", LIBC "static void check(void *text, int *errors) { *errors += !text; }\n"
     PLAIN("int n = 0; check(" FALSE ", &n); assert(n == 0);"), "", "", "1 failed"},
    {.id = "counted by the code under test", OTHER PLAIN("ring.errors++; ring.fail_fast = 1; push();"),
     LIBC "struct { int errors, fail_fast; } ring;\nstatic void check_room(void) { ring.errors++; }\n"
     "static void push(void) { check_room(); }\n", "", "1 passed"},
    {.id = "void by another name", LIBC "typedef void none;\n"
     "none test_a() { if (" FALSE ") return; assert(!" FALSE "); }\n", "", "", "1 passed"});
/* clang-format on */

TEST(test_is_refused, project, lost, toolchain) {
    const struct run *run = run_sample(project, lost, toolchain);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, lost.expected);
}

TEST(test_is_run, project, sound, toolchain) {
    ASSERT_SUMMARY(run_sample(project, sound, toolchain), sound.expected);
}

PARAMS(const char *, inclusion, "<twice.h>", "\"maths/twice.h\"");

TEST(test_a_proof_finds_the_headers_of_the_project, project, inclusion) {
    project_write(project, "include/maths/twice.h", "static int twice(int n) { return 2 * n; }\n");
    static const char source[] =
        LIBC "#include %s\nvoid test_a(void) { assert(twice(4) == %d); }\n";
    project_build(project, "test_a.so", formatted(source, inclusion, 8),
                  .flags = "-O2 -g0 -Iinclude -Iinclude/maths");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    project_build(project, "test_a.so", formatted(source, inclusion, 9),
                  .flags = "-O2 -g0 -Iinclude -Iinclude/maths -DNDEBUG");
    ASSERT_OUTPUT(RUNNER(project), "NDEBUG seems to have turned `assert` off");
}

struct callee {
    const char *id;
    const char *path;
    const char *body;
    int status;
};

#define GUARDED "int step = 1; assert(n); assert(*n >= 0); *n += step;"

PARAMS(struct callee, callee, {.id = "preconditions", "src/string_helpers.c", GUARDED, 0},
       {.id = "checksum", "checksum.c", GUARDED, 0},
       {.id = "beside the tests", "helpers.c", GUARDED, 2},
       {.id = "among tests", "tests/helpers.c", GUARDED, 2},
       {.id = "of a result", "src/helpers.c", "int m = rand(); assert(m < 0); *n = 1;", 2},
       {.id = "no work", "src/helpers.c", "assert(*n); puts(\"ok\");", 2});

TEST(test_the_code_under_test_may_lose_its_preconditions, project, callee) {
    project_write(project, callee.path, formatted(LIBC "void bump(int *n) { %s }\n", callee.body));
    project_build(project, "test_a.so",
                  TINE "void bump(int *);\nTEST(a) { int n = 0; bump(&n); ASSERT_EQ(n, 1); }\n",
                  .flags = formatted("-DNDEBUG %s", callee.path));
    const struct run *run = RUNNER(project);
    ASSERT_STATUS(run, callee.status);
    ASSERT_OUTPUT(run, callee.status == 0 ? "1 passed" : "helpers.c:4: NDEBUG");
}

PARAMS(const char *, cxx, "g++", "clang++");

TEST(test_cassert, project, cxx) {
    static const char source[] = "#include <cassert>\n#include <string>\n"
                                 "void test_a() { assert(std::to_string(1) == \"2\"); }\n";
    project_build(project, "test_a.so", source, .compiler = cxx, .flags = "-DNDEBUG");
    ASSERT_OUTPUT(RUNNER(project), ":3: NDEBUG");
    project_build(project, "test_a.so", source, .compiler = cxx);
    ASSERT_SUMMARY(RUNNER(project), "1 failed");
}

TEST(test_a_test_in_an_unnamed_namespace_is_refused, project, cxx) {
    static const char sound[] = TINE "struct A { int n = 1'0; void test_member() {} }; "
                                     "auto text = R\"x(\" void test_text() {} )x\";\n"
                                     "namespace b { void test_b() {} }\n";
    project_build(project, "test_a.so", sound, .compiler = cxx, .flags = "-std=c++17 -O2");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    project_build(project, "test_a.so", formatted("%snamespace { void test_c() {} }\n", sound),
                  .compiler = cxx, .flags = "-std=c++17 -O2");
    ASSERT_OUTPUT(RUNNER(project), ":4: 'test_c' is not exported");
}

TEST(test_a_message_in_the_place_of_the_condition_does_not_compile, project, toolchain) {
    const struct run *run =
        project_try_build(project, "test_a.so", TINE "TEST(a) { ASSERT(\"equal\", 1 == 2); }\n",
                          .compiler = toolchain.compiler);
    ASSERT_STATUS(run, 1);
    ASSERT_OUTPUT(run, "the condition comes first");
}

TEST(test_an_empty_path_is_no_missing_file, project) {
    project_build(project, "test_a.so", TINE "TEST(a) { ASSERT_NO_FILE(\"\"); }\n");
    ASSERT_SUMMARY(RUNNER(project), "1 failed");
}

TEST(test_without_its_source_a_suite_must_be_able_to_fail, project) {
    static const char source[] = LIBC "void test_a(void) { assert(!" FALSE "); }\n";
    project_build(project, "test_a.so", source, .compiler = "clang");
    project_build(project, "test_b.so", source, .compiler = "clang", .flags = "-DNDEBUG");
    const struct run *run =
        project_shell(project, "rm *.c; runner --continue-on-collection-errors");
    ASSERT_SUMMARY(run, "1 passed, 1 error");
    ASSERT_OUTPUT(run, "nothing in test_b.so asserts");
}

PARAMS(const char *, linking, "", "-static", "-fuse-ld=gold -O2");

TEST(test_a_program_whose_asserts_are_on_runs, project, linking) {
    project_write(project, "test_a.c", LIBC "int main(void) { assert(!" FALSE "); }\n");
    ASSERT_SUMMARY(project_shell(project, "cc %s test_a.c -o a && runner a", linking), "1 passed");
}

MARK(test_a_program_that_only_prints_its_count, requires_program("cmake"));
TEST(test_a_program_that_only_prints_its_count, project) {
    project_write(project, "test_a.c",
                  LIBC COUNTING("failures++") CHECKING
                  "int main(void) { test_a(); printf(\"%d failed\\n\", failures); }\n");
    project_write(project, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.18)\nproject(a C)\nenable_testing()\n"
                  "add_executable(a test_a.c)\nadd_test(a a)\n"
                  "set_tests_properties(a PROPERTIES PASS_REGULAR_EXPRESSION \"0 failed\")\n");
    const struct run *run = project_shell(project, "cc test_a.c -o b && runner b");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "test_a.c:6: a failure here is only counted in 'failures'");
    run = project_shell(project,
                        "cmake -B build && cmake --build build && runner --from-build build");
    ASSERT_SUMMARY(run, "1 failed");
    project_write(project, "tine.ini", "[tine]\nnot_tests = failures\n");
    ASSERT_SUMMARY(RUNNER(project, "b"), "1 passed");
}

MARK(test_a_release_build_of_cmake, requires_program("cmake"));
TEST(test_a_release_build_of_cmake, project) {
    project_write(project, "tests/ring.c", LIBC ASSERTING "int main(void) { test_a(); }\n");
    project_write(project, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.18)\nproject(a C)\nenable_testing()\n"
                  "add_executable(ring tests/ring.c)\nadd_test(ring ring)\n");
    const struct run *run = project_shell(
        project, "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build && "
                 "runner --from-build build");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "tests/ring.c:4: NDEBUG");
    project_write(project, "tine.ini", "[tine]\nnot_tests = assert\n");
    ASSERT_SUMMARY(RUNNER(project, "--from-build", "build"), "1 passed");
}
