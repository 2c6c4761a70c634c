/* A test or a check that was written is run, or the suite is refused. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

#define TINE "#include <tine.h>\n"
#define LIBC_ASSERT "#include <assert.h>\n"
#define ADD "int add(int a, int b) { return a + b; }\n"
#define APP ADD "int main(void) { return add(1, 2); }\n"
#define TEST_ADD "int add(int, int);\nvoid test_add(void) { assert(add(1, 2) == 3); }\n"
#define COUNTING "int failures;\nvoid test_a(void) { failures += 1 != 2; }\n"
#define NO_ASSERT "#undef ASSERT\n#define ASSERT(x)\n"
#define STATIC_TEST TINE "static void test_lost(void) { ASSERT(0); }\nTEST(test_a) {}\n"

struct sample {
    const char *id;
    const char *source;
    const char *other; /* other.c, which only the flags or an #include bring in */
    const char *flags;
    const char *expected;
};

static void build(struct project *project, struct sample sample, const char *compiler) {
    project_write(project, "other.c", sample.other);
    project_write(project, "other.h", sample.other);
    project_build(project, "test_a.so", sample.source, .flags = sample.flags, .compiler = compiler);
}

/* clang-format off */
PARAMS(struct sample, refused,
    {.id = "Unity", "void UnityFail(void);\nvoid test_a(void) { UnityFail(); }\n",
     "void UnityFail(void) {}\n", "other.c", "written for Unity"},
    {.id = "CUnit, hidden and static",
     "void CU_assertImplementation(void);\nint main(void) { CU_assertImplementation(); }\n",
     "void CU_assertImplementation(void) {}\n", "other.c -fvisibility=hidden", "written for CUnit"},
    {.id = "main forgets a test",
     COUNTING "void test_b(void) { failures++; }\nint main(void) { test_a(); return failures; }\n",
     "", "", "but not 'test_b'"},
    {.id = "main forgets a pasted name",
     COUNTING "#define RUN(name) test_##name()\nvoid test_b(void) {}\nvoid test_c(void) { failures++; }\n"
     "int main(int c, char **v) { RUN(a); RUN(b); (void)(c); return failures; }\n", "", "", "but not 'test_c'"},
    {.id = "a trap that is left out",
     "#ifdef DEBUG\n#define NEED(x) if (!(x)) __builtin_trap()\n#else\n#define NEED(x)\n#endif\n"
     "void test_a(void) { NEED(0); }\n", "", "-g0", "no readable debug info"},
    {.id = "result, no debug info", "int test_x(void) { return 1; }\n", "", "-g0",
     "is not `void test_x(void)`"},
    {.id = "result, no types", "int test_x(void) { return 1; }\n", "", "-g0 -g1",
     "is not `void test_x(void)`"},
    {.id = "no way to fail, no types", "void test_x(void) {}\n", "", "-g0",
     "no readable debug info"},
    {.id = "bare assert, NDEBUG", LIBC_ASSERT "void test_a(void) { assert(1 == 2); }\n", "",
     "-DNDEBUG", "test_a.c:2: NDEBUG"},
    {.id = "assert.h last, NDEBUG", TINE LIBC_ASSERT "void test_a(void) { assert(1 == 2); }\n", "",
     "-DNDEBUG", "test_a.c:3: NDEBUG"},
    {.id = "empty ASSERT", TINE NO_ASSERT "void test_a(void) { ASSERT(1 == 2); }\n", "", "",
     "test_a.c:4: this macro cannot fail"},
    {.id = "static, dropped", STATIC_TEST, "", "-O2", "test_a.c:2: 'test_lost' is static"},
    {.id = "static, included", TINE "#include \"other.h\"\nTEST(test_a) {}\n",
     "#ifndef H\n#define H\nstatic void test_lost(void) {} // test_lost\n#endif\n", "",
     "'test_lost' is static"});

