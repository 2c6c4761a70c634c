#include "runtime/host/supervision.h"

#include "runtime/attempt/crash.h"
#include "runtime/case/run_options.h"
#include "runtime/case/slate.h"
#include "runtime/host/reporting.h"
#include "runtime/platform/process.h"
#include "runtime/platform/reaper.h"
#include "runtime/platform/wakeups.h"
#include "runtime/support/clock.h"

#include <poll.h>
#include <sys/param.h>
#include <unistd.h>

/* A case this long, or a batch this old, frees the waiting orders for other lanes. */
#define LONG_CASE (5 * MILLISECOND)
#define LONG_BATCH (20 * MILLISECOND)
/* A longer gap between two looks means that we were stopped, and the case probably was too. */
#define LONGEST_TICK (500 * MILLISECOND)
/* For an overdue worker to say where it is; for a failed one to finish. */
#define TRACE_GRACE (300 * MILLISECOND)
#define ENDING_GRACE (2 * SECOND)

enum {
    FORKS_WORTH_OF_WORK = 30,
    SHORT_TICK_MS = 5,
    LONG_TICK_MS = 25,
    /* A case that overran its deadline and ended within one tick would pass. */
    LAST_TICK_MS = 1,
    /* Often enough that a worker with very quick cases does not fill the slate and wait. */
    DRAINING_TICK_MS = 1,
    /* Small writes are left to gather for a moment, so that each does not wake us. */
    GATHER_MS = 1,
    LARGE_OUTPUT = 16 << 10
};

struct supervision {
    struct keeper *keeper;
    bool has_exited;
    int status;
    bool is_released; /* the runner has told a stage to tear down */
    bool is_gathering;
    bool is_paused;

    uint32_t timed_order;
    unsigned clock_starts;
    int64_t looked_at;
    int64_t spent;
    bool is_nearly_due;
    int64_t kill_at; /* in time spent; 0 if not set */
    uint32_t flags;
};

/* The process in which the current case runs. Nothing on the slate is taken on trust. */
static pid_t process_of_case(const struct keeper *keeper) {
    pid_t attempt = atomic_load(&slate->attempt);
    return attempt > 1 && process_parent_of(attempt) == keeper->worker ? attempt : keeper->worker;
}

static void send_signal(const struct supervision *supervision, pid_t pid, int signal) {
    if (pid > 1 && !supervision->has_exited) {
        /* It is not reaped, so the worst case is that it is dead already. Only the main thread can
         * say where the case is, but others may outlive it. */
        (void)(signal == SIGNAL_OVERDUE ? process_signal_main_thread(pid, signal)
                                        : kill(pid, signal));
    }
}

static bool is_serving(const struct supervision *supervision) {
    return supervision->keeper->is_stage && supervision->keeper->reported > 0 &&
           !supervision->is_released;
}

static uint32_t end_leftovers(const struct keeper *keeper, int grace_ms) {
    uint32_t unadopted = reaper_is_adopting() ? 0 : reaper_end_group(keeper->worker, grace_ms);
    return unadopted + reaper_end_all(grace_ms);
}

static void call_off(struct supervision *supervision) {
    send_signal(supervision, supervision->keeper->worker, SIGKILL);
    end_leftovers(supervision->keeper, 0);
    reporting_catch_up(supervision->keeper);
}

static void read_signals(struct keeper *keeper) {
    struct received_signal pending[4];
    size_t count = wakeup_take_signals(pending, COUNT_OF(pending), keeper->signals);
    for (size_t i = 0; i < count; i++) {
        if (pending[i].number == SIGCONT) {
            keeper->is_paused = false;
        } else if (pending[i].number == SIGTSTP && pending[i].sender != keeper->worker) {
            keeper->is_paused = true;
        }
    }
}

/* A new worker may not have its group yet; then the next look tries again. */
static void pass_pause_on(struct supervision *supervision) {
    const struct keeper *keeper = supervision->keeper;
    int signal = keeper->is_paused ? SIGTSTP : SIGCONT;
    if (supervision->is_paused != keeper->is_paused && keeper->worker > 1 &&
        kill(-keeper->worker, signal) == 0) {
        supervision->is_paused = keeper->is_paused;
        (void)kill(-process_of_case(keeper), signal);
    }
}

