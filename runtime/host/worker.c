#include "runtime/host/worker.h"

#include "runtime/attempt/inherited_files.h"
#include "runtime/case/case.h"
#include "runtime/case/slate.h"
#include "runtime/checkers/checkers.h"
#include "runtime/coverage/coverage.h"
#include "runtime/host/stage.h"
#include "runtime/platform/process.h"
#include "runtime/platform/rewind.h"
#include "runtime/platform/wakeups.h"
#include "runtime/steps/steps.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct worker *self;
static uint32_t in_hand; /* the index of the order; for a stage, 1 once it has served */

static void end_order(uint32_t index) {
    case_tear_down();
    checkers_conclude(TINE_BODY, worker_is_shared());
    slate_seal(index, case_end());
}

static void run_case(const void *context, uint32_t turn) {
    const struct worker *worker = context;
    case_begin(worker->batch, worker->first + turn);
    steps_run();
    end_order(worker->first + turn);
}

/* The keeper raises its flag before it reads, so one of the two looks sees any output. If the case
 * has closed the descriptor, every look says yes. */
static bool has_printed(const struct worker *worker) {
    return wakeup_is_ready(worker->output_watch) || atomic_load(&slate->holds_output);
}

static bool needs_keeper(const struct worker *worker, uint32_t index) {
    return worker->reports_each || slate_is_full(index) || atomic_load(&slate->flags) != 0 ||
           atomic_load(&slate->journal_size) != 0 ||
           (worker->mode == WORKER_IN_TURN ? has_printed(worker) : rewind_has_printed());
}

static bool take_next_case(const void *context, uint32_t finished_turn) {
    const struct worker *worker = context;
    uint32_t finished = worker->first + finished_turn;
    if (finished + 1 >= worker->batch->count || checkers_are_spoiled()) {
        return false;
    }
    if (needs_keeper(worker, finished)) {
        slate_ask(REQUEST_REPORT);
    }
    return slate_claim(finished + 1);
}

static void run_in_turn(const struct worker *worker) {
    case_expect_many();
    do {
        case_begin(worker->batch, in_hand);
        steps_run();
        end_order(in_hand);
    } while (take_next_case(worker, in_hand++ - worker->first));
}

bool worker_is_shared(void) {
    return self->mode == WORKER_IN_TURN || self->mode == WORKER_STAGE;
}

struct wire worker_next_steps(void) {
    bool has_next = self->mode == WORKER_IN_TURN && in_hand + 1 < self->batch->count;
    return has_next ? batch_order(self->batch, in_hand + 1).steps : (struct wire){0};
}

bool worker_go_on(void) {
    end_order(in_hand);
    if (!take_next_case(self, in_hand - self->first)) {
        return false;
    }
    case_begin(self->batch, ++in_hand);
    return true;
}

static ino_t inode_of(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

/* A thread that has just been joined may be listed a moment longer. */
static bool has_more_threads_than(size_t count) {
    for (int look = 0; look < 5 && process_count_threads() > count; look++) {
        usleep(1000);
    }
    return process_count_threads() > count;
}

static bool set_up_stage(const struct worker *worker) {
    size_t threads = process_count_threads();
    ino_t socket = inode_of(worker->socket);
    if (!steps_run()) {
        return false;
    }
    if (has_more_threads_than(threads) || inode_of(worker->socket) != socket ||
        process_has_timers() || !inherited_files_note()) {
        atomic_fetch_or(&slate->flags, REPORT_UNSHAREABLE);
        return false;
    }
    checkers_conclude(current.phase, false);
    return !case_has_failed();
}

struct goal worker_serve(void) {
    checkers_collect();
    slate_seal(in_hand, case_end());
    slate_ask(REQUEST_REPORT);
    slate_claim(++in_hand);
    case_enter(TINE_TEARDOWN, current.order.name);
    /* Under a `main` we are inside a call of users' code, but the keepers are no children of it. */
    struct escape *call = case_swap_escape(NULL);
    struct goal goal = stage_serve(self->socket);
    stage_await_keepers();
    case_swap_escape(call);
    if (goal.round != ROUND_NO_MORE) {
        slate_ask(REQUEST_RESUME);
        in_hand = 0;
    }
    if (current.order.flags & ORDER_RUNS_MAIN) {
        case_begin(self->batch, in_hand);
    }
    return goal;
}

void worker_end_turn(void) {
    end_order(in_hand);
    if (checkers_are_spoiled()) {
        _exit(0);
    }
}

/* The cases of a `main` share the positions of its files, as they do under its own framework. */
static void run_stage(const struct worker *worker) {
    case_begin(worker->batch, 0);
    if (current.order.flags & ORDER_RUNS_MAIN) {
        steps_run();
    } else if (set_up_stage(worker)) {
        worker_serve();
        inherited_files_catch_up();
    }
    case_tear_down();
    checkers_collect();
    slate_seal(in_hand, case_end());
}

void worker_main(const struct worker *worker) {
    self = worker;
    in_hand = worker->first;
    case_adopt_process();
    bool is_sound = inherited_files_take_up();
    switch (is_sound || worker->mode == WORKER_STAGE ? worker->mode : WORKER_SINGLE) {
    case WORKER_SINGLE:
        run_case(worker, 0);
        break;
    case WORKER_REWINDING:
        rewind_repeat(run_case, take_next_case, worker);
        break;
    case WORKER_IN_TURN:
        run_in_turn(worker);
        break;
    case WORKER_STAGE:
        run_stage(worker);
        break;
    }
    coverage_write();
    _exit(0);
}