PARAMS(struct sample, run,
    {.id = "main counts", COUNTING "int main(void) { test_a(); return failures; }\n", "", "",
     "1 failed"},
    {.id = "main counts elsewhere", COUNTING,
     "extern int failures; void test_a(void);\nint main(void) { test_a(); return failures; }\n",
     "other.c -Wl,-Bsymbolic", "1 failed"},
    {.id = "main pastes names",
     COUNTING "#define RUN(name) test_##name()\n__attribute__((visibility(\"protected\"))) void test_b(void) {}\n"
     "int main(void) { test_a(); RUN(b); return failures; }\n", "", "", "1 failed"},
    {.id = "main pastes a list",
     COUNTING "#define ALL(X) \\\n X(b)\n#define RUN(name) test_ ## name();\n__attribute__((visibility(\"protected\"))) void test_b(void) {}\n"
     "int main(void) { test_a(); ALL(RUN) return failures; }\n", "", "", "1 failed"},
    {.id = "main pastes by a header",
     COUNTING "#include \"other.h\"\n__attribute__((visibility(\"protected\"))) void test_b(void) {}\n"
     "int main(void) { test_a(); RUN(b); return failures; }\n", "#define RUN(name) test_##name()\n", "", "1 failed"},
    {.id = "main looks a name up",
     COUNTING "#include <dlfcn.h>\n#include <stdio.h>\nvoid test_b(void) {}\n"
     "int main(void) { char name[9]; sprintf(name, \"test_%s\", \"b\"); test_a();\n"
     "((void (*)(void))dlsym(RTLD_DEFAULT, name))(); return failures; }\n", "", "-D_GNU_SOURCE", "1 failed"},
    {.id = "only a trap, no debug info",
     "#define NEED(x) if (!(x)) __builtin_trap()\nvoid test_a(void) { NEED(0); }\nvoid test_b(void) { NEED(1); }\n",
     "", "-g0", "1 failed, 1 passed"},
    {.id = "main checks", LIBC_ASSERT ADD TEST_ADD "int main(void) { assert(0); }\n", "", "-O2",
     "1 failed, 1 passed"},
    {.id = "main checks, no debug info", LIBC_ASSERT ADD TEST_ADD "int main(void) { assert(0); }\n",
     "", "-g0", "1 failed, 1 passed"},
    {.id = "main beside a TEST, no debug info", TINE "TEST(add) {}\nint main(void) { return 1; }\n",
     "", "-g0", "1 failed, 1 passed"},
    {.id = "main in a header", "#include \"other.h\"\n" TINE "TEST(test_new) {}\n",
     "int main(void) { return 1; }\n", "", "1 failed, 1 passed"},
    {.id = "main of a program", LIBC_ASSERT TEST_ADD, APP, "other.c", "1 passed"},
    {.id = "main of a program, no debug info", LIBC_ASSERT TEST_ADD, APP, "other.c -g0",
     "1 passed"},
    {.id = "main of an included program", LIBC_ASSERT "#include \"other.c\"\n" TEST_ADD, APP, "",
     "1 passed"},
    {.id = "main of an included program, no debug info",
     LIBC_ASSERT "#include \"other.c\"\n" TEST_ADD, APP, "-g0", "1 passed"},
    {.id = "main of an included driver, no debug info", TINE "#include \"other.c\"\n",
     "TEST(test_new) {}\nint main(void) { return 1; }\n", "-g0", "1 failed, 1 passed"},
    {.id = "main beside a renamed one, no debug info",
     TINE "#define main app_main\n#include \"other.c\"\n#undef main\n"
     "TEST(test_new) {}\nint main(void) { return 1; }\n", APP, "-g0", "1 failed, 1 passed"},
    {.id = "an assert that is proved", LIBC_ASSERT "void test_a(void) { assert(1 == 1); }\n", "",
     "-O2", "1 passed"},
    {.id = "an assert that is proved, split", LIBC_ASSERT "void test_a(void) { assert(1); }\n", "",
     "-gsplit-dwarf", "1 passed"},
    {.id = "statics that are used or left out",
     TINE "#if 0\nstatic void test_off(void) {}\n#endif\n/* static void test_old(void) {} */\n"
     "__attribute__((constructor)) static void test_start(void) {}\n"
     "static void test_step(void) {}\nTEST(test_a) { test_step(); }\n", "", "-O2", "1 passed"},
    {.id = "NDEBUG", TINE LIBC_ASSERT "TEST(test_a) { assert(1 == 2); }\n", "",
     "-DNDEBUG -Wall -Wextra -Wpedantic -Werror", "1 failed"},
    {.id = "NDEBUG, a helper and a plain test",
     LIBC_ASSERT TINE "static void check(int n) { assert(n == 2); }\n"
     "void test_a(void) { check(1); }\nTEST(test_b) { check(2); }\n", "", "-DNDEBUG",
     "1 failed, 1 passed"},
    {.id = "NDEBUG stays for the code under test",
     LIBC_ASSERT TINE "#include \"other.h\"\nTEST(test_a) { assert(is_release()); }\n",
     "#ifdef NDEBUG\nstatic int is_release(void) { assert(absent); return 1; }\n#endif\n",
     "-DNDEBUG", "1 passed"},
    {.id = "named as a function",
     TINE "#include <unistd.h>\nint verify(void);\nTEST(close) { ASSERT_EQ(close(-1), -1); }\n"
     "TEST(verify, tmp_path) { ASSERT_EQ(verify(), 7); }\nTEST(main) {}\n",
     "int verify(void) { return 7; }\n", "other.c", "3 passed"});
/* clang-format on */

