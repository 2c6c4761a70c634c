#include "runtime/host/keeper.h"

#include "runtime/attempt/inherited_files.h"
#include "runtime/attempt/worker.h"
#include "runtime/case/run_options.h"
#include "runtime/case/slate.h"
#include "runtime/host/own_load.h"
#include "runtime/host/reporting.h"
#include "runtime/host/stage.h"
#include "runtime/host/supervision.h"
#include "runtime/platform/process.h"
#include "runtime/platform/reaper.h"
#include "runtime/platform/wakeups.h"
#include "runtime/steps/steps.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* Of one suite, by workers. Past this many a stage is cheaper. */
    MOST_LOADS = 3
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
    if (run_options.flags & RUN_NO_CAPTURE) {
        return 0;
    }
    return output_open(&keeper->out) == 0 ? output_open(&keeper->err) : -1;
}

/* In the new worker: leave the case nothing of the keeper's, and a process group of its own. */
static bool prepare_worker(const void *context) {
    const struct keeper *keeper = context;
    bool has_several = keeper->batch.flags & BATCH_ONE_PROCESS;
    worker_adopt(&(struct worker){
        .batch = &keeper->batch,
        .reports_each = keeper->is_careful,
        .sees_pipes = has_several,
        .pipes = {keeper->out.pipe, keeper->err.pipe},
    });
    process_close(keeper->signals);
    if (keeper->is_stage) {
        stage_adopt(keeper->socket);
    } else {
        process_close(keeper->socket);
    }
    if (keeper->host_socket >= 0) {
        process_close(keeper->host_socket);
    }
    if (keeper->out.pipe >= 0 && !has_several) {
        process_close(keeper->out.pipe);
        process_close(keeper->err.pipe);
    }
    bool has_own_handler = keeper->on_child.sa_handler != SIG_DFL;
    if ((has_own_handler && sigaction(SIGCHLD, &keeper->on_child, NULL) != 0) ||
        process_stand_apart(&keeper->mask) != 0) {
        _exit(TINE_EXIT_INTERNAL);
    }
    if (!inherited_files_take_up()) {
        return false;
    }
    if (keeper->batch.flags & BATCH_LOADS) {
        own_load(keeper->reported);
    }
    return true;
}

static void run_steps(void) {
    (void)steps_run(); /* the slate tells how they went */
}

static void run_worker(struct keeper *keeper) {
    const struct attempts attempts = {
        .first = keeper->reported,
        .end = keeper->batch.count,
        .batch = &keeper->batch,
        .share_state = keeper->is_stage || keeper->batch.flags & BATCH_ONE_PROCESS,
        .is_stage = keeper->is_stage,
        .prepare = prepare_worker,
        .context = keeper,
        .run = keeper->is_stage ? stage_main : run_steps,
    };
    slate_reset(attempts.first, attempts.end);
    atomic_store(&slate->is_loading, keeper->batch.flags & BATCH_LOADS);
    int64_t began = clock_now();
    keeper->worker = attempts_start(&keeper->history, &attempts);
    if (keeper->worker < 0) {
        reporting_not_started(keeper, errno);
        return;
    }
    int64_t took = clock_now() - began;
    keeper->fork_time = keeper->fork_time > 0 ? MIN(keeper->fork_time, took) : took;
    supervise_worker(keeper);
    attempts_note_end(&keeper->history, keeper->reported - attempts.first);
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
    bool loads = keeper->batch.flags & BATCH_LOADS;
    if (loads) { /* what the cases of another suite have taught does not hold for this one */
        keeper->history = (struct attempt_history){.placement = keeper->history.placement};
    }
    for (size_t workers = 0;
         !keeper->is_stage && !keeper->is_called_off && keeper->reported < keeper->batch.count;
         workers++) {
        if (loads && workers == MOST_LOADS) {
            reporting_give_back_unstarted(keeper);
        } else {
            run_worker(keeper);
        }
    }
    reporting_flush(keeper);
}

static struct keeper new_keeper(int socket, int host_socket, bool is_stage) {
    return (struct keeper){.socket = socket,
                           .host_socket = host_socket,
                           .signals = -1,
                           .is_stage = is_stage,
                           .out = {.stream = STREAM_OUT, .pipe = -1},
                           .err = {.stream = STREAM_ERR, .pipe = -1}};
}

static void serve(struct keeper *keeper) {
    if (set_up(keeper) != 0) {
        keeper_refuse(keeper->socket, errno);
        return;
    }
    while (!keeper->is_called_off && batch_receive(&keeper->batch, keeper->socket)) {
        run_batch(keeper);
        if (keeper->is_stage) {
            break;
        }
    }
}

void keeper_main(int socket, bool is_stage) {
    /* On the stack, since each other page that is written between two forks costs a fault. */
    struct keeper keeper = new_keeper(socket, -1, is_stage);
    serve(&keeper);
    _exit(0);
}

/* What was sent to the keeper must not reach the host. These calls cannot fail. */
static void give_signals_back(const struct keeper *keeper) {
    sigset_t all;
    sigfillset(&all);
    while (sigtimedwait(&all, NULL, &(struct timespec){0}) > 0) {
    }
    close(keeper->signals);
    sigaction(SIGCHLD, &keeper->on_child, NULL);
    sigprocmask(SIG_SETMASK, &keeper->mask, NULL);
}

void keeper_serve_in_host(int socket, int host_socket) {
    struct keeper keeper = new_keeper(socket, host_socket, false);
    serve(&keeper);
    placement_settle(&keeper.history.placement, false);
    give_signals_back(&keeper);
    output_close(&keeper.out);
    output_close(&keeper.err);
    batch_dispose(&keeper.batch);
    buffer_dispose(&keeper.outbox);
    buffer_dispose(&keeper.taken_journal);
}
