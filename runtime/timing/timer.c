#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/platform/process.h"
#include "runtime/platform/rewind.h"
#include "runtime/support/clock.h"
#include "runtime/timing/timing.h"

#include <pthread.h>
#include <tine.h>

/* Too short to hold another program's turn, and not worth the system calls that would tell. */
#define BRIEF_SPAN (MILLISECOND / 100)

/* What the calling thread has used. */
struct usage {
    bool is_known;
    int64_t processor_time;
    long sleeps;
};

static struct timer {
    enum {
        WHOLE_BODY,
        RUNNING,
        STOPPED
    } state;
    int64_t since;
    struct usage usage;
    pthread_t thread;
} timer __attribute__((aligned(_Alignof(struct timer)))); /* like `current` */

static void read_usage(void *out) {
    long sleeps = process_count_thread_sleeps();
    struct timespec used;
    if (sleeps >= 0 && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) == 0) {
        *(struct usage *)out = (struct usage){true, clock_nanoseconds(used), sleeps};
    }
}

static struct usage usage_now(void) {
    struct usage usage = {0};
    if (run_options.flags & RUN_MEASURE_WAITS) {
        rewind_overlook(read_usage, &usage);
    }
    return usage;
}

/* A thread that never slept was either running or waiting for a processor. */
static int64_t waited_within(int64_t span) {
    struct usage now = usage_now();
    bool is_comparable =
        now.is_known && timer.usage.is_known && pthread_equal(timer.thread, pthread_self());
    if (!is_comparable || now.sleeps != timer.usage.sleeps) {
        return 0;
    }
    int64_t ran = now.processor_time - timer.usage.processor_time;
    return ran < span ? span - ran : 0;
}

static void start(void) {
    timer.usage = usage_now();
    if (timer.usage.is_known) {
        timer.thread = pthread_self();
    }
    timer.since = clock_now();
}

void timer_begin_body(void) {
    timer.state = WHOLE_BODY;
    start();
}

void tine_timer_start(void) {
    if (current.phase == TINE_BODY && timer.state != RUNNING) {
        timer.state = RUNNING;
        start();
    }
}

void tine_timer_stop(void) {
    if (current.phase == TINE_BODY && timer.state != STOPPED) {
        int64_t span = clock_now() - timer.since;
        current.timed += span;
        current.waited += span < BRIEF_SPAN ? 0 : waited_within(span);
        timer.state = STOPPED;
    }
}
