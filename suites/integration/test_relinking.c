/* Linking again does not renew old code, and old code that was not linked does no harm. */
#include "suites/integration/project.h"

#include <string.h>

MARK_FILE(integration, slow);

#define COMPILE(source, object) "$CC -fPIC -Iinclude -c " source " -o " object
#define OBJECT COMPILE("src/ring.c", "obj/ring.o")
#define ARCHIVE OBJECT " && ar rcs lib/libring.a obj/ring.o && rm obj/ring.o"
#define LINK(parts)                                                                     \
    "$CC -shared -fPIC -Iinclude $(pkg-config --cflags-only-I tine) test_ring.c " parts \
    " -o bin/test_ring.so $(pkg-config --libs tine)"
#define LATER "sleep 0.03; "
#define BREAK LATER "sed -i 's/SIZE;/9;/' src/ring.c"
#define DROPPING " -O2 -ffunction-sections -fdata-sections -fvisibility=hidden -Wl,--gc-sections"

static void build(struct project *project, const char *compiler, const char *command) {
    project_setenv(project, "CC", compiler);
    project_write(project, "include/size.h", "#define SIZE 8\n");
    project_write(project, "src/ring.c",
                  "#include \"size.h\"\n#include <stdlib.h>\nint scale = 1;\n"
                  "int size(void) { return scale * atoi(\"1\") * SIZE; }\n"
                  "double unused(void) { return getenv(\"dropped\") ? 0.123 * rand() : 0; }\n");
    project_write(project, "test_ring.c",
                  SOURCE(int size(void); TEST(test_size) { ASSERT_EQ(size(), 8); }));
    ASSERT_STATUS(project_shell(project, "mkdir bin lib obj && %s", command), 0);
}

struct part {
    const char *id;
    const char *compiling;
    const char *linking;
    const char *old;
};

PARAMS(struct part, part, {.id = "object", OBJECT, LINK("obj/ring.o"), "obj/ring.o"},
       {.id = "archive", ARCHIVE, LINK("lib/libring.a"), "lib/libring.a"});

PARAMS(const char *, compiler, "gcc", "gcc -g -O2", "gcc -g -gz", "gcc" DROPPING, "gcc -s" DROPPING,
       "gcc -g -fuse-ld=gold -Wl,--icf=all" DROPPING, "clang -g" DROPPING, "gcc -O2 -flto",
       "gcc -g -O2 -flto");

static void require_refusal(const struct project *project, struct part part) {
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    const struct run *run = project_shell(project, BREAK "; %s && runner", part.linking);
    ASSERT_STATUS(run, 2);
    ASSERT_OUTPUT(run, formatted("%s is older than src/ring.c; rebuild it", part.old));
}

TEST(test_an_old_part_is_refused, project, part, compiler) {
    build(project, compiler, formatted("%s && %s", part.compiling, part.linking));
    require_refusal(project, part);
    bool is_comparable = !strstr(compiler, "-flto");
    ASSERT_SUMMARY(project_shell(project, "%s && %s && runner",
                                 is_comparable ? "true" : part.compiling, LINK("src/ring.c")),
                   "1 failed");
}

PARAMS(
    struct part, layout,
    {.id = "thin",
     OBJECT " && ar rcsT lib/libring.a obj/ring.o",
     LINK("lib/libring.a"),
     "obj/ring.o"},
    {.id = "archived_again",
     OBJECT,
     "ar rcs lib/libring.a obj/ring.o && " LINK("lib/libring.a"),
     "obj/ring.o"},
    {.id = "not_archived_again", ARCHIVE, OBJECT " && " LINK("lib/libring.a"), "lib/libring.a"},
    {.id = "meson", COMPILE("src/ring.c", "obj/src_ring.c.o"), LINK("obj/*.o"), "obj/src_ring.c.o"},
    {.id = "libtool",
     "mkdir .libs; " COMPILE("src/ring.c", ".libs/libx_la-ring.o"),
     LINK(".libs/*.o"),
     ".libs/libx_la-ring.o"});

TEST(test_an_old_part_is_found, project, layout) {
    build(project, "cc", formatted("%s && %s", layout.compiling, layout.linking));
    require_refusal(project, layout);
}

TEST(test_an_object_that_is_older_than_a_header_is_refused, project) {
    build(project, "cc", OBJECT " && " LATER "sed -i s/8/9/ include/size.h && " LINK("obj/ring.o"));
    ASSERT_OUTPUT(RUNNER(project), "obj/ring.o is older than include/size.h");
}

TEST(test_a_header_under_a_condition_counts_if_the_object_names_it, project) {
    project_write(project, "include/on.h", "static int on(void) { return 1; }\n");
    project_write(project, "include/off.h", "static int off(void) { return 0; }\n");
    project_write(
        project, "src/more.c",
        "#ifndef FLAG\n#include \"on.h\"\n#else\n#include \"off.h\"\n#endif\n"
        "/* Or, with \"/*\":\n#include \"size.h\"\n*/\nint more(void) { return on(); }\n");
    static const char link[] = LINK("src/ring.c obj/more.o") " && runner";
    build(project, "cc -g", COMPILE("src/more.c", "obj/more.o"));
    ASSERT_SUMMARY(project_shell(project, LATER "touch include/off.h include/size.h; %s", link),
                   "1 passed");
    ASSERT_OUTPUT(project_shell(project, "touch include/on.h; %s", link),
                  "obj/more.o is older than include/on.h");
}

