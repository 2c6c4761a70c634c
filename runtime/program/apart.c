#include "runtime/program/apart.h"

#include "runtime/attempt/attempt.h"
#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/platform/process.h"
#include "runtime/platform/reaper.h"
#include "runtime/platform/streams.h"
#include "runtime/program/endings.h"
#include "runtime/program/tally.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <tine.h>
#include <unistd.h>

static struct attempt_history history;
static bool is_adopting;

static bool prepare(const void *usual_mask) {
    case_adopt_thread();
    atomic_store(&slate->attempt, getpid());
    if (!is_adopting) {
        reaper_mark();
    }
    if (process_stand_apart(usual_mask) != 0) {
        _exit(TINE_EXIT_INTERNAL);
    }
    return true;
}

static void end_leftovers(pid_t group, int grace_ms) {
    uint32_t count = is_adopting ? reaper_end_all(grace_ms) : reaper_end_marked(grace_ms);
    if (!is_adopting) {
        count += reaper_end_group(group, count > 0 ? 0 : grace_ms); /* if no one adopts */
    }
    if (count > 0) {
        journal_add(&(struct entry){.kind = TINE_WARNING, .subject = "leftover"},
                    "left a child process running; Tine ended it");
    }
}

/* A handler that reaps every child would take ours. */
static int fork_and_wait(struct attempts *attempts) {
    sigset_t children;
    sigset_t usual;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_BLOCK, &children, &usual);
    attempts->context = &usual;
    streams_flush();
    is_adopting = is_adopting || reaper_begin_adopting();
    int status = 0;
    pid_t child = attempts_start(&history, attempts);
    int error = child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 ? errno : 0;
    slate_limit_time(ORDERS_LIMIT);
    atomic_store(&slate->attempt, 0);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    attempts->context = NULL;
    if (error) {
        case_misuse("cannot run it in a process of its own: %s", strerror(error));
    }
    end_leftovers(child, atomic_load(&slate->is_overdue) ? 0 : LEFTOVER_GRACE_MS);
    return status;
}

/* What a keeper would say of a worker that had ended so. */
static struct report read_end(int status) {
    struct report report = {.status = status};
    struct slot slot;
    if (slate_unseal(&slot, worker_index())) {
        report.flags = REPORT_COMPLETED | (uint32_t)slot.flags;
        report.timed_ns = slot.timed_ns;
        report.waited_ns = slot.waited_ns;
        report.elapsed_ns = slot.elapsed_ns;
    }
    slate_void(worker_index());
    if (atomic_exchange(&slate->is_overdue, false)) {
        report.flags |= REPORT_TIMED_OUT;
    }
    if (atomic_exchange(&slate->is_ending, false) && status == W_EXITCODE(0, SIGKILL)) {
        report.flags |= REPORT_CUT_SHORT;
    }
    return report;
}

static void take_over(struct report report) {
    current.phase = MIN(slate->phase, TINE_TEARDOWN);
    ending_judge(&report);
    if (!(report.flags & REPORT_COMPLETED) || report.flags & REPORT_TIMED_OUT ||
        report.status != 0) {
        case_flag(REPORT_FAILED);
        slate->subject[SUBJECT_CAPACITY - 1] = '\0';
        journal_add(&(struct entry){.kind = ENTRY_END, .subject = slate->subject}, "%u %d",
                    report.flags, report.status);
    }
    tine_asserted = report.flags & REPORT_ASSERTED ? 1 : 0;
    current.flags |= report.flags & REPORT_FAILED;
    current.timed = (int64_t)report.timed_ns;
    current.waited = (int64_t)report.waited_ns;
    current.began = clock_now() - (int64_t)report.elapsed_ns;
    current.was_stopped = true; /* what leaks from here on is not the case's */
    slate->has_ending = false;
    slate->tally_number = 0;
}

void apart_run(void (*run)(void), uint32_t end) {
    struct attempts attempts = {
        .first = worker_index(),
        .end = end,
        .batch = worker_batch(),
        .share_state = run_options.flags & RUN_CASES_TOGETHER,
        .prepare = prepare,
        .run = run,
    };
    int status = fork_and_wait(&attempts);
    struct claim claim = atomic_load(&slate->claim);
    if (!slate_is_intact() || claim.started <= attempts.first || claim.started > end) {
        _exit(TINE_EXIT_INTERNAL); /* the keeper tells of the damage */
    }
    attempts_note_end(&history, claim.started - attempts.first);
    worker_begin(claim.started - 1);
    take_over(read_end(status));
}

void apart_finish(void) {
    placement_settle(&history.placement, false);
    if (is_adopting) {
        reaper_stop_adopting();
        is_adopting = false;
    }
}
