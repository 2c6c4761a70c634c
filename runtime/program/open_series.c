/* A series whose framework runs its own fixtures around the cases, or calls the cases itself. */
#include "runtime/attempt/body.h"
#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/program/program.h"
#include "runtime/program/progress.h"
#include "runtime/program/series.h"
#include "runtime/program/tally.h"
#include "runtime/support/clock.h"
#include "runtime/sweep/sweep.h"

#include <tine.h>

/* The framework has called a case in this process, which only a new run of `main` can undo. */
static bool has_called_case;

bool tine_series_open(const struct tine_series *series) {
    if (!progress_enter(series)) {
        return false;
    }
    if (has_called_case && run_options.flags & RUN_CASES_APART &&
        progress_case_of(worker_next_index()).series == progress.number) {
        progress_start_again();
    }
    if (!progress_take_order()) {
        progress_leave();
        return false;
    }
    progress_work_for(progress_end_of_series());
    progress_conclude_main();
    tally_begin(progress.entry);
    tine_adapter_enter(TINE_SETUP, series->name);
    return true;
}

void tine_series_close(void) {
    checkers_conclude_part(!case_has_failed());
    bool is_unexplained = !progress.has_begun_cases && !case_has_failed();
    if (is_unexplained && progress.was_skipped) {
        progress_work_for(worker_index() + 1);
        progress_skip_cases();
    } else if (is_unexplained) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "%s did not run this test",
                    program.shown);
    }
    progress.is_order_done = true;
    progress_start_again_if_spoiled();
    progress_leave();
}

/* Returns false if the set-up has failed, for all of the series's orders. */
static bool end_set_up(void) {
    checkers_conclude_part(true);
    if (case_has_failed()) {
        return false;
    }
    progress_work_for(worker_index() + 1);
    return true;
}

void tine_series_run_cases(void) {
    if (end_set_up()) {
        series_run_cases(progress_end_of_series());
    }
}

/* A framework goes through its cases once, so a repeat takes another run of `main`. */
size_t tine_series_selected(size_t *indexes) {
    size_t most = run_options.flags & RUN_CASES_APART ? 1 : progress.series->count;
    size_t count = 0;
    for (uint32_t order = worker_index(); count < most; order++) {
        struct program_case wanted = progress_case_of(order);
        if (wanted.series != progress.number || wanted.index >= progress.series->count ||
            (count > 0 && wanted.index <= indexes[count - 1])) {
            break;
        }
        indexes[count++] = wanted.index;
    }
    return count;
}

static void begin_called_case(size_t index) {
    if (!progress.has_begun_cases && !end_set_up()) {
        progress.is_order_done = true;
        tine_stop_without_unwinding();
    }
    if (!progress_take_order()) {
        progress_start_again();
    }
    progress.has_begun_cases = true;
    progress.is_in_case = true;
    has_called_case = true;
    if (progress_case_of(worker_index()).index != index) {
        case_misuse("%s ran another test in the place of this one", program.shown);
    }
    current.began = clock_now();
    sweep_begin();
    tally_begin(progress.entry + 1 + index);
    slate_limit_time(ORDERS_LIMIT);
}

void tine_case_enter(size_t index, enum tine_phase phase) {
    if (!case_is_own_process()) {
        return;
    }
    if (!progress.is_in_case) {
        begin_called_case(index);
    }
    tine_adapter_enter(phase, phase == TINE_BODY ? NULL : progress.series->name);
    if (phase == TINE_BODY) {
        body_begin();
    }
}

void tine_case_leave(void) {
    if (!case_is_own_process()) {
        case_end_child();
    }
    if (current.phase == TINE_BODY) {
        body_end(true);
    }
    series_conclude_in_place();
    progress.is_in_case = false;
    progress.is_order_done = true;
    series_enter_teardown();
    slate_limit_time(run_options.default_timeout);
}
