/* That a mock had no call, or so many, means nothing where calls can go past it. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

#define LIBC "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n"
#define NOW "long now(void) { return time(0); }\n"
#define FRAMED "long now(void) { time_t at; time(&at); return at; }\n"
#define LATER "long later(void) { return now() + 1; }\n"
#define FOLDED "long now(void) { return 5; }\n" LATER
#define TABLE "long (*clocks[])(void) = {now};\nlong later(void) { return clocks[0](); }\n"
#define GREETS \
    "long later(void) { printf(\"a\\n\"); return 0; }\nvoid b(int n) { printf(\"%d\", n); }\n"
#define COPIES "char a[8], b[8];\nlong later(void) { memcpy(a, b, 8); return 0; }\n"
#define COPIES_TWICE COPIES "void c(long n) { memcpy(a, b, n); }\n"
#define PRINTS_TWICE                                                        \
    "long later(void) { printf(\"a\\n\"); printf(\"%d\", 1); return 0; }\n" \
    "void b(void) { puts(\"b\"); }\n"
#define LOGS "#define LOG(text) printf(text \"\\n\")\nlong later(void) { LOG(\"a\"); return 0; }\n"
#define ALLOCATES                                      \
    "static void *get(long n) { return malloc(n); }\n" \
    "void *a(long n) { return get(n); }\nvoid *b(long n) { return calloc(n, 1); }\n"
#define ZEROES \
    "void *kept;\nlong later(void) { kept = malloc(900); memset(kept, 0, 900); return 0; }\n"
#define WARNS                                                                                      \
    "static void warn(int n) { fprintf(stderr, \"a %d\", n); }\n"                                  \
    "long later(void) { warn(1); return 0; }\nvoid b(char *t, long n) { fwrite(t, 1, n, stderr); " \
    "}\n"
#define RECURSES \
    "int n = 3;\n__attribute__((noinline)) long now(void) { return n-- ? now() + time(0) : 0; }\n"
#define SEEKS \
    "#include <dlfcn.h>\nlong later(void) { return ((long (*)(void *))dlsym(0, \"time\"))(0); }\n"
#define CALLS_ELSE "long later(void) { return 0; }\nlong unused(void) { return now(); }\n"
#define UNCALLED(f) "MOCK(" f ", " f ", .optional = 1); later(); ASSERT_EQ(MOCK_CALLS(" f "), 0);"
#define NEVER(f) "STUB(" f ", never); later();"

struct sample {
    const char *id;
    const char *compiler;
    const char *flags; /* for the code under test */
    const char *code;
    const char *body;
    const char *expected;
};

/* clang-format off */
PARAMS(struct sample, missed,
    {.id = "inlined", "clang", "-O2", NOW LATER, UNCALLED("now"), "may have inlined now"},
    {.id = "folded", "clang", "-O2", FOLDED, NEVER("now"), "may have inlined now"},
    {.id = "inlined by gcc", "gcc", "-O2 -fno-semantic-interposition", FOLDED, NEVER("now"),
     "may have inlined now"},
    {.id = "miscounted", "clang", "-O2", NOW LATER,
     "STUB(now); now(); later(); ASSERT_CALL_COUNT(now, 1);", "not every call to now can be counted"},
    {.id = "local alias", "gcc", "-fno-semantic-interposition", NOW LATER, UNCALLED("now"),
     "go straight to now"},
    {.id = "puts", "gcc", "", GREETS, UNCALLED("printf"), "replaced or removed calls to printf"},
    {.id = "expanded", "gcc", "-O2", COPIES, UNCALLED("memcpy"), "replaced or removed calls to memcpy"},
    {.id = "one of two expanded", "gcc", "-O2", COPIES_TWICE, UNCALLED("memcpy"), "calls to memcpy"},
    {.id = "one of two replaced", "gcc", "", PRINTS_TWICE,
     "STUB(printf); later(); ASSERT_CALL_COUNT(printf, 1);", "replaced or removed calls to printf"},
    {.id = "calloc", "gcc", "-O2", ALLOCATES ZEROES, NEVER("malloc"), "calls to malloc"},
    {.id = "in a macro", "gcc", "", LOGS, NEVER("printf"), "replaced or removed calls to printf"},
    {.id = "values in turn", "clang", "-O2", NOW LATER, "STUB(now, returns(1, 2)); now(); later(); now();",
     "not every call to now can be counted"},
    {.id = "recursion", "gcc", "-O2", RECURSES, "MOCK(now, now); now(); ASSERT_EQ(MOCK_CALLS(now), 1);",
     "now calls itself directly"},
    {.id = "dlsym", "gcc", "", SEEKS, NEVER("time"), "gets the address of time from dlsym"},
    {.id = "expanded by clang", "clang", "-O2", COPIES, UNCALLED("memcpy"), "calls to memcpy"});

