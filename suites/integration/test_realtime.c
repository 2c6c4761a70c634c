/* ASSERT_REALTIME. */
#include "suites/integration/project.h"

#include <string.h>

MARK_FILE(integration, slow);

/* clang-format off */
static const char suite[] =
    "#include <math.h>\n#include <pthread.h>\n#include <time.h>\n#include <tine/audio.h>\n" SOURCE(
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static _Thread_local float history[4096];
    static void *volatile kept;
    static volatile int is_done;
    static __attribute__((noinline)) void copy_name(void) { kept = strdup("kick"); kept = kept; }
    static int leave_early(void) { ASSERT_REALTIME(return 1); return 0; }
    static void *churn(void *unused) { while (!is_done) { free(kept = malloc(9)); } return unused; }
    TEST(test_computes) {
        struct timespec now;
        for (int i = 0; i < 100; i++) {
            ASSERT_REALTIME(history[i] = sinf(i), clock_gettime(CLOCK_MONOTONIC, &now), free(kept));
        }
        ASSERT_REALTIME(ASSERT_REALTIME(ASSERT_EQ(pthread_mutex_trylock(&mutex), 0)));
        ASSERT_EQ(leave_early(), 1);
        free(kept = malloc(1));
    }
    TEST(test_beside_a_thread) {
        pthread_t thread;
        pthread_create(&thread, NULL, churn, NULL);
        for (int i = 0; i < 200; i++) { ASSERT_REALTIME(history[i] = sinf(i)); usleep(20); }
        is_done = 1;
        pthread_join(thread, NULL);
    }
    TEST(test_allocates) { ASSERT_REALTIME(copy_name()); puts("went on"); }
    TEST(test_frees) { kept = malloc(1); ASSERT_REALTIME(free(kept)); }
    TEST(test_locks) { ASSERT_REALTIME(pthread_mutex_lock(&mutex)); }
    TEST(test_draws) { ASSERT_REALTIME(history[0] = rand()); }
    TEST(test_calls) { EXPECT_REALTIME(getppid()); EXPECT_REALTIME(kept = malloc(1)); }
    TEST(test_crashes) { ASSERT_REALTIME(__builtin_trap()); });
/* clang-format on */

PARAMS(const char *, flags, "-O0", "-O2", "-fsanitize=address,undefined");

TEST(test_each_hazard_fails_its_case_alone, project, flags) {
    project_build(project, "test_a.so", suite, .packages = "tine-audio",
                  .flags = formatted("%s -g -lm", flags));
    const struct run *run = RUNNER(project, "-v", "-j1");
    if (strstr(run->out, "8 skipped")) {
        SKIP("system calls cannot be trapped here");
    }
    ASSERT_SUMMARY(run, "6 failed, 2 passed");
    ASSERT_VERDICT(run, "test_a.so::test_computes", "PASSED");
    ASSERT_VERDICT(run, "test_a.so::test_beside_a_thread", "PASSED");
    ASSERT_OUTPUT_MATCHES(run, "#[0-9] .*copy_name");
    ASSERT_OUTPUT(run, "ASSERT_REALTIME(free(kept)) failed: it uses the heap, in free");
    ASSERT_OUTPUT(run, "it takes a lock, in pthread_mutex_lock");
    ASSERT_OUTPUT(run, "it takes a lock, in rand");
    ASSERT_OUTPUT(run, "EXPECT_REALTIME(getppid()) failed: it makes system call");
    ASSERT_OUTPUT(run, "EXPECT_REALTIME(kept = malloc(1)) failed");
    ASSERT_OUTPUT(run, "test_crashes - crashed with SIGILL");
    ASSERT_NO_OUTPUT(run, "\nwent on");
}
