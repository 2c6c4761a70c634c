#include "runtime/program/series.h"

#include "runtime/attempt/attempt.h"
#include "runtime/attempt/body.h"
#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/program/apart.h"
#include "runtime/program/endings.h"
#include "runtime/program/exits.h"
#include "runtime/program/listing.h"
#include "runtime/program/program.h"
#include "runtime/program/tally.h"
#include "runtime/support/clock.h"

#include <tine.h>

/* The series that `main` is in, or was last in. */
static struct {
    const struct tine_series *series;
    uint64_t number; /* from 1 */
    size_t entry;    /* its own in the tally */
    size_t next_entry;
    bool has_begun_cases;
    bool is_in_case; /* one that the framework calls */
    bool was_skipped;
} now;

/* An order stays in hand until the next can start, so it answers for the teardown after it. */
static bool is_order_done;

/* What that order of the batch asks for; series 0 past the end. */
static struct program_case case_of_order(uint32_t index) {
    struct wire steps = batch_order(worker_batch(), index).steps;
    for (struct message step; index < worker_batch()->count && wire_message(&step, &steps);) {
        if (step.type == STEP_PROGRAM_CASE) {
            return program_case_get(&step.body);
        }
    }
    return (struct program_case){0};
}

static bool take_order_for_series(void) {
    if (!is_order_done) {
        return case_of_order(worker_index()).series == now.number;
    }
    uint32_t next = worker_next_index();
    if (case_of_order(next).series != now.number || checkers_are_spoiled()) {
        return false;
    }
    worker_seal();
    if (!worker_claim_next(worker_has_printed())) {
        return false;
    }
    worker_begin(next);
    is_order_done = false;
    return true;
}

static uint32_t end_of_series(void) {
    uint32_t end = worker_index() + 1;
    while (case_of_order(end).series == now.number) {
        end++;
    }
    return end;
}

/* What comes now is done for all the orders up to `end`, and is not tried again for each. */
static void work_for_orders(uint32_t end) {
    atomic_store(&slate->sharers, end - worker_index() - 1);
}

void tine_adapter_enter(enum tine_phase phase, const char *fixture) {
    case_enter(phase, fixture ? fixture : "");
    tally_enter(phase);
}

void tine_adapter_skip(const char *reason) {
    if (case_is_own_process()) {
        journal_add(&(struct entry){.kind = TINE_SKIP_REASON}, "%s", reason);
        now.was_skipped = true;
        program.has_skipped = true;
    }
}

bool tine_adapter_call(enum tine_phase phase, const char *fixture, void (*function)(void *),
                       void *argument) {
    tine_adapter_enter(phase, fixture);
    return phase == TINE_BODY ? body_call(function, argument) : case_call(function, argument);
}

static void call_case(void) {
    size_t index = case_of_order(worker_index()).index;
    if (index >= now.series->count) {
        case_misuse("the main of %s has no such case", program.shown);
    }
    tally_begin(now.entry + 1 + index);
    now.series->run(now.series->context, index);
}

/* A process that goes on to other cases cannot spend its exit handlers on this one. */
static void run_case_apart(void) {
    call_case();
    if (!attempt_is_shared() && !case_has_failed()) {
        exits_run_handlers();
    }
    ending_check_return();
}

/* It is checked for leaks before `main` goes on, and is not charged with those of `main`. */
static void conclude_in_place(void) {
    case_tear_down();
    checkers_conclude(TINE_BODY, true);
    ending_check_return();
    current.was_stopped = true;
}

static void run_case_in_place(void) {
    current.began = clock_now();
    call_case();
    conclude_in_place();
}

static void run_cases(uint32_t end) {
    bool is_in_place = now.series->is_in_process && !(run_options.flags & RUN_CASES_APART);
    now.has_begun_cases = true;
    slate_limit_time(ORDERS_LIMIT);
    do {
        if (is_in_place) {
            run_case_in_place();
        } else {
            apart_run(run_case_apart, end);
        }
        is_order_done = true;
    } while (take_order_for_series());
    apart_finish();

    /* The time that a framework gives a test does not bind `main` and its fixtures. */
    slate_limit_time(run_options.default_timeout);
}

/* Returns whether it ran to its end, even if it has failed on the way. */
static bool run_fixture(enum tine_phase phase, void (*fixture)(void *)) {
    if (!fixture) {
        return true;
    }
    bool had_failed = case_has_failed();
    tally_begin(now.entry);
    tally_enter(phase);
    case_enter(phase, now.series->name);
    bool has_returned = case_call(fixture, now.series->context);
    checkers_conclude_part(has_returned);
    tally_conclude(had_failed == case_has_failed() ? TINE_FATE_NOT_RUN : TINE_FATE_FAILED, 0);
    slate->tally_number = 0;
    return has_returned;
}

/* What `main` has leaked so far is charged to it first. */
static void conclude_main_so_far(void) {
    case_enter(TINE_SETUP, program.subject);
    checkers_conclude_part(true);
}

static bool set_up(void) {
    conclude_main_so_far();
    return run_fixture(TINE_SETUP, now.series->set_up);
}

static void skip_cases(void) {
    for (is_order_done = true; take_order_for_series(); is_order_done = true) {
        case_enter(TINE_SETUP, now.series->name);
        journal_add(&(struct entry){.kind = TINE_SKIP_REASON}, "its setup was skipped");
    }
}

/* The keeper starts `main` again for the orders that are left. */
static _Noreturn void start_again(void) {
    worker_seal();
    worker_exit();
}

/* Returns false if the set-up has failed, for all of the series's orders. */
static bool end_set_up(void) {
    checkers_conclude_part(true);
    if (case_has_failed()) {
        return false;
    }
    work_for_orders(worker_index() + 1);
    return true;
}

