#include "runtime/program/series.h"

#include "runtime/attempt/attempt.h"
#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/program/apart.h"
#include "runtime/program/endings.h"
#include "runtime/program/exits.h"
#include "runtime/program/program.h"
#include "runtime/program/progress.h"
#include "runtime/program/tally.h"
#include "runtime/support/clock.h"
#include "runtime/sweep/sweep.h"

static void call_case(void) {
    size_t index = progress_case_of(worker_index()).index;
    if (index >= progress.series->count) {
        case_misuse("the main of %s has no such case", program.shown);
    }
    tally_begin(progress.entry + 1 + index);
    progress.series->run(progress.series->context, index);
}

/* A process that goes on to other cases cannot spend its exit handlers on this one. */
static void run_case_apart(void) {
    call_case();
    if (!attempt_is_shared() && !case_has_failed()) {
        exits_run_handlers();
    }
    ending_check_return();
}

void series_conclude_in_place(void) {
    case_tear_down();
    sweep_conclude();
    checkers_conclude(TINE_BODY, true);
    ending_check_return();
    current.was_stopped = true;
}

static void run_case_in_place(void) {
    current.began = clock_now();
    call_case();
    series_conclude_in_place();
}

/* A failure after a run of a sweep may come from the call that was failed in it. */
void series_enter_teardown(void) {
    current.is_over = !(current.order.flags & ORDER_IS_DRIVEN);
    case_enter(TINE_TEARDOWN, progress.series->name);
}

void series_run_cases(uint32_t end) {
    bool is_in_place = progress.series->is_in_process && !(run_options.flags & RUN_CASES_APART);
    progress.has_begun_cases = true;
    slate_limit_time(ORDERS_LIMIT);
    do {
        if (is_in_place) {
            run_case_in_place();
        } else {
            apart_run(run_case_apart, end);
        }
        progress.is_order_done = true;
    } while (progress_take_order());
    apart_finish();
    series_enter_teardown();

    /* The time that a framework gives a test does not bind `main` and its fixtures. */
    slate_limit_time(run_options.default_timeout);
}

/* Returns whether it ran to its end, even if it has failed on the way. */
static bool run_fixture(enum tine_phase phase, void (*fixture)(void *)) {
    if (!fixture) {
        return true;
    }
    bool had_failed = case_has_failed();
    tally_begin(progress.entry);
    tally_enter(phase);
    case_enter(phase, progress.series->name);
    bool has_returned = case_call(fixture, progress.series->context);
    checkers_conclude_part(has_returned);
    tally_conclude(had_failed == case_has_failed() ? TINE_FATE_NOT_RUN : TINE_FATE_FAILED, 0);
    slate->tally_number = 0;
    return has_returned;
}

static bool set_up(void) {
    progress_conclude_main();
    return run_fixture(TINE_SETUP, progress.series->set_up);
}

static void run_selected(void) {
    uint32_t end = progress_end_of_series();
    progress_work_for(end);
    bool has_returned = set_up();
    if (case_has_failed()) {
        progress.is_order_done = true;
    } else {
        progress_work_for(worker_index() + 1);
        if (has_returned) {
            series_run_cases(end);
        } else {
            progress_skip_cases();
        }
    }
    if (has_returned) {
        run_fixture(TINE_TEARDOWN, progress.series->tear_down);
    }
}

void tine_series_run(const struct tine_series *series) {
    if (!progress_enter(series)) {
        return;
    }
    if (series->count == 0 && series->set_up && set_up()) {
        run_fixture(TINE_TEARDOWN, series->tear_down);
    } else if (progress_take_order()) {
        run_selected();
        progress_start_again_if_spoiled();
    }
    progress_leave();
}

void series_run_main(void) {
    progress.is_order_done = tine_adapter_is_listing();
    progress_work_for(worker_batch()->count);
    program_run_main();
    if (!progress.is_order_done && !(progress.is_in_case && case_has_failed())) {
        case_enter(TINE_SETUP, program.subject);
        journal_add(&(struct entry){.kind = TINE_MISUSE},
                    "the main of %s ended before it came to this test", program.shown);
    }
    if (progress_case_of(worker_next_index()).series > 0) {
        progress_start_again();
    }
}
