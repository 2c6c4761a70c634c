/* The Makefile on a machine that lacks things, and when flags change. */
#include "suites/integration/project.h"

#include <stdlib.h>

MARK_FILE(integration, slow);

static const struct run *make(struct project *project, const char *arguments) {
    project_setenv(project, "CHECKOUT", checkout_path("."));
    return project_shell(project, "make -C \"$CHECKOUT\" BUILD=\"$PWD/out\" %s", arguments);
}

TEST(test_make_names_what_is_missing, project) {
    project_setenv(project, "PKG_CONFIG_LIBDIR", project->folder);
    const struct run *run = make(project, "-j2 CC=absent-cc");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT_MATCHES(run, "^Missing: absent-cc .*libelf.*'make setup'");
    ASSERT_OUTPUT_MATCHES(run, "^Leaving out: audio history xml, for lack of sndfile ");
    ASSERT(!project_has(project, "out/obj"));
}

TEST(test_another_compiler_or_other_flags_rebuild, project) {
    static const struct {
        const char *variables;
        size_t compiles;
    } steps[] = {
        {"CC=cc CFLAGS=-O0", 1},
        {"CC=cc CFLAGS=-O0", 0},
        {"CC=gcc CFLAGS=-O0", 1},
        {"CC=gcc CFLAGS=\"-DA='\\\"a, b\\\"'\"", 1},
        {"CC=gcc CFLAGS=\"-DA='\\\"a, b\\\"'\"", 0},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const struct run *run =
            make(project,
                 formatted("V=1 %s \"$PWD/out/obj/runtime/support/memory.o\"", steps[i].variables));
        ASSERT_STATUS(run, 0);
        ASSERT_EQ(run_count(run, "-c runtime/support/memory.c"), steps[i].compiles);
    }
}

TEST(test_make_prints_one_short_line_for_a_step, project) {
    const char *target = "--no-print-directory -B \"$PWD/out/obj/runtime/support/memory.o\"";
    ASSERT_EQ(make(project, target)->output, "compile obj/runtime/support/memory.o\n");
    ASSERT_EQ(make(project, formatted("-s %s", target))->output, "");
}

TEST(test_help_lists_the_targets, project) {
    const struct run *run = make(project, "help");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT_MATCHES(run, "^  install +[a-z]");
    ASSERT(!project_has(project, "out"));
}

/* Stand-ins for Debian's tools bring a compiler and pkg-config that note any call before that. */
TEST(test_setup_comes_before_any_use_of_what_it_installs, project) {
    project_setenv(project, "PATH",
                   formatted("%s:%s", project_path(project, "bin"), getenv("PATH")));
    project_setenv(project, "PLACE", project->folder);
    const char *guard =
        "[ -e \"$PLACE/installed\" ] || { echo \"$0 $*\" >>\"$PLACE/early\"; exit 127; }";
    project_write_script(project, "bin/dpkg-query", "exit 1");
    project_write_script(project, "bin/sudo", "exec \"$@\"");
    project_write_script(
        project, "bin/apt-get",
        "[ \"$1\" = update ] || { sleep 0.3; echo \"$@\" >\"$PLACE/installed\"; }");
    project_write_script(project, "bin/pkg-config", guard);
    project_write_script(project, "program", "echo \"ran ${0##*/}\"");
    project_write_script(
        project, "bin/cc",
        formatted("%s\nwhile [ \"$1\" != -o ]; do shift; done\n"
                  "case $2 in */bin/*) cp \"$PLACE/program\" \"$2\" ;; *) : >\"$2\" ;; esac",
                  guard));
    project->deadline = 300;

    const struct run *run = make(project, "-s -j4 setup run CC=cc");
    ASSERT_STATUS(run, 0);
    ASSERT_OUTPUT(run, "ran runner");
    ASSERT(!project_has(project, "early"));
    ASSERT_MATCHES(project_read(project, "installed"), " libelf-dev .* pkg-config ");
}

TEST(test_a_feature_that_lacks_its_library_is_left_out_and_says_so, project) {
    project_write_script(project, "pkg-config",
                         "case $* in *sndfile* | *libxml*) exit 1 ;; esac; exec pkg-config \"$@\"");
    const char *lacking = "--no-print-directory PKG_CONFIG=\"$PWD/pkg-config\"";
    const struct run *plan = make(project, formatted("%s -n", lacking));
    ASSERT_STATUS(plan, 0);
    ASSERT_OUTPUT(plan, "-c plugins/history/");
    ASSERT_NO_OUTPUT(plan, "-c plugins/audio/");
    ASSERT_NO_OUTPUT(plan, "-c plugins/junit/");
    ASSERT_OUTPUT(make(project, formatted("%s CC=false", lacking)),
                  "Leaving out: audio xml, for lack of sndfile libxml-2.0.");
    ASSERT_OUTPUT(make(project, formatted("%s test", lacking)), "Missing: libxml-2.0 sndfile.");

    ASSERT_STATUS(make(project, "WITHOUT='audio xml' \"$PWD/out/bin/tine-audio\" "
                                "\"$PWD/out/lib/tine/plugins/junit.so\""),
                  0);
    const struct run *program = RUN(project, "out/bin/tine-audio", "--help");
    ASSERT_STATUS(program, 2);
    ASSERT_OUTPUT(program, "built without audio; install the development files of sndfile");
    project_build(project, "test_a.so", SOURCE(TEST(test_a) {}));
    const struct run *run = RUNNER(project, "-p", "out/lib/tine/plugins/junit.so", "test_a.so");
    ASSERT_STATUS(run, 4);
    ASSERT_OUTPUT(run, "built without xml; install the development files of libxml-2.0");
}
