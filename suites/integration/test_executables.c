/* An executable is its own host and keeper, and its cases print into one pair of pipes. */
#include "suites/integration/test_frameworks.h"

#include <signal.h>

MARK_FILE(slow);

/* clang-format off */
static const char signals_parent[] = "#include <signal.h>\n" CMOCKA_SOURCE(
    static void holds(void **state) { (void)state; assert_true(1); }
    static void signals(void **state) {
        (void)state;
        int number = atoi(getenv("SIGNAL"));
        kill(getppid(), number);
        while (number == SIGKILL) { pause(); }
    }
    int main(void) {
        const struct CMUnitTest tests[] = {{"before", holds}, {"signals", signals}, {"after", holds}};
        return cmocka_run_group_tests(tests, NULL, NULL);
    });

/* Each case prints its number in lines of seven bytes, and every seventh fails. */
static const char prints[] = CMOCKA_SOURCE(
    static int number;
    static void prints(void **state) {
        (void)state;
        static const int counts[] = {0, 1, 3, 600, 5000, 12000};
        int own = number++;
        for (int i = 0; i < (own % 7 == 6 ? 3 : counts[own * 5 % 11 % 6]); i++) {
            fprintf(i % 3 == 2 ? stderr : stdout, "<%04d>\n", own);
        }
        if (own == 40 && getenv("REOPENS")) {
            closefrom(3);
            for (int i = 0; i < 12; i++) { (void)fopen("/proc/self/exe", "r"); }
        }
        assert_int_not_equal(own % 7, 6);
    }
    int main(void) {
        struct CMUnitTest tests[70];
        for (int i = 0; i < 70; i++) { tests[i] = (struct CMUnitTest)cmocka_unit_test(prints); }
        return cmocka_run_group_tests(tests, NULL, NULL);
    });

/* With STOPS, the thread makes way for a fork, as those of OpenBLAS do. */
static const char ticking_library[] = "#include <pthread.h>\n" PLAIN_SOURCE(
    _Atomic int ticks;
    static pthread_t thread;
    static void *tick(void *unused) { for (;; ticks++) { usleep(1000); } return unused; }
    static void stop(void) { if (thread) { pthread_cancel(thread); pthread_join(thread, NULL); thread = 0; } }
    void start(void) { if (!thread) { pthread_create(&thread, NULL, tick, NULL); } }
    __attribute__((constructor)) static void begin(void) {
        start();
        if (getenv("STOPS")) { pthread_atfork(stop, NULL, NULL); }
    });

static const char waits_for_tick[] = CMOCKA_SOURCE(
    extern _Atomic int ticks;
    void start(void);
    static void waits(void **state) { start(); for (int first = ticks; ticks == first;) { usleep(1000); } }
    int main(void) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(waits)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    });

static const char logging_library[] = PLAIN_SOURCE(
    FILE *journal;
    __attribute__((constructor)) static void begin(void) { journal = fopen(getenv("LOG"), "w"); fputs("[", journal); }
    __attribute__((destructor)) static void end(void) { fputs("]", journal); });

static const char logs[] = CMOCKA_SOURCE(
    extern FILE *journal;
    static void logs(void **state) { fputs("row", journal); }
    int main(void) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(logs)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    });
/* clang-format on */

FIXTURE(struct project *, built, module) {
    struct project *made = project_new();
    build_executable(made, "test_signals", signals_parent, "-lcmocka");
    build_executable(made, "test_prints", prints, "-lcmocka");
    return made;
}

PARAMS(int, harmless, SIGSTOP, SIGTSTP, SIGTERM, SIGUSR1);

TEST(test_a_signal_to_its_parent_harms_no_case, built, harmless) {
    struct project *project = project_copy(built);
    project_setenv(project, "SIGNAL", formatted("%d", harmless));
    ASSERT_SUMMARY(RUNNER(project, "test_signals", "--repeat", "2"), "6 passed");
}

TEST(test_killing_its_parent_fails_that_case_alone, built) {
    struct project *project = project_copy(built);
    project_setenv(project, "SIGNAL", formatted("%d", SIGKILL));
    const struct run *run = RUNNER(project, "-v", "test_signals");
    ASSERT_VERDICT(run, "test_signals::tests::signals", "FAILED");
    ASSERT_SUMMARY(run, "1 failed, 2 passed");
}

PARAMS(const char *, variable, "NOTHING", "REOPENS");

TEST(test_a_failure_shows_its_own_output_and_no_other, built, variable) {
    struct project *project = project_copy(built);
    project_setenv(project, variable, "1");
    const struct run *run = RUNNER(project, "test_prints");
    ASSERT_SUMMARY(run, "10 failed, 60 passed");
    for (int number = 0; number < 70; number++) {
        ASSERT_EQ(run_count(run, formatted("<%04d>", number)), number % 7 == 6 ? 3 : 0);
    }
    ASSERT_EQ(run_count(run, "Running 1 test"), 10);
}

TEST(test_a_thread_of_its_library_is_there_for_its_tests, project) {
    build_executable(project, "libtick.so", ticking_library, "-shared -fPIC");
    build_executable(project, "test_a", waits_for_tick, "-L. -ltick -Wl,-rpath,$PWD -lcmocka");
    const struct run *run = RUNNER(project, "-v", "--timeout", "5");
    ASSERT_VERDICT(run, "test_a::main", "PASSED");
    ASSERT_OUTPUT(run, "a constructor starts a thread");
    project_setenv(project, "STOPS", "1");
    ASSERT_VERDICT(RUNNER(project, "-v", "--timeout", "5"), "test_a::tests::waits", "PASSED");
}

TEST(test_a_file_of_its_library_holds_one_run, project) {
    build_executable(project, "liblog.so", logging_library, "-shared -fPIC");
    build_executable(project, "test_a", logs, "-L. -llog -Wl,-rpath,$PWD -lcmocka");
    project_setenv(project, "LOG", "log");
    ASSERT_VERDICT(RUNNER(project, "-v"), "test_a::main", "PASSED");
    ASSERT_EQ(project_read(project, "log"), "[row]");
    project_setenv(project, "LOG", "/dev/null");
    ASSERT_VERDICT(RUNNER(project, "-v"), "test_a::tests::logs", "PASSED");
}