void tine_series_run_cases(void) {
    if (end_set_up()) {
        run_cases(end_of_series());
        case_enter(TINE_TEARDOWN, now.series->name);
    }
}

/* A framework goes through its cases once, so a repeat takes another run of `main`. */
size_t tine_series_selected(size_t *indexes) {
    size_t most = run_options.flags & RUN_CASES_APART ? 1 : now.series->count;
    size_t count = 0;
    for (uint32_t order = worker_index(); count < most; order++) {
        struct program_case wanted = case_of_order(order);
        if (wanted.series != now.number || wanted.index >= now.series->count ||
            (count > 0 && wanted.index <= indexes[count - 1])) {
            break;
        }
        indexes[count++] = wanted.index;
    }
    return count;
}

static void begin_called_case(size_t index) {
    if (!now.has_begun_cases && !end_set_up()) {
        is_order_done = true;
        tine_stop_without_unwinding();
    }
    if (!take_order_for_series()) {
        start_again();
    }
    now.has_begun_cases = true;
    now.is_in_case = true;
    if (case_of_order(worker_index()).index != index) {
        case_misuse("%s ran another test in the place of this one", program.shown);
    }
    current.began = clock_now();
    tally_begin(now.entry + 1 + index);
    slate_limit_time(ORDERS_LIMIT);
}

void tine_case_enter(size_t index, enum tine_phase phase) {
    if (!case_is_own_process()) {
        return;
    }
    if (!now.is_in_case) {
        begin_called_case(index);
    }
    tine_adapter_enter(phase, phase == TINE_BODY ? NULL : now.series->name);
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
    conclude_in_place();
    now.is_in_case = false;
    is_order_done = true;
    case_enter(TINE_TEARDOWN, now.series->name);
    slate_limit_time(run_options.default_timeout);
}

static void let_framework_drive(void) {
    work_for_orders(end_of_series());
    conclude_main_so_far();
    tally_begin(now.entry);
    tine_adapter_enter(TINE_SETUP, now.series->name);
    now.series->drive(now.series->context);
    checkers_conclude_part(!case_has_failed());
    if (!now.has_begun_cases && now.was_skipped && !case_has_failed()) {
        work_for_orders(worker_index() + 1);
        skip_cases();
    } else if (!now.has_begun_cases && !case_has_failed()) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "%s did not run this test",
                    program.shown);
    }
    is_order_done = true;
}

static void run_between_fixtures(void) {
    uint32_t end = end_of_series();
    work_for_orders(end);
    bool has_returned = set_up();
    if (case_has_failed()) {
        is_order_done = true;
    } else {
        work_for_orders(worker_index() + 1);
        if (has_returned) {
            run_cases(end);
        } else {
            skip_cases();
        }
    }
    if (has_returned) {
        run_fixture(TINE_TEARDOWN, now.series->tear_down);
    }
}

static void run_selected(void) {
    (now.series->drive ? let_framework_drive : run_between_fixtures)();

    /* Later cases would inherit the leak, so `main` is started again for them. */
    if (checkers_are_spoiled() && worker_next_index() < worker_batch()->count) {
        start_again();
    }
}

static void hand_over(size_t index, size_t entry) {
    struct tine_account account = tally_read(entry);
    if (now.series->take && account.fate != TINE_FATE_NOT_RUN) {
        now.series->take(now.series->context, index, &account);
    }
}

static void list(const struct tine_series *series) {
    listing_add(series);
    const struct tine_account passed = {TINE_FATE_PASSED, TINE_BODY, {"", 0}, "", 0, 0};
    for (size_t i = 0; series->take && i < series->count; i++) {
        series->take(series->context, i, &passed);
    }
}

static void enter(const struct tine_series *series) {
    if (wire_number(&program.fingerprints) != listing_fingerprint(series) ||
        program.fingerprints.broken) {
        case_misuse("the main of %s has other tests now than when it was listed; it runs twice, "
                    "and must make the same tests each time",
                    program.shown);
    }
    now.series = series;
    now.has_begun_cases = false;
    now.was_skipped = false;
    now.number++;
    now.entry = now.next_entry;
    now.next_entry += 1 + series->count;
    program.state = PROGRAM_IN_SERIES;
}

static void run(const struct tine_series *series) {
    enter(series);
    if (series->count == 0 && series->set_up && set_up()) {
        run_fixture(TINE_TEARDOWN, series->tear_down);
    } else if (take_order_for_series()) {
        run_selected();
    }
    for (size_t i = 0; i < series->count; i++) {
        hand_over(i, now.entry + 1 + i);
    }
    hand_over(TINE_SERIES_ITSELF, now.entry);
    program_enter_main(is_order_done ? TINE_TEARDOWN : TINE_SETUP);
}

void tine_series_run(const struct tine_series *series) {
    if (program.state != PROGRAM_IN_MAIN || !case_is_own_process()) {
        if (series->count > 0) {
            case_misuse("these tests can be started only by the process of a suite's main, with "
                        "the suite given to Tine's runner");
        }
    } else if (tine_adapter_is_listing()) {
        list(series);
    } else {
        run(series);
    }
}

void series_run_main(void) {
    is_order_done = tine_adapter_is_listing();
    work_for_orders(worker_batch()->count);
    if (program.state == PROGRAM_UNSTARTED) {
        program_run_main();
    }
    if (!is_order_done && !(now.is_in_case && case_has_failed())) {
        case_enter(TINE_SETUP, program.subject);
        case_misuse("the main of %s ended before it came to this test", program.shown);
    }
    uint64_t next = case_of_order(worker_next_index()).series;
    if (next > 0 && next <= now.number) {
        start_again();
    }
}