TEST(test_is_refused, project, refused) {
    build(project, refused, "cc");
    const struct run *result = RUNNER(project);
    ASSERT_STATUS(result, 2);
    ASSERT_OUTPUT(result, refused.expected);
}

PARAMS(const char *, compiler, "cc", "clang");

TEST(test_is_run, project, run, compiler) {
    build(project, run, compiler);
    ASSERT_SUMMARY(RUNNER(project), run.expected);
}

TEST(test_assert_works_under_ndebug_in_cpp, project) {
    project_build(project, "test_a.so", TINE "#include <cassert>\nTEST(a) { assert(1 == 2); }\n",
                  .compiler = "c++", .flags = "-std=c++17 -DNDEBUG -Wall -Wextra -Werror");
    ASSERT_SUMMARY(RUNNER(project), "1 failed");
}

/* clang-format off */
PARAMS(const char *, redefinition,
       TINE "TEST(a) {}\n" NO_ASSERT "TEST(b) { ASSERT(1 == 2); }\n",
       TINE "#undef ASSERT_EQ\n#define ASSERT_EQ(a, b) ((void)0)\nTEST(a) { ASSERT_EQ(1, 2); }\n");
/* clang-format on */

TEST(test_a_redefined_assertion_does_not_compile, project, redefinition, compiler) {
    const struct run *result =
        project_try_build(project, "test_a.so", redefinition, .compiler = compiler);
    ASSERT_STATUS(result, 1);
    ASSERT_OUTPUT(result, "has redefined ASSERT");
}

TEST(test_a_static_test_is_refused_in_a_source_that_tine_builds, project) {
    project_write(project, "test_a.c", STATIC_TEST);
    project_write(project, "tine.ini", "[tine]\ncflags = -O2\n");
    const struct run *result = RUNNER(project);
    ASSERT_STATUS(result, 2);
    ASSERT_OUTPUT(result, "'test_lost' is static");
}

TEST(test_a_main_of_unknown_origin_names_the_cure, project) {
    project_write(project, "app.c", APP);
    project_build(project, "test_a.so", LIBC_ASSERT TEST_ADD, .flags = "app.c -s");
    const struct run *run = RUNNER(project);
    ASSERT_SUMMARY(run, "1 failed, 1 passed");
    ASSERT_OUTPUT(run, "add `main` to not_tests");
}

TEST(test_a_main_among_tests_can_be_declared_harmless, project) {
    project_build(project, "test_a.so", LIBC_ASSERT APP TEST_ADD);
    ASSERT_SUMMARY(RUNNER(project), "1 failed, 1 passed");
    project_write(project, "tine.ini", "[tine]\nnot_tests = main\n");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_a_test_does_not_replace_a_librarys_function, project) {
    project_build(project, "libv.so",
                  "int verify(void) { return 7; }\nint outer(void) { return verify(); }\n");
    project_build(project, "test_a.so",
                  TINE "int outer(void);\nTEST(verify) { ASSERT_EQ(outer(), 7); }\n",
                  .flags = "-L. -lv -Wl,-rpath,'$ORIGIN'");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

TEST(test_a_plain_test_in_a_conftest_is_refused, project) {
    project_build(project, "conftest.so", "void test_lost(void) {}\n");
    project_build(project, "test_a.so", "void test_a(void) {}\n");
    const struct run *result = RUNNER(project);
    ASSERT_STATUS(result, 2);
    ASSERT_OUTPUT(result, "'test_lost' is not run");
}

MARK(test_molds_stubs_are_not_tests, requires_program("mold"));
TEST(test_molds_stubs_are_not_tests, project) {
    project_build(project, "test_a.so",
                  TINE "void test_b(void) {}\nTEST(test_rows, tmp_path) { test_b(); }\n",
                  .flags = "-fuse-ld=mold");
    ASSERT_SUMMARY(RUNNER(project), "2 passed");
}

TEST(test_counters_of_an_unknown_layout_are_refused, project) {
    project_build(project, "test_a.so",
                  "#include <sys/stat.h>\n"
                  "static long unit[32] = {[4] = 1};\n"
                  "void *__gcov_root[3] = {unit};\n"
                  "void test_a(void) { mkdir(\"\", 0); }\n");
    const struct run *result = RUNNER(project);
    ASSERT_STATUS(result, 1);
    ASSERT_OUTPUT(result, "a layout that Tine does not know");
}

TEST(test_counters_that_cannot_be_found_are_refused, project) {
    project_write(project, "exports", "{ global: test_*; local: *; };\n");
    project_build(project, "test_a.so", TINE "void test_a(void) { ASSERT(1); }\n",
                  .flags = "--coverage -s -Wl,--version-script=exports");
    const struct run *result = RUNNER(project, "--cov");
    ASSERT_STATUS(result, 4);
    ASSERT_OUTPUT(result, "do not strip it");
}