static void reap(struct supervision *supervision) {
    int status = 0;
    for (pid_t pid; !supervision->has_exited && (pid = process_reap(&status)) > 0;) {
        if (pid == supervision->keeper->worker) {
            supervision->has_exited = true;
            supervision->status = status;
        }
    }
}

static void read_output(struct supervision *supervision) {
    size_t size = output_drain(&supervision->keeper->out) + output_drain(&supervision->keeper->err);
    supervision->is_gathering = size < LARGE_OUTPUT;
}

static int tick_ms(const struct supervision *supervision) {
    if (supervision->is_gathering) {
        return GATHER_MS;
    }
    if (is_serving(supervision)) {
        return -1;
    }
    if (supervision->is_nearly_due) {
        return LAST_TICK_MS;
    }
    if (supervision->spent >= LONG_CASE) {
        return LONG_TICK_MS;
    }
    return supervision->keeper->batch.count > SLATE_SLOTS ? DRAINING_TICK_MS : SHORT_TICK_MS;
}

static void await_news(struct supervision *supervision) {
    const struct keeper *keeper = supervision->keeper;
    struct pollfd sources[] = {
        {keeper->socket, supervision->is_released ? 0 : POLLRDHUP, 0},
        {keeper->signals, POLLIN, 0},
        {keeper->out.pipe, POLLIN, 0},
        {keeper->err.pipe, POLLIN, 0},
    };
    int ready =
        poll(sources, supervision->is_gathering ? 2 : COUNT_OF(sources), tick_ms(supervision));
    supervision->is_gathering = false;
    if (ready <= 0) {
        return;
    }
    if (sources[0].revents == POLLRDHUP && is_serving(supervision)) {
        supervision->is_released = true;
        supervision->looked_at = clock_now();
    } else if (sources[0].revents) {
        supervision->keeper->is_called_off = true;
        return;
    }
    if (sources[1].revents) {
        read_signals(supervision->keeper);
        reap(supervision);
    }
    if (sources[2].revents || sources[3].revents) {
        read_output(supervision);
    }
}

static void answer_worker(struct supervision *supervision) {
    struct keeper *keeper = supervision->keeper;
    enum slate_request request = atomic_load(&slate->request);
    /* The worker may have gone on since our last look; now that it waits, look again. */
    if (request == REQUEST_NONE || supervision->flags != 0 || !reporting_catch_up(keeper)) {
        return;
    }
    if (request == REQUEST_REPORT && reporting_is_due(keeper)) {
        reporting_current(keeper, (struct report){.flags = keeper->is_stage ? REPORT_SERVING : 0});
    } else if (request == REQUEST_TAKE_JOURNAL) {
        reporting_take_journal(keeper);
    } else if (request == REQUEST_DEBUGGER && run_options.flags & RUN_DEBUGGER) {
        reporting_ask_for_debugger(keeper, process_of_case(keeper));
    } else if (request >= REQUEST_START_RECORDING) {
        output_serve(&keeper->out, request, process_of_case(keeper));
        output_serve(&keeper->err, request, process_of_case(keeper));
    }
    slate_answer();
}

static void count_time(struct supervision *supervision) {
    int64_t now = clock_now();
    unsigned clock_starts = atomic_load(&slate->clock_starts);
    if (supervision->timed_order != supervision->keeper->reported ||
        (supervision->clock_starts != clock_starts && supervision->flags == 0)) {
        supervision->clock_starts = clock_starts;
        supervision->timed_order = supervision->keeper->reported;
        supervision->spent = 0;
        supervision->kill_at = 0;
    } else if (!is_serving(supervision) && !supervision->is_paused) {
        supervision->spent += MIN(now - supervision->looked_at, LONGEST_TICK);
    }
    supervision->looked_at = now;
}

static int64_t time_limit(const struct supervision *supervision) {
    int64_t limit = atomic_load(&slate->time_limit);
    return limit < 0 ? batch_order(&supervision->keeper->batch, supervision->timed_order).timeout
                     : limit;
}

/* A worker that has a child run the case lives on, and tells itself how that ended. */
static void stop_case(struct supervision *supervision, enum report_flags why) {
    pid_t pid = process_of_case(supervision->keeper);
    if (pid == supervision->keeper->worker) {
        supervision->flags |= why;
        slate_close();
    }
    if (why == REPORT_TIMED_OUT) {
        atomic_store(&slate->is_overdue, true);
        send_signal(supervision, pid, SIGNAL_OVERDUE);
        send_signal(supervision, pid, SIGCONT);
    } else {
        send_signal(supervision, pid, SIGKILL);
    }
}

