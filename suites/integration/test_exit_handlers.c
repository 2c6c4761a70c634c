/* An exit handler runs when the scope that registered it ends. */
#include "suites/integration/project.h"

#include <string.h>

MARK_FILE(integration, slow);

/* clang-format off */
static const char registering[] = SOURCE(
    static void say(const char *word) { FILE *file = fopen("said", "a"); fprintf(file, "%s ", word); fclose(file); }
    static void of_fixture(void) { say("fixture"); }
    static void of_case(void) { say("case"); }
    static void with_status(int status, void *word) { say(status == 0 ? (char *)word : "child"); }
    static void complain(void) { _exit(1); }
    FIXTURE(int, wide, module) { tine_defer(say, "teardown"); return atexit(of_fixture); }
    PARAMS(int, row, 1, 2);
    TEST(in_order, wide, row) { atexit(of_case); on_exit(with_status, "later"); tine_defer(say, "deferred"); }
    TEST(exits) { on_exit(with_status, "parent"); ASSERT_EXITS(exit(3), 3, ""); }
    TEST(complains) { atexit(complain); }
    MARK(fails, xfail);
    TEST(fails) { atexit(complain); FAIL("first"); });

static const char with_static[] = SOURCE(
    struct lines {
        int count = 0;
        ~lines() { FILE *file = fopen("said", "a"); fprintf(file, "%d ", count); fclose(file); }
    };
    static lines &all() { static lines instance; return instance; }
    PARAMS(int, row, 1, 2, 3);
    TEST(adds, row) { all().count += row; });
/* clang-format on */

PARAMS(const char *, flags, "", "-fsanitize=address", "-fsanitize=thread");

TEST(test_handlers_follow_the_teardown_and_can_fail, project, flags) {
    if (strstr(flags, "thread")) {
        skip_if_sanitized("one process cannot have both sanitizers");
    }
    project_build(project, "test_a.so", registering, .flags = flags);
    const struct run *run = RUNNER(project, "-v", "-j1");
    ASSERT_SUMMARY(run, "3 passed, 1 xfailed, 1 error");
    ASSERT_VERDICT(run, "test_a.so::complains", "ERROR");
    ASSERT_MATCHES(project_read(project, "said"),
                   "^(deferred later case ){2}teardown fixture [a-z]+ parent $");
}

PARAMS(const char *, isolation, "--isolate=case", "--isolate=fork");

TEST(test_a_static_of_cxx_is_destroyed, project, isolation) {
    project_build(project, "test_a.so", with_static, .compiler = "c++");
    ASSERT_SUMMARY(RUNNER(project, "-j1", isolation), "3 passed");
    ASSERT_EQ(project_read(project, "said"), "1 2 3 ");
}

/* clang-format off */
static const char with_thread_local[] = "#include <string>\n#include <thread>\n" SOURCE(
    struct log { std::string text; ~log() { tine_write_file("said", text.c_str()); } };
    static struct log &shared() { static struct log instance; return instance; }
    struct batch { std::string text; ~batch() { shared().text += text; } };
    static thread_local batch pending;
    TEST(adds) {
        pending.text = "own";
        std::thread([] { pending.text = "other "; }).join();
        shared().text += "static ";
    });
/* clang-format on */

TEST(test_a_thread_local_of_cxx_is_destroyed_before_the_statics, project) {
    project_build(project, "test_a.so", with_thread_local, .compiler = "c++");
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_EQ(project_read(project, "said"), "other static own");
}

PARAMS(const char *, unloading, NULL, "1");

TEST(test_a_plugins_handler_belongs_to_the_case_that_loads_it, project, unloading) {
    project_build(project, "plugin.so", SOURCE(
        static void end(void) { FILE *file = fopen("said", "a"); fputs("end ", file); fclose(file); }
        __attribute__((constructor)) static void begin(void) { atexit(end); }));
    project_build(project, "test_a.so", "#include <dlfcn.h>\n" SOURCE(
        PARAMS(int, row, 1, 2);
        TEST(loads, row) {
            void *plugin = dlopen("./plugin.so", RTLD_LAZY);
            ASSERT(plugin);
            if (getenv("UNLOAD")) { dlclose(plugin); }
        }));
    project_setenv(project, "UNLOAD", unloading);
    ASSERT_SUMMARY(RUNNER(project, "test_a.so"), "2 passed");
    ASSERT_EQ(project_read(project, "said"), "end end ");
}

struct ending {
    const char *id;
    const char *compiler;
    const char *text;
};

/* clang-format off */
PARAMS(struct ending, ending,
    {.id = "attribute", "cc", "__attribute__((destructor)) static void end(void) { verify(); }"},
    {.id = "declared", "clang", "#define TWICE(x) { x; x; }\n"
                                "static void verify(void) __attribute__((destructor(200)));"},
    {.id = "atexit", "cc", "__attribute__((constructor)) static void begin(void) { atexit(verify); }"},
    {.id = "object", "c++", "namespace { struct judge { ~judge() { verify(); } } own; }"},
    {.id = "constructed", "c++", "struct judge { judge(int) {} ~judge() { verify(); } }; static judge own(3);"});

static const char counting[] = "#include <assert.h>\n" SOURCE(
    static int live;
    static void verify(void);
    FIXTURE(int, held, module) { tine_defer(release, &live); return ++live; }
    TEST(tidy, held) {}
    TEST(untidy) { live++; });
/* clang-format on */

TEST(test_a_check_in_a_destructor_judges_each_case, project, ending) {
    const char *source = formatted("static void release(void *count) { --*(int *)count; }\n%s\n%s\n"
                                   "static void verify(void) { assert(live == 0); }\n",
                                   counting, ending.text);
    project_build(project, "test_a.so", source, .compiler = ending.compiler);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_SUMMARY(run, "1 passed, 1 error");
    ASSERT_VERDICT(run, "test_a.so::untidy", "ERROR");
    ASSERT_SUMMARY(RUNNER(project, "test_a.so::untidy"), "1 error");
}

/* clang-format off */
static const char counting_helper[] = "#include <assert.h>\n" SOURCE(
    int live;
    __attribute__((destructor)) static void verify(void) { assert(live == 0); });

static const char helped[] = SOURCE(extern int live; TEST(tidy) {} TEST(untidy) { live++; });

static const char harmless_destructors[] = "#include <cassert>\n#include <string>\n" SOURCE(
    static struct marker { std::string word = "loaded"; marker() { printf("%s\n", word.c_str()); } } own;
    struct guard { ~guard() { assert(own.word.size() > 0); } };
    static guard make_guard() { return {}; }
    PARAMS(int, row, 1, 2, 3);
    TEST(guarded, row) { guard local = make_guard(); });
/* clang-format on */

TEST(test_so_does_one_in_a_library_of_helpers, project) {
    project_build(project, "libhelpers.so", counting_helper);
    project_build(project, "test_a.so", helped, .flags = "-L. -lhelpers -Wl,-rpath,'$ORIGIN'");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_SUMMARY(run, "1 passed, 1 error");
    ASSERT_VERDICT(run, "test_a.so::untidy", "ERROR");
}

TEST(test_other_destructors_cost_no_loading, project) {
    project_build(project, "test_a.so", harmless_destructors, .compiler = "c++");
    ASSERT_EQ(run_count(RUNNER(project, "-s"), "loaded"), 1);
}
