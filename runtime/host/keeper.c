#include "runtime/host/keeper.h"

#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/case/slate.h"
#include "runtime/coverage/coverage.h"
#include "runtime/host/reporting.h"
#include "runtime/host/watch.h"
#include "runtime/platform/process.h"
#include "runtime/platform/reaper.h"
#include "runtime/platform/wakeups.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* Preparing to rewind costs about a third of a fork, so it stops for a while where it fails. */
    LONGEST_REWIND_PAUSE = 64
};

void keeper_refuse(int socket, int cause) {
    struct buffer out = {0};
    report_put(&out, &(struct report){.flags = REPORT_NOT_STARTED, .status = cause, .subject = ""});
    /* If the runner is gone, there is no one to tell. */
    (void)wire_send(socket, &out, -1);
    buffer_dispose(&out);
}

static int take_signals(struct keeper *keeper) {
    sigset_t signals;
    sigfillset(&signals);
    if (sigprocmask(SIG_SETMASK, &signals, &keeper->mask) != 0 ||
        sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &keeper->on_child) != 0) {
        return -1;
    }
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGUSR1);
    sigaddset(&signals, SIGTSTP);
    sigaddset(&signals, SIGCONT);
    keeper->signals = wakeup_open_signals(&signals);
    return keeper->signals < 0 ? -1 : 0;
}

static int set_up(struct keeper *keeper) {
    if (take_signals(keeper) != 0 || reaper_adopt() != 0 || slate_open() != 0) {
        return -1;
    }
    keeper->out.pipe = -1;
    keeper->err.pipe = -1;
    if (run_options.flags & RUN_NO_CAPTURE) {
        return 0;
    }
    if (output_open(&keeper->out, STDOUT_FILENO) != 0) {
        return -1;
    }
    return output_open(&keeper->err, STDERR_FILENO);
}

/* In the new worker: leave the case nothing of the keeper's, and a process group of its own. */
static _Noreturn void become_worker(const struct keeper *keeper) {
    const struct worker worker = {
        .mode = keeper->mode,
        .batch = &keeper->batch,
        .first = keeper->reported,
        .reports_each = keeper->is_careful,
        .socket = keeper->socket,
        .output_watch =
            keeper->mode == WORKER_IN_TURN ? output_watch(&keeper->out, &keeper->err) : -1,
    };
    process_close(keeper->signals);
    if (worker.mode != WORKER_STAGE) {
        process_close(keeper->socket);
    }
    if (keeper->out.pipe >= 0) {
        process_close(keeper->out.pipe);
        process_close(keeper->err.pipe);
    }
    bool has_own_handler = keeper->on_child.sa_handler != SIG_DFL;
    if (placement_release(&keeper->placement) != 0 ||
        (has_own_handler && sigaction(SIGCHLD, &keeper->on_child, NULL) != 0) ||
        process_stand_apart(&keeper->mask) != 0) {
        _exit(TINE_EXIT_INTERNAL);
    }
    worker_main(&worker);
}

static enum worker_mode choose_mode(struct keeper *keeper) {
    const struct batch *batch = &keeper->batch;
    if (keeper->is_stage) {
        return WORKER_STAGE;
    }
    if (batch->flags & BATCH_ONE_PROCESS) {
        return WORKER_IN_TURN;
    }
    if (!(run_options.flags & RUN_MAY_REWIND) || batch->count - keeper->reported < 2 ||
        batch_order(batch, keeper->reported).flags & ORDER_CALLS_SYSTEM || coverage_survey()) {
        return WORKER_SINGLE;
    }
    if (keeper->forks_until_rewind > 0) {
        keeper->forks_until_rewind--;
        return WORKER_SINGLE;
    }
    return WORKER_REWINDING;
}

static void pace_rewinding(struct keeper *keeper, uint32_t cases_run) {
    keeper->forks_until_rewind = cases_run > 1 ? 0 : keeper->rewind_pause;
    keeper->rewind_pause =
        cases_run > 1 ? 0 : MIN(2 * keeper->rewind_pause + 1, LONGEST_REWIND_PAUSE);
}

static void run_worker(struct keeper *keeper) {
    uint32_t first = keeper->reported;
    keeper->mode = choose_mode(keeper);
    slate_reset(first, keeper->batch.count);
    placement_settle(&keeper->placement, keeper->mode == WORKER_SINGLE);
    int64_t began = clock_now();
    keeper->worker = case_fork();
    if (keeper->worker == 0) {
        become_worker(keeper);
    }
    if (keeper->worker < 0) {
        reporting_not_started(keeper, errno);
        return;
    }
    int64_t took = clock_now() - began;
    keeper->fork_time = keeper->fork_time > 0 ? MIN(keeper->fork_time, took) : took;
    watch_worker(keeper);
    if (keeper->mode == WORKER_REWINDING) {
        pace_rewinding(keeper, keeper->reported - first);
    }
}

static void run_batch(struct keeper *keeper) {
    keeper->batch_began = clock_now();
    keeper->shared_at = keeper->batch_began;
    keeper->reported = 0;
    keeper->is_careful = false;
    if (keeper->is_stage) {
        keeper->batch.count = 2; /* its setup and its teardown */
        run_worker(keeper);
    }
    while (!keeper->is_stage && keeper->reported < keeper->batch.count) {
        run_worker(keeper);
    }
    reporting_flush(keeper);
}

void keeper_main(int socket, bool is_stage) {
    /* On the stack, since each other page that is written between two forks costs a fault. */
    struct keeper *keeper = &(struct keeper){.socket = socket, .is_stage = is_stage};
    if (set_up(keeper) != 0) {
        keeper_refuse(socket, errno);
        _exit(0);
    }
    while (batch_receive(&keeper->batch, socket)) {
        run_batch(keeper);
        if (is_stage) {
            break;
        }
    }
    _exit(0);
}