static void keep_deadline(struct supervision *supervision) {
    int64_t limit = time_limit(supervision);
    supervision->is_nearly_due =
        limit > 0 && limit - supervision->spent < LONG_TICK_MS * MILLISECOND;
    if (supervision->kill_at == 0 && atomic_load(&slate->is_ending) &&
        !(run_options.flags & RUN_DEBUGGER)) {
        supervision->kill_at = supervision->spent + ENDING_GRACE;
    } else if (supervision->kill_at == 0 && limit > 0 && supervision->spent > limit) {
        supervision->kill_at = supervision->spent + TRACE_GRACE;
        stop_case(supervision, REPORT_TIMED_OUT);
    } else if (supervision->kill_at > 0 && supervision->spent > supervision->kill_at) {
        supervision->kill_at = supervision->spent + ENDING_GRACE;
        stop_case(supervision, REPORT_CUT_SHORT);
    }
}

/* What is given back needs another fork, which is dear under a large fixture. */
static bool is_worth_sharing(const struct supervision *supervision) {
    const struct keeper *keeper = supervision->keeper;
    int64_t age = supervision->looked_at - keeper->batch_began;
    return !keeper->is_stage && !(keeper->batch.flags & (BATCH_ONE_PROCESS | BATCH_LOCKED)) &&
           age > MIN(FORKS_WORTH_OF_WORK * keeper->fork_time, LONGEST_TICK);
}

static void share_work(struct supervision *supervision) {
    struct keeper *keeper = supervision->keeper;
    if (supervision->spent < LONG_CASE && supervision->looked_at - keeper->shared_at < LONG_BATCH) {
        return;
    }
    if (is_worth_sharing(supervision)) {
        reporting_give_back(keeper);
    }
    reporting_flush(keeper);
    /* A batch that is kept would otherwise wake the runner for each case from now on. */
    keeper->shared_at = supervision->looked_at;
}

static void report_end(struct supervision *supervision) {
    struct keeper *keeper = supervision->keeper;
    struct report report = {.flags = supervision->flags,
                            .status = supervision->status,
                            .limit_ns = (uint64_t)time_limit(supervision)};
    /* A case that does not complete cannot tell its own times. */
    count_time(supervision);
    report.elapsed_ns = (uint64_t)supervision->spent;
    report.timed_ns = slate->phase == TINE_BODY ? report.elapsed_ns : 0;
    report.leftovers = end_leftovers(keeper, supervision->flags != 0 ? 0 : LEFTOVER_GRACE_MS);
    output_restore(&keeper->out);
    output_restore(&keeper->err);

    bool is_damaged = supervision->flags & REPORT_DAMAGED || !reporting_catch_up(keeper) ||
                      (!reporting_is_due(keeper) && keeper->reported == slate_first_order());
    bool runs_many = keeper->history.method != ATTEMPT_ALONE && !keeper->is_stage;
    if (keeper->batch.flags & BATCH_LOADS && atomic_load(&slate->is_loading)) {
        reporting_discard(keeper);
        reporting_give_back_unstarted(keeper);
    } else if (is_damaged && runs_many && !keeper->is_careful) {
        /* Any of the unreported cases may have done it. Run them again so as to know which. */
        keeper->is_careful = true;
        reporting_discard(keeper);
    } else if (is_damaged && keeper->reported < keeper->batch.count) {
        report.flags |= REPORT_DAMAGED;
        reporting_current(keeper, report);
    } else if (!is_damaged && reporting_is_due(keeper)) {
        reporting_current(keeper, report);
    }
}

void supervise_worker(struct keeper *keeper) {
    struct supervision supervision = {.keeper = keeper,
                                      .timed_order = keeper->reported,
                                      .clock_starts = slate->clock_starts,
                                      .looked_at = clock_now()};
    while (!supervision.has_exited) {
        await_news(&supervision);
        if (keeper->is_called_off) {
            call_off(&supervision);
            return;
        }
        if (!reporting_catch_up(keeper)) {
            supervision.flags |= REPORT_DAMAGED;
            send_signal(&supervision, keeper->worker, SIGKILL);
        } else if (!supervision.has_exited) {
            answer_worker(&supervision);
            count_time(&supervision);
            keep_deadline(&supervision);
            pass_pause_on(&supervision);
        }
        share_work(&supervision);
    }
    report_end(&supervision);
}
