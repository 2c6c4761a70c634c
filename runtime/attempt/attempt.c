#include "runtime/attempt/attempt.h"

#include "runtime/attempt/held_output.h"
#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/coverage/coverage.h"
#include "runtime/mock/mock.h"
#include "runtime/platform/rewind.h"
#include "runtime/sweep/sweep.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* Preparing to rewind costs about a third of a fork, so it stops for a while where it fails. */
    LONGEST_REWIND_PAUSE = 64
};

static enum attempt_method own_method;
static const char *cause_of_fork;

bool attempt_is_shared(void) {
    return own_method == ATTEMPT_SHARED;
}

static void tell_of_fork(const char *cause) {
    if (run_options.flags & RUN_TELL_FORKS && !attempt_is_shared() &&
        !(current.order.flags & (ORDER_LISTS | ORDER_IS_DRIVEN))) {
        journal_add(&(struct entry){.kind = ENTRY_FORK}, "%s", cause);
    }
}

static void note_obstacle(const char *obstacle) {
    if (run_options.flags & RUN_TELL_FORKS) {
        snprintf(slate->obstacle, sizeof slate->obstacle, "%s", obstacle ? obstacle : "");
    }
}

static void make_attempt(const struct attempts *attempts, uint32_t index) {
    worker_begin(index);
    mock_inherit(attempts->is_stage);
    if (!attempt_is_shared()) {
        sweep_begin();
    }
    tell_of_fork(index == attempts->first ? cause_of_fork : "");
    attempts->run();
    case_tear_down();
    held_output_check();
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
                             (finished_number == 0 && worker_batch()->flags & BATCH_ONE_PROCESS));
}

static void make_shared_attempts(const struct attempts *attempts) {
    case_expect_many();
    make_attempt(attempts, attempts->first);
    while (has_next(attempts)) {
        uint32_t next = worker_next_index();
        if (!worker_claim_next(true)) {
            return;
        }
        make_attempt(attempts, next);
    }
}

static const char *find_cause_of_fork(const struct attempt_history *history) {
    if (!(run_options.flags & RUN_MAY_REWIND)) {
        return "the options or ThreadSanitizer";
    }
    return *history->obstacle ? history->obstacle : "the start of a batch";
}

static _Noreturn void become_worker(const struct attempt_history *history,
                                    const struct attempts *attempts) {
    if (placement_release(&history->placement) != 0) {
        _exit(TINE_EXIT_INTERNAL);
    }
    case_adopt_process();
    cause_of_fork = find_cause_of_fork(history);
    own_method = attempts->prepare(attempts->context) ? history->method : ATTEMPT_ALONE;
    switch (own_method) {
    case ATTEMPT_ALONE:
        make_attempt(attempts, attempts->first);
        break;
    case ATTEMPT_REWOUND:
        note_obstacle("a crash or an exit");
        rewind_repeat(make_rewound_attempt, claim_rewound_attempt, attempts);
        note_obstacle(checkers_are_spoiled() ? "a sanitizer's finding" : rewind_obstacle());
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
    if (!coverage_begin_rewinding()) {
        snprintf(history->obstacle, sizeof history->obstacle, "coverage counters");
        return ATTEMPT_ALONE;
    }
    return ATTEMPT_REWOUND;
}

pid_t attempts_start(struct attempt_history *history, const struct attempts *attempts) {
    if (attempts->first == 0 && history->rewind_pause == 0) {
        *history->obstacle = '\0'; /* it was that of an earlier batch */
    }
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
        memcpy(history->obstacle, slate->obstacle, sizeof history->obstacle - 1);
        history->forks_until_rewind = count > 1 ? 0 : history->rewind_pause;
        history->rewind_pause =
            count > 1 ? 0 : MIN(2 * history->rewind_pause + 1, LONGEST_REWIND_PAUSE);
    }
}
