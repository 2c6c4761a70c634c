/* What `make install` leaves: programs, libraries, man pages and completion. */
#include "suites/integration/installed.h"

#include <string.h>

MARK_FILE(integration, slow);

PARAMS(const char *, program, "runner", "tine-audio", "tine-regress", "tine-report");

TEST(test_nothing_points_into_the_build_tree, consumer, prefix) {
    project_setenv(consumer, "ROOT", prefix);
    const struct run *run = project_shell(
        consumer,
        "find \"$ROOT\" -type f -exec readelf -d {} + 2>/dev/null | grep -E 'PATH|NEEDED'");
    ASSERT_OUTPUT(run, "[$ORIGIN/..]");
    ASSERT_NO_OUTPUT(run, "[/");
    ASSERT_NO_OUTPUT(run, ":/");
    ASSERT_STATUS(project_shell(consumer, "readelf -d \"$ROOT\"/bin/* \"$ROOT\"/lib/*.so.* |"
                                          " grep 'NEEDED.*/'"),
                  1);
    ASSERT_STATUS(RUN(consumer, "grep", "-rIF", built_path(""), prefix), 1);
    ASSERT_EQ(RUN(consumer, "find", prefix, "-lname", "/*", "-o", "-xtype", "l")->output, "");
    /* A link that leads out of the prefix has no path relative to it. */
    ASSERT_STATUS(
        project_shell(consumer,
                      "cd '%s' && ! find . -type l -exec realpath --relative-base=. {} + | grep ^/",
                      prefix),
        0);
}

PARAMS(const char *, library, "tine", "tine-audio", "tine-check", "tine-run");

TEST(test_a_library_has_a_soname_and_only_public_names, consumer, prefix, library) {
    const char *file = formatted("%s/lib/lib%s.so", prefix, library);
    int version = strcmp(library, "tine-run") == 0 ? 1 : 0;
    ASSERT_OUTPUT(RUN(consumer, "readelf", "-d", file),
                  formatted("soname: [lib%s.so.%d]", library, version));

    /* Beside tine_*, only what Check's own header declares. */
    const struct run *names = RUN(consumer, "nm", "-Dj", "--defined-only", file);
    ASSERT_OUTPUT_MATCHES(names, "^(tine_|srunner_)");
    project_write(consumer, "names", names->out);
    const struct run *others = project_shell(
        consumer, "echo '#include <check.h>' | cc -E - | grep -oE '[A-Za-z_0-9]+ ?[(;]' |"
                  " tr -d ' (;' >known; grep -v ^tine_ names | grep -vxFf known");
    ASSERT_EQ(others->output, "");
}

TEST(test_every_program_has_a_man_page_and_completion, consumer, prefix) {
    project_setenv(consumer, "ROOT", prefix);
    ASSERT_STATUS(project_shell(consumer, "set -e; cd \"$ROOT/bin\"; for name in *; do"
                                          " ls ../share/man/man1/$name.1;"
                                          " cat ../share/bash-completion/completions/$name; done"),
                  0);
}

MARK(test_a_man_page_has_all_of_the_help, requires_program("man"));
TEST(test_a_man_page_has_all_of_the_help, consumer, prefix, program) {
    project_setenv(consumer, "LC_ALL", "C");
    project_setenv(consumer, "MANWIDTH", "200");
    const struct run *page =
        RUN(consumer, "man", "--warnings", "-M", formatted("%s/share/man", prefix), program);
    ASSERT_STATUS(page, 0);
    ASSERT_EQ(page->err, "");
    ASSERT_OUTPUT(page, formatted("%s - ", program));

    project_write(consumer, "page", page->out);
    const struct run *missing =
        project_shell(consumer,
                      "words() { tr -s ' :' '\\n\\n' | grep . | sort -u; }; words <page >has;"
                      " %s --help | sed '1s/^[Uu]sage://' | words | comm -23 - has",
                      program);
    ASSERT_EQ(missing->output, "");
}

struct keys {
    const char *id;
    const char *typed;
    const char *arguments; /* what the command then gets */
};