PARAMS(struct sample, missed_in_library,
    {.id = "bfd", "gcc", "-fuse-ld=bfd -Wl,-Bsymbolic-functions", NOW LATER, NEVER("now"),
     "Calls within libcode.so go straight to now"},
    {.id = "lld", "clang", "-g0 -s -fuse-ld=lld -Wl,-Bsymbolic-functions", NOW LATER, UNCALLED("now"),
     "go straight to now"},
    {.id = "pointer", "gcc", "-Wl,-Bsymbolic-functions", NOW TABLE, NEVER("now"), "go straight to now"},
    {.id = "ASan", "gcc", "-fsanitize=address -Wl,-Bsymbolic-functions",
     FRAMED "long later(void) { long (*volatile clock)(void) = now; return clock(); }\n", NEVER("now"),
     "go straight to now"},
    {.id = "packed pointer", "gcc", "-Wl,-Bsymbolic-functions,-z,pack-relative-relocs", NOW TABLE, NEVER("now"),
     "go straight to now"},
    {.id = "no debug info", "clang", "-g0 -O2", FOLDED, NEVER("now"), "may have inlined now"},
    {.id = "no debug info, one of two", "clang", "-g0 -O2",
     FOLDED
     "__attribute__((optnone, noinline)) long other(void) { return now(); }\n",
     NEVER("now"), "may have inlined now"},
    {.id = "static", "gcc", "-O2", "static " NOW LATER, NEVER("now"), "now is static or hidden"});

PARAMS(struct sample, caught,
    {.id = "gcc", "gcc", "-O2", NOW CALLS_ELSE, UNCALLED("now"), NULL},
    {.id = "ASan", "gcc", "-fsanitize=address", FRAMED CALLS_ELSE, NEVER("now"), NULL},
    {.id = "clang", "clang", "", NOW CALLS_ELSE, UNCALLED("now"), NULL},
    {.id = "interposable", "clang", "-O2 -fsemantic-interposition", NOW CALLS_ELSE, NEVER("now"), NULL},
    {.id = "libc", "gcc", "-O2", NOW CALLS_ELSE, UNCALLED("time"), NULL},
    {.id = "libc, clang", "clang", "-O2", NOW CALLS_ELSE, UNCALLED("time"), NULL},
    {.id = "no caller", "clang", "-O2", NOW "long later(void) { return 0; }\n", NEVER("now"), NULL},
    {.id = "all kept", "gcc", "-fno-builtin", COPIES_TWICE,
     "STUB(memcpy); later(); ASSERT_CALLS((memcpy, _, _, 8));", NULL},
    {.id = "all kept, no PLT", "gcc", "-fno-builtin -fno-plt", PRINTS_TWICE,
     "STUB(printf); later(); ASSERT_CALL_COUNT(printf, 2);", NULL},
    {.id = "malloc beside calloc", "gcc", "-O2", ALLOCATES "long later(void) { return 0; }\n", NEVER("malloc"), NULL},
    {.id = "fprintf beside fwrite", "gcc", "-O2", WARNS, "STUB(fprintf); later(); ASSERT_CALL_COUNT(fprintf, 1);", NULL},
    {.id = "no builtins", "gcc", "-fno-builtin", GREETS "void c(void) {}\n",
     "MOCK(printf, printf); later(); ASSERT_EQ(MOCK_CALLS(printf), 1);", NULL});
