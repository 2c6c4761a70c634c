#include "runtime/attempt/attempt.h"

#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/rewind.h"
#include "runtime/sweep/sweep.h"

#include <sys/param.h>
#include <unistd.h>

enum {
    /* Preparing to rewind costs about a third of a fork, so it stops for a while where it fails. */
    LONGEST_REWIND_PAUSE = 64
};

static enum attempt_method own_method;

bool attempt_is_shared(void) {
    return own_method == ATTEMPT_SHARED;
}

static void make_attempt(const struct attempts *attempts, uint32_t index) {
    worker_begin(index);
    if (!attempt_is_shared()) {
        sweep_begin();
    }
    attempts->run();
    case_tear_down();
    sweep_conclude();
    checkers_conclude(TINE_BODY, attempt_is_shared() && worker_next_index() < attempts->end);
    worker_seal();
}

static bool has_next(const struct attempts *attempts) {
    return worker_next_index() < attempts->end && !checkers_are_spoiled();
}

static void make_rewound_attempt(const void *context, uint32_t number) {
    const struct attempts *attempts = context;
    make_attempt(attempts, attempts->first + number);
}

/* What the starting process has printed goes with the first attempt. */
static bool claim_rewound_attempt(const void *context, uint32_t finished_number) {
    return has_next(context) && coverage_set_aside() &&
           worker_claim_next(rewind_has_printed() ||
                             (finished_number == 0 && worker_has_printed()));
}

static void make_shared_attempts(const struct attempts *attempts) {
    case_expect_many();
    make_attempt(attempts, attempts->first);
    while (has_next(attempts)) {
        uint32_t next = worker_next_index();
        if (!worker_claim_next(worker_has_printed())) {
            return;
        }
        make_attempt(attempts, next);
    }
}

static _Noreturn void become_worker(const struct attempt_history *history,
                                    const struct attempts *attempts) {
    if (placement_release(&history->placement) != 0) {
        _exit(TINE_EXIT_INTERNAL);
    }
    case_adopt_process();
    own_method = attempts->prepare(attempts->context) ? history->method : ATTEMPT_ALONE;
    switch (own_method) {
    case ATTEMPT_ALONE:
        make_attempt(attempts, attempts->first);
        break;
    case ATTEMPT_REWOUND:
        rewind_repeat(make_rewound_attempt, claim_rewound_attempt, attempts);
        break;
    case ATTEMPT_SHARED:
        make_shared_attempts(attempts);
        break;
    }
    worker_exit();
}

static enum attempt_method choose_method(struct attempt_history *history,
                                         const struct attempts *attempts) {
    if (attempts->share_state) {
        return ATTEMPT_SHARED;
    }
    if (!(run_options.flags & RUN_MAY_REWIND) || attempts->end - attempts->first < 2) {
        return ATTEMPT_ALONE;
    }
    if (history->forks_until_rewind > 0) {
        history->forks_until_rewind--;
        return ATTEMPT_ALONE;
    }
    return coverage_begin_rewinding() ? ATTEMPT_REWOUND : ATTEMPT_ALONE;
}

pid_t attempts_start(struct attempt_history *history, const struct attempts *attempts) {
    history->method = choose_method(history, attempts);
    placement_settle(&history->placement, history->method == ATTEMPT_ALONE);

    /* The new process is no child of users' code, even if that is what forks it. */
    struct escape *call = case_swap_escape(NULL);
    pid_t pid = case_fork();
    if (pid == 0) {
        become_worker(history, attempts);
    }
    case_swap_escape(call);
    return pid;
}

void attempts_note_end(struct attempt_history *history, uint32_t count) {
    if (history->method == ATTEMPT_REWOUND) {
        coverage_end_rewinding();
        history->forks_until_rewind = count > 1 ? 0 : history->rewind_pause;
        history->rewind_pause =
            count > 1 ? 0 : MIN(2 * history->rewind_pause + 1, LONGEST_REWIND_PAUSE);
    }
}
