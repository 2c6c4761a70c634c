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