/* clang-format on */

PARAMS(int, in_library, 0, 1);

static const struct run *run_sample(struct project *project, struct sample sample, int in_library) {
    const char *code = formatted(LIBC "%s", sample.code);
    const char *test = formatted(
        LIBC "#include <tine.h>\nlong now(void), later(void);\nTEST(test_a) { %s }\n", sample.body);
    if (in_library) {
        project_build(project, "libcode.so", code, .compiler = sample.compiler,
                      .flags = sample.flags);
        project_build(project, "test_a.so", test, .flags = "-L. -lcode -Wl,-rpath,'$ORIGIN'");
    } else {
        project_write(project, "code.c", code);
        project_build(project, "test_a.so", test, .compiler = sample.compiler,
                      .flags = formatted("code.c %s", sample.flags));
    }
    return RUNNER(project);
}

static void expect_refusal(const struct run *run, const char *cause) {
    ASSERT_SUMMARY(run, "1 failed");
    ASSERT_OUTPUT(run, cause);
}

TEST(test_is_refused, project, missed, in_library) {
    expect_refusal(run_sample(project, missed, in_library), missed.expected);
}

TEST(test_is_refused_in_a_library, project, missed_in_library) {
    expect_refusal(run_sample(project, missed_in_library, 1), missed_in_library.expected);
}

MARK(test_mold, requires_program("mold"));
TEST(test_mold, project) {
    struct sample sample = {"",        "gcc",        "-fuse-ld=mold -Wl,-Bsymbolic",
                            NOW LATER, NEVER("now"), NULL};
    expect_refusal(run_sample(project, sample, 1), "go straight to now");
}

TEST(test_an_address_that_is_kept_across_the_mock, project) {
    struct sample sample = {
        "", "clang", "-O2 -fno-plt", "", "time(0); STUB(time, never); time(0);", NULL};
    expect_refusal(run_sample(project, sample, 0), "time was called");
}

TEST(test_sources_outside_the_project_are_read, project) {
    project_build(project, "code/libcode.so", LIBC GREETS);
    project_build(project, "tests/test_a.so", SOURCE(long later(void); TEST(test_a) { STUB(printf, never); later(); }),
                  .flags = "-Lcode -lcode -Wl,-rpath,'$ORIGIN/../code'");
    expect_refusal(project_shell(project, "cd tests && runner"), "removed calls to printf");
}

PARAMS(const char *, compiler, "gcc", "clang");

TEST(test_a_functions_calls_of_itself_count, project, compiler) {
    struct sample sample = {
        "", compiler, "", RECURSES, "MOCK(now, now); now(); ASSERT_EQ(MOCK_CALLS(now), 4);", NULL};
    ASSERT_SUMMARY(run_sample(project, sample, 0), "1 passed");
}

TEST(test_the_calls_of_a_child_do_not_count_as_none, project) {
    project_build(project, "test_a.so", SOURCE(TEST(test_a) {
        STUB(close, optional);
        ASSERT_EXITS(_exit(close(99)), 0, "");
        ASSERT_CALL_COUNT(close, 0);
    }));
    expect_refusal(RUNNER(project), "close had 1 call, not 0");
}

PARAMS(const char *, keeping, "-O0", "-O2 -fsemantic-interposition", "-fuse-ld=lld",
       "-fuse-ld=gold -s", "-fcf-protection -Wl,-z,ibtplt");

TEST(test_calls_that_clang_has_kept_count_without_debug_info, project, keeping) {
    struct sample sample = {
        "", "clang", "", NOW LATER, "STUB(now); later(); ASSERT_CALL_COUNT(now, 1);", NULL};
    sample.flags = formatted("-g0 %s", keeping);
    ASSERT_SUMMARY(run_sample(project, sample, 1), "1 passed");
}

TEST(test_passes, project, caught, in_library) {
    ASSERT_SUMMARY(run_sample(project, caught, in_library), "1 passed");
}
