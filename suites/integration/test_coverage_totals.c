/* What the total of --cov takes in, and when --cov-fail-under may trust it. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

PARAMS(const char *, compiler, "gcc", "clang");

static const char calls_used[] = SOURCE(int used(void); TEST(test_it) { used(); });

static void write_function(const struct project *project, const char *folder, const char *name) {
    project_write(project, formatted("%s/%s.c", folder, name),
                  formatted("int %s(void) { return 1; }\n", name));
}

TEST(test_what_no_test_loads_counts_as_not_run, project, compiler) {
    static const char *const names[] = {"used", "member", "library", "deleted"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_function(project, "src", names[i]);
    }
    project_write(project, "src/tool.c", "int main(void) { return 0; }\n");
    ASSERT_STATUS(project_shell(project,
                                "mkdir out && cd out && %1$s --coverage -fPIC -c ../src/*.c && "
                                "ar rc libcode.a used.o member.o && rm ../src/deleted.c && "
                                "%1$s --coverage tool.o -o tool && ./tool && test -s tool.gcda",
                                compiler),
                  0);
    project_build(project, "test_a.so", calls_used, .compiler = compiler,
                  .flags = "--coverage out/libcode.a");
    project_build(project, "test_b.so",
                  SOURCE(TEST(test_other){}), .compiler = compiler, .flags = "--coverage");
    const struct run *run = RUNNER(project, "--cov", "--cov-fail-under=34", "-k", "test_it");
    ASSERT_OUTPUT_MATCHES(run, "^src/used.c +1 +1 +100%$");
    ASSERT_OUTPUT_MATCHES(run, "^src/member.c +1 +0 +0%$");
    ASSERT_OUTPUT_MATCHES(run, "^src/library.c +1 +0 +0%$");
    ASSERT_OUTPUT_MATCHES(run, "^src/tool.c +1 +0 +0%$");
    ASSERT_OUTPUT_MATCHES(run, "^test_b.c +1 +0 +0%$");
    ASSERT_OUTPUT(run, "coverage is 33.33%, less than 34%");
    ASSERT_SUMMARY(run, "1 passed, 1 deselected, 1 error");
    ASSERT_STATUS(run, 1);
}

TEST(test_other_builds_and_compiler_probes_add_nothing, project, compiler) {
    project_write(project, "source/used.c",
                  "int used(void) { return 1; }\n"
                  "#ifdef EXTRA\nint extra(void) { return 1; }\n#endif\n");
    write_function(project, "source", "member");
    project_write(project, "source/CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.18)\nproject(p C)\n"
                  "add_library(code STATIC used.c)\nadd_library(more STATIC member.c)\n");
    ASSERT_STATUS(project_shell(project,
                                "export CC=%s CFLAGS='--coverage -fPIC' && "
                                "cmake -S source -B outside && cmake --build outside && "
                                "CFLAGS=\"$CFLAGS -DEXTRA\" cmake -S source -B source/other && "
                                "cmake --build source/other --target code",
                                compiler),
                  0);
    project_build(project, "outside/test_a.so", calls_used, .compiler = compiler,
                  .flags = "--coverage outside/libcode.a");
    const struct run *run = project_shell(project, "cd source && runner --cov ../outside");
    ASSERT_SUMMARY(run, "1 passed");
    ASSERT_OUTPUT_MATCHES(run, "^used.c +1 +1 +100%$");
    ASSERT_OUTPUT_MATCHES(run, "^member.c +1 +0 +0%$");
    ASSERT_OUTPUT_MATCHES(run, "^TOTAL +2 +1 ");
}

TEST(test_a_second_variant_in_the_same_build_counts, project, compiler) {
    project_write(project, "src/used.c",
                  "#ifdef WIDE\nint wide(void) { return 1; }\n"
                  "#else\nint used(void) { return 1; }\n#endif\n");
    ASSERT_STATUS(project_shell(project,
                                "%1$s --coverage -fPIC -c src/used.c && "
                                "%1$s --coverage -DWIDE -c src/used.c -o wide.o",
                                compiler),
                  0);
    project_build(project, "test_a.so", calls_used, .compiler = compiler,
                  .flags = "--coverage used.o");
    ASSERT_OUTPUT_MATCHES(RUNNER(project, "--cov=src"), "^src/used.c +2 +1 +50%$");
}

struct plain_code {
    const char *id;
    const char *build;
    const char *link;
};

PARAMS(struct plain_code, plain, {"object", "-g -c", "plain"}, {"no-debug-info", "-c", "plain"},
       {"library", "-shared", "./plain"}, {"stripped", "-shared -s", "./plain"});

TEST(test_code_without_counters_fails_a_threshold, project, compiler, plain) {
    write_function(project, "src", "used");
    ASSERT_STATUS(project_shell(project, "%s -fPIC %s src/used.c -o plain", compiler, plain.build),
                  0);
    project_build(project, "test_a.so", calls_used, .compiler = compiler,
                  .flags = formatted("--coverage %s", plain.link));
    const struct run *run = RUNNER(project, "--cov", "--cov-fail-under=100");
    ASSERT_OUTPUT(run, "the total leaves out src/used.c\n");
    ASSERT_STATUS(run, 1);
}

TEST(test_one_source_without_counters_is_named_until_it_is_excluded, project, compiler) {
    write_function(project, "src", "used");
    write_function(project, "src", "plain");
    write_function(project, "src", "for_another_system");
    write_function(project, "tests", "helper");
    project_write(project, "src/table.c", "const int table[] = {1};\n");
    project_write(project, "src/off.c", "#if 0\nint used(void) { return 2; }\n#endif\nint off;\n");
    ASSERT_STATUS(project_shell(project,
                                "%1$s -g -fPIC -c src/plain.c tests/helper.c && "
                                "%1$s -g -fPIC -c --coverage src/used.c src/table.c src/off.c",
                                compiler),
                  0);
    project_build(project, "out/test_a.so", calls_used, .compiler = compiler,
                  .flags = "--coverage *.o");
    const struct run *run = RUNNER(project, "--cov");
    ASSERT_OUTPUT(run, "the total leaves out src/plain.c\n");
    ASSERT_SUMMARY(run, "1 passed, 1 warning");
    run = project_shell(project, "cd out && runner --cov=../src --cov-fail-under=100");
    ASSERT_OUTPUT_MATCHES(run, "the total leaves out .*src/plain.c$");
    ASSERT_STATUS(run, 1);
    project_write(project, "gcovr.cfg", "exclude = src/plain\\.c\n");
    ASSERT_SUMMARY(RUNNER(project, "--cov", "--cov-fail-under=100"), "1 passed");
}

static void build_covered(const struct project *project) {
    write_function(project, "src", "used");
    project_build(project, "test_a.so", calls_used, .flags = "--coverage src/used.c");
}

TEST(test_a_suite_that_counts_nothing_fails_a_threshold, project) {
    build_covered(project);
    project_build(project, "test_b.so", SOURCE(TEST(test_other){}));
    ASSERT_SUMMARY(RUNNER(project, "--cov"), "2 passed, 1 warning");
    const struct run *run = RUNNER(project, "--cov", "--cov-fail-under=1");
    ASSERT_OUTPUT(run, "test_b.so and its libraries count nothing");
    ASSERT_STATUS(run, 1);
}

TEST(test_lost_notes_fail_a_threshold, project) {
    build_covered(project);
    ASSERT_STATUS(project_shell(project, "rm *test_a.gcno"), 0);
    const struct run *run = RUNNER(project, "--cov", "--cov-fail-under=1");
    ASSERT_OUTPUT(run, "test_a.gcno is missing");
    ASSERT_STATUS(run, 1);
}

PARAMS(const char *, part, "--shard=1/1", "--lf", "--changed");

TEST(test_a_threshold_is_refused_for_a_part_of_the_cases, project, part) {
    build_covered(project);
    const struct run *run = RUNNER(project, "--cov", "--cov-fail-under=50", part);
    ASSERT_OUTPUT(run, "--cov-fail-under cannot judge");
    ASSERT_STATUS(run, 4);
    ASSERT_STATUS(RUNNER(project, "--cov", "--cov-fail-under=50", part, "--cov-fail-under=0"), 0);
}

TEST(test_a_threshold_judges_a_run_under_x_if_it_is_whole, project) {
    write_function(project, "src", "used");
    project_build(project, "test_a.so",
                  SOURCE(int used(void); TEST(test_first) { ASSERT(!getenv("BREAK")); } TEST(
                      test_second) { getenv("USE") && used(); }),
                         .flags = "--coverage src/used.c");
    const struct run *run = RUNNER(project, "--cov=src", "--cov-fail-under=50", "-x", "-j1");
    ASSERT_OUTPUT(run, "coverage is 0.00%");
    ASSERT_STATUS(run, 1);
    project_setenv(project, "BREAK", "1");
    run = RUNNER(project, "--cov=src", "--cov-fail-under=50", "-x", "-j1");
    ASSERT_NO_OUTPUT(run, "coverage is");
    ASSERT_STATUS(run, 1);
}
