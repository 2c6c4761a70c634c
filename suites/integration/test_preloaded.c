/* A suite with its own malloc is loaded before Tine can watch it, and is judged as any other. */
#include "suites/integration/project.h"

MARK_FILE(integration, slow);

/* clang-format off */
static const char allocating[] = "#include <fcntl.h>\n#include <pthread.h>\n" SOURCE(
    void *__libc_malloc(size_t size);
    void *malloc(size_t size) { return __libc_malloc(size); }
    static int live;
    static void verify(void) { if (live) { abort(); } }
    PARAMS(int, row, 1, 2););

static const char with_fixture[] = SOURCE(
    static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    FIXTURE(int, holder, module) { return pthread_mutex_lock(&mutex); }
    TEST(holds, holder) { ASSERT_EQ(pthread_mutex_trylock(&mutex), 0); }
    TEST(untidy) { atexit(verify); live++; });

static const char with_files[] = SOURCE(
    static FILE *rows;
    static int input;
    __attribute__((constructor)) static void begin(void) {
        input = open("input", O_RDONLY);
        rows = fopen("rows", "w");
        fputs("[", rows);
    }
    __attribute__((destructor)) static void end(void) { fputs("]", rows); }
    TEST(copies, row) { char first = 0; read(input, &first, 1); fputc(first, rows); });

static const char with_check[] = SOURCE(
    __attribute__((destructor)) static void end(void) { verify(); }
    TEST(leaves, row) { live = row - 1; });

static const char with_background[] = SOURCE(
    static void *idle(void *unused) { pause(); return unused; }
    __attribute__((constructor)) static void begin(void) {
        pthread_t thread;
        if (getenv("THREAD")) { pthread_create(&thread, NULL, idle, NULL); }
        if (getenv("TIMER")) { alarm(100); }
        if (getenv("JOINED")) { pthread_create(&thread, NULL, (void *)getpid, NULL); pthread_join(thread, NULL); }
    }
    TEST(needs_it) { ASSERT(getpid() > 0); }
    int main(void) { return 0; });
/* clang-format on */

static void build(struct project *project, const char *tests) {
    skip_if_sanitized("the sanitizer's allocator comes first");
    project_build(project, "test_a.so", formatted("%s\n%s", allocating, tests),
                  .flags = "-w -D_GNU_SOURCE -Wl,-z,lazy");
}

TEST(test_its_locks_and_exit_handlers_are_seen, project) {
    build(project, with_fixture);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_VERDICT(run, "test_a.so::holds", "PASSED");
    ASSERT_VERDICT(run, "test_a.so::untidy", "ERROR");
}

TEST(test_the_files_of_its_constructors_are_its_cases, project) {
    build(project, with_files);
    project_write(project, "input", "ab");
    ASSERT_SUMMARY(RUNNER(project, "-j1"), "2 passed");
    ASSERT_EQ(project_read(project, "rows"), "[aa]");
}

TEST(test_its_destructor_judges_each_case, project) {
    build(project, with_check);
    const struct run *run = RUNNER(project, "-v");
    ASSERT_SUMMARY(run, "1 passed, 1 error");
    ASSERT_VERDICT(run, "test_a.so::leaves[2]", "ERROR");
}

PARAMS(const char *, background, "THREAD", "TIMER");

TEST(test_no_case_runs_without_what_its_constructors_started, project, background) {
    build(project, with_background);
    project_setenv(project, "JOINED", "1");
    ASSERT_SUMMARY(RUNNER(project, "-v"), "2 passed");
    project_setenv(project, background, "1");
    const struct run *run = RUNNER(project, "-v");
    ASSERT_SUMMARY(run, "2 errors");
    ASSERT_OUTPUT(run, "start it in a fixture instead");
}

MARK(test_valgrind_can_start_it_without_a_run_path, requires_program("valgrind"));
TEST(test_valgrind_can_start_it_without_a_run_path, project) {
    build(project, "TEST(passes) { ASSERT(getpid() > 0); }");
    ASSERT_STATUS(project_shell(project, "cc -shared -fPIC test_a.c -o test_a.so "
                                         "$(pkg-config --cflags --libs-only-L tine) -ltine"),
                  0);
    ASSERT_SUMMARY(RUNNER(project, "--valgrind"), "1 passed");
}