PARAMS(
    struct keys, keys, {.id = "option", "runner --collect-o\t", "<--collect-only>"},
    {.id = "choice", "runner --isolate f\t", "<--isolate><fork>"},
    {.id = "joined-choice", "runner --color=y\t", "<--color=yes>"},
    {.id = "marker", "runner -m smo\t", "<-m><smoke>"},
    {.id = "own-marker", "runner -m 'slow and not lim\t", "<-m><slow and not limits>"},
    {.id = "file", "runner --json tine.i\t", "<--json><tine.ini>"},
    {.id = "id", "runner ./test_a.so::test_p\t", "<./test_a.so::test_plain>"},
    {.id = "row", "runner test_a.so::test_r\t", "<test_a.so::test_row[$(id) 'x']>"},
    {.id = "quoted-row", "runner \"test_a.so::test_row[\t", "<test_a.so::test_row[$(id) 'x']>"},
    {.id = "in-single-quotes", "runner 'test_a.so::test_r\t", "<test_a.so::test_row[$(id) 'x']>"},
    {.id = "begun-row", "runner test_a.so::test_row\\[\\$\t", "<test_a.so::test_row[$(id) 'x']>"},
    {.id = "deselect",
     "runner --deselect=test_a.so::test_p\t",
     "<--deselect=test_a.so::test_plain>"},
    {.id = "command", "tine-report mer\t --junit-x\t", "<merge><--junit-xml>"},
    {.id = "audio", "tine-audio ext\t --avg-e\t", "<extract><--avg-energy>"});

FIXTURE(struct project *, shell, module, prefix) {
    struct project *made = project_new();
    project_setenv(made, "XDG_DATA_DIRS", formatted("%s/share", prefix));
    project_setenv(made, "HOME", made->folder);
    project_setenv(made, "HISTFILE", "/dev/null");
    project_setenv(made, "TERM", "dumb");
    project_write(made, "tine.ini", "[markers]\nlimits = a label\n");
    project_write(made, ".bashrc",
                  ". /usr/share/bash-completion/bash_completion\n"
                  "show() { shift; printf '<%s>' \"$@\"; echo; }\n");
    project_build(
        made, "test_a.so",
        SOURCE(
        struct row { const char *id; };
        PARAMS(struct row, row, {.id = "$(id) 'x'"});
        TEST(test_row, row) {}
        TEST(test_plain) {}));
    return made;
}

/* Keys go to a real bash. Ctrl-A then puts `show` before the completed line. */
TEST(test_tab_completes, shell, keys) {
    project_setenv(shell, "KEYS", formatted("%s\001show \n", keys.typed));
    const struct run *run = project_shell(shell, "printf %%s \"$KEYS\" | bash -i");
    NOTE("%s", run->err);
    ASSERT_EQ(run->out, formatted("%s\n", keys.arguments));
}

TEST(test_uninstall_removes_what_was_installed_and_no_more, project) {
    project_write(project, "stage/opt/lib/tine/plugins/mine.so", "");
    ASSERT_STATUS(installed_make(project, "install DESTDIR=\"$PWD/stage\" PREFIX=/opt"), 0);
    ASSERT_MATCHES(project_read(project, "stage/opt/lib/pkgconfig/tine.pc"), "^prefix=/opt\n");
    ASSERT_STATUS(installed_make(project, "uninstall DESTDIR=\"$PWD/stage\" PREFIX=/opt"), 0);
    ASSERT_EQ(RUN(project, "find", "stage", "!", "-type", "d")->out,
              "stage/opt/lib/tine/plugins/mine.so\n");
    ASSERT(!project_has(project, "stage/opt/include/tine"));
}

TEST(test_a_prefix_is_read_as_it_was_meant_or_refused, project) {
    project_setenv(project, "HOME", project->folder);
    ASSERT_STATUS(installed_make(project, "install 'PREFIX=~/.local'"), 0);
    ASSERT(project_has(project, ".local/bin/runner"));

    const struct run *run = installed_make(project, "install PREFIX=\"$PWD/a,b\"");
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, "PREFIX must have none of");
    ASSERT(!project_has(project, "a,b"));
}
