#include "runtime/program/endings.h"

#include "runtime/attempt/crash.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/checkers/checkers.h"
#include "runtime/platform/process.h"
#include "runtime/platform/signals.h"
#include "runtime/program/tally.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

enum {
    ENDING_NAME_SIZE = SIGNAL_NAME_SIZE
};

bool ending_is_expected(void) {
    return slate && slate->has_ending &&
           (slate->ending.signal != 0 || slate->ending.exit_status >= 0);
}

/* An expected signal is no crash: it gets neither a backtrace nor a core file. */
static void let_signal_through(int signal) {
    struct sigaction action;
    bool is_set = sigaction(signal, NULL, &action) == 0;
    if (is_set && crash_is_handler(&action)) {
        action = (struct sigaction){.sa_handler = crash_end_quietly, .sa_flags = SA_ONSTACK};
        is_set = sigaction(signal, &action, NULL) == 0;
    }
    if (!is_set || process_forbid_core_file() != 0) {
        case_misuse("cannot expect signal %d: %s", signal, strerror(errno));
    }
}

void tine_adapter_expect(const struct tine_ending *ending) {
    slate->ending = *ending;
    slate->has_ending = true;
    if (ending->signal != 0) {
        let_signal_through(ending->signal);
    }
}

void tine_adapter_leave(int status) {
    if (!slate || !case_is_own_process()) {
        exit(status);
    }
    if (case_has_failed()) {
        tine_stop_without_unwinding();
    }
    /* Only a test may end like this: from a setup, it would pass without having run. */
    if (status != 0 || ending_is_expected() || current.phase != TINE_BODY) {
        exit(status);
    }
    checkers_conclude_part(true);
    tine_stop_without_unwinding();
}

static void name_ending(char out[ENDING_NAME_SIZE]) {
    if (slate->ending.signal != 0) {
        signal_describe(out, slate->ending.signal);
    } else {
        snprintf(out, ENDING_NAME_SIZE, "exit status %d", slate->ending.exit_status);
    }
}

void ending_check_return(void) {
    if (case_has_failed()) {
        tally_conclude(TINE_FATE_FAILED, 0);
    } else if (ending_is_expected() && !current.was_stopped) {
        char name[ENDING_NAME_SIZE];
        name_ending(name);
        case_enter(TINE_BODY, "");
        journal_add(&(struct entry){.kind = TINE_ASSERTION}, "returned, but should end with %s",
                    name);
        tally_conclude(TINE_FATE_RETURNED, 0);
    } else {
        tally_conclude(TINE_FATE_PASSED, 0);
    }
    slate->has_ending = false;
}

static bool has_ended_well(const struct report *report) {
    uint32_t flags = report->flags | atomic_load(&slate->flags);
    return ending_is_expected() &&
           !(flags & (REPORT_FAILED | REPORT_TIMED_OUT | REPORT_CUT_SHORT)) &&
           tine_ending_matches(&slate->ending, report->status);
}

static void explain(const struct report *report) {
    current.phase = slate->phase <= PHASE_AFTER_CASE ? slate->phase : TINE_BODY;
    const char *advice = slate->has_ending ? slate->ending.advice : NULL;
    if (report->status == 0 && advice && trace_is_code((uintptr_t)advice)) {
        journal_add(&(struct entry){.kind = TINE_EARLY_EXIT, .subject = ""}, "%s", advice);
    }
    if (ending_is_expected()) {
        char name[ENDING_NAME_SIZE];
        name_ending(name);
        journal_add(&(struct entry){.kind = TINE_NOTE_TEXT, .subject = ""}, "it should end with %s",
                    name);
    }
    struct tine_place mark = tally_last_mark();
    if (*mark.file) {
        journal_add(&(struct entry){.kind = TINE_NOTE_TEXT, .subject = "", .place = mark},
                    "the last point that it passed is %s:%d", mark.file, mark.line);
    }
}

void ending_judge(struct report *report) {
    bool is_overdue = report->flags & REPORT_TIMED_OUT;
    if (slate->tally_number == 0) {
        return;
    }
    if (report->flags & REPORT_COMPLETED && report->status == 0 && !is_overdue) {
        /* A leak, or a child of the case, may have failed it after it had returned. */
        if (atomic_load(&slate->flags) & REPORT_FAILED) {
            tally_conclude(TINE_FATE_FAILED, 0);
        }
        return;
    }
    if (has_ended_well(report)) {
        report->flags |= REPORT_COMPLETED | REPORT_ASSERTED;
        report->status = 0;
        report->elapsed_ns = (uint64_t)tally_elapsed();
        report->timed_ns = report->elapsed_ns;
        tally_conclude(TINE_FATE_PASSED, 0);
        return;
    }
    explain(report);
    tally_conclude(is_overdue ? TINE_FATE_TIMED_OUT : TINE_FATE_ENDED, report->status);
}
