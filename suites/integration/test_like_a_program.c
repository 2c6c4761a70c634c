/* What works in an executable works in a suite. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

PARAMS(const char *, flags, "", "-fsanitize=address");

TEST(test_a_plugin_sees_the_suite_and_its_libraries, project, flags) {
    project_build(project, "libcore.so", "int core(void) { return 30; }", .packages = "");
    project_build(project, "plugin.so",
                  "int core(void), host(void); int plug(void) { return core() + host(); }",
                  .packages = "");
    /* clang-format off */
    project_build(project, "test_a.so", "#include <dlfcn.h>\n" SOURCE(
        int core(void);
        int host(void) { return core() / 10; }
        TEST(loads) {
            void *plugin = dlopen("./plugin.so", RTLD_NOW);
            ASSERT(plugin);
            ASSERT_EQ(((int (*)(void))dlsym(plugin, "plug"))(), 33);
            ASSERT(dlsym(dlopen(NULL, RTLD_NOW), "host"));
        }), .flags = formatted("-L. -lcore -Wl,-rpath,'$ORIGIN' %s", flags));
    /* clang-format on */
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
}

PARAMS(const char *, owner, "big.c", "-L. -lbig -Wl,-rpath,'$ORIGIN'");

TEST(test_thread_local_variables_may_be_large_and_at_a_fixed_place, project, owner) {
    project_build(project, "libbig.so",
                  "static __thread char big[1 << 16] __attribute__((tls_model(\"initial-exec\")));"
                  "int count(void) { return ++big[9]; }",
                  .packages = "");
    if (project_shell(project, "readelf -d libbig.so | grep STATIC_TLS")->status != 0) {
        SKIP("this linker does not mark such a file");
    }
    project_write(project, "big.c", project_read(project, "libbig.c"));
    project_build(project, "test_a.so",
                  SOURCE(int count(void); TEST(first) { ASSERT_EQ(count(), 1); }
                         TEST(second) { ASSERT_EQ(count(), 1); }),
                         .flags = owner);
    ASSERT_SUMMARY(RUNNER(project, "-j1"), "2 passed");
}