TEST(test_a_current_object_that_calls_another_function_is_no_excuse, project, part) {
    build(project, "cc",
          formatted("%s && " LATER
                    "sed -i s/atoi/system/ src/ring.c && " COMPILE("src/ring.c", "ring.o") " && %s",
                    part.compiling, part.linking));
    ASSERT_OUTPUT(RUNNER(project), formatted("%s is older than src/ring.c", part.old));
}

TEST(test_an_old_object_is_known_where_the_linker_has_rewritten_its_code, project) {
    project_write(project, "src/count.c", "__thread int n;\nint count(void) { return n++; }\n");
    project_write(project, "main.c", "int count(void);\nint main(void) { return count(); }\n");
    build(project, "cc",
          COMPILE("src/count.c",
                  "obj/count.o") " && " LATER
                                 "touch src/count.c && cc main.c obj/count.o -o bin/count");
    ASSERT_OUTPUT(RUNNER(project, "bin/count"), "obj/count.o is older than src/count.c");
}

/* The old one calls another function, which the binary's bytes do not show. */
TEST(test_a_build_is_taken_to_link_its_own_objects, project) {
    build(project, "cc",
          OBJECT
          " -Datoi=system && touch obj/CMakeCache.txt && " LATER
          "touch src/ring.c && " COMPILE("src/ring.c", "bin/ring.o") " && " LINK("bin/ring.o"));
    ASSERT_SUMMARY(RUNNER(project), "1 passed");
    ASSERT_STATUS(project_shell(project, "rm obj/CMakeCache.txt; runner"), 2);
}

TEST(test_a_build_of_one_variant_is_enough, project) {
    project_write(project, "src/pick.c",
                  "int zero(void) { return 0; }\nint (*pick(void))(void) { return zero; }\n");
    project_write(project, "main.c",
                  "int (*pick(void))(void);\nint main(void) { return pick()(); }\n");
    build(project, "cc",
          COMPILE("src/pick.c", "lib/pick.o") " && " LATER
                                              "touch src/pick.c && cc -c src/pick.c -o obj/pick.o "
                                              "&& cc main.c obj/pick.o -o bin/pick");
    ASSERT_SUMMARY(RUNNER(project, "bin/pick"), "1 passed");
}

TEST(test_an_old_table_is_refused, project) {
    project_write(project, "src/table.c", "const int table[] = {1, 2};\n");
    build(project, "cc",
          COMPILE("src/table.c", "obj/table.o") " && " LATER "touch src/table.c && " LINK(
              "src/ring.c obj/table.o"));
    ASSERT_OUTPUT(RUNNER(project), "obj/table.o is older than src/table.c");
}

struct leftover {
    const char *id;
    const char *before;
    const char *after; /* the source is touched */
};

PARAMS(struct leftover, leftover, {.id = "no_debug_info", OBJECT, LINK("-g src/ring.c")},
       {.id = "other_flags", OBJECT " -g -fPIE", LINK("-g src/ring.c")},
       {.id = "compiled_again",
        OBJECT,
        COMPILE("src/ring.c", "bin/ring.o") " && " LINK("bin/ring.o")},
       {.id = "archive_of_another_build", ARCHIVE, OBJECT " && " LINK("obj/ring.o")},
       {.id = "with_debug_info",
        OBJECT " -g",
        COMPILE("src/ring.c", "bin/ring.o") " && " LINK("bin/ring.o")},
       {.id = "other_data",
        "sed 's/= 1/= 2/' src/ring.c >obj/ring.c; " COMPILE("obj/ring.c",
                                                            "obj/ring.o") "; rm obj/ring.c",
        LINK("src/ring.c")},
       {.id = "optimised_at_linking", OBJECT " -flto", LINK("src/ring.c")},
       {.id = "both_optimised_at_linking",
        OBJECT " -flto",
        COMPILE("-flto src/ring.c", "bin/ring.o") " && " LINK("-flto bin/ring.o")},
       {.id = "longer_name",
        "echo 'int other(void) { return 1; }' >src/big-ring.c; " COMPILE("src/big-ring.c",
                                                                         "src/big-ring.o"),
        LINK("src/ring.c src/big-ring.o")},
       {.id = "same_name_in_one_folder",
        "echo 'int other(void) { return 1; }' >lib/ring.c; " COMPILE("lib/ring.c", "obj/ring.o"),
        LINK("src/ring.c obj/ring.o")},
       {.id = "same_name",
        "echo 'int other(void) { return 1; }' >lib/ring.c; " COMPILE("lib/ring.c", "lib/ring.o"),
        LINK("src/ring.c lib/ring.o")});

TEST(test_an_old_object_that_is_not_of_that_code_does_not_count, project, leftover) {
    build(project, "cc", leftover.before);
    ASSERT_SUMMARY(project_shell(project, LATER "touch src/ring.c; %s && runner", leftover.after),
                   "1 passed");
}
