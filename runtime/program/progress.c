#include "runtime/program/progress.h"

#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/checkers/checkers.h"
#include "runtime/program/listing.h"
#include "runtime/program/program.h"
#include "runtime/program/tally.h"

struct progress progress;

struct program_case progress_case_of(uint32_t order) {
    struct wire steps = batch_order(worker_batch(), order).steps;
    for (struct message step; order < worker_batch()->count && wire_message(&step, &steps);) {
        if (step.type == STEP_PROGRAM_CASE) {
            return program_case_get(&step.body);
        }
    }
    return (struct program_case){0};
}

bool progress_take_order(void) {
    if (!progress.is_order_done) {
        return progress_case_of(worker_index()).series == progress.number;
    }
    uint32_t next = worker_next_index();
    if (progress_case_of(next).series != progress.number || checkers_are_spoiled()) {
        return false;
    }
    worker_seal();
    if (!worker_claim_next(true)) {
        return false;
    }
    worker_begin(next);
    progress.is_order_done = false;
    return true;
}

uint32_t progress_end_of_series(void) {
    uint32_t end = worker_index() + 1;
    while (progress_case_of(end).series == progress.number) {
        end++;
    }
    return end;
}

void progress_work_for(uint32_t end) {
    atomic_store(&slate->sharers, end - worker_index() - 1);
}

void progress_conclude_main(void) {
    case_enter(TINE_SETUP, program.subject);
    checkers_conclude_part(true);
}

void progress_skip_cases(void) {
    for (progress.is_order_done = true; progress_take_order(); progress.is_order_done = true) {
        case_enter(TINE_SETUP, progress.series->name);
        journal_add(&(struct entry){.kind = TINE_SKIP_REASON}, "its setup was skipped");
    }
}

void progress_start_again(void) {
    worker_seal();
    worker_exit();
}

void progress_start_again_if_spoiled(void) {
    if (checkers_are_spoiled() && worker_next_index() < worker_batch()->count) {
        progress_start_again();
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
        case_misuse(
            "the main of %s has other tests now than when it was listed; it runs twice, "
            "and must make the same tests each time, or be an executable that tine.ini lists "
            "under `one_case`",
            program.shown);
    }
    progress.series = series;
    progress.has_begun_cases = false;
    progress.was_skipped = false;
    progress.number++;
    progress.entry = progress.next_entry;
    progress.next_entry += 1 + series->count;
    program.state = PROGRAM_IN_SERIES;
}

bool progress_enter(const struct tine_series *series) {
    /* Only an executable can be left to run by itself. */
    if (program.state == PROGRAM_IN_MAIN && !case_is_own_process() && tine_adapter_is_listing() &&
        program_is_executable()) {
        tine_adapter_give_up("its main runs them in a child process");
    }
    if (program.state != PROGRAM_IN_MAIN || !case_is_own_process()) {
        if (series->count > 0) {
            case_misuse("these tests can be started only by the process of a suite's main, with "
                        "the suite given to Tine's runner");
        }
        return false;
    }
    (tine_adapter_is_listing() ? list : enter)(series);
    return !tine_adapter_is_listing();
}

static void hand_over(size_t index, size_t entry) {
    struct tine_account account = tally_read(entry);
    if (progress.series->take && account.fate != TINE_FATE_NOT_RUN) {
        progress.series->take(progress.series->context, index, &account);
    }
}

void progress_leave(void) {
    for (size_t i = 0; i < progress.series->count; i++) {
        hand_over(i, progress.entry + 1 + i);
    }
    hand_over(TINE_SERIES_ITSELF, progress.entry);
    program_enter_main(progress.is_order_done ? TINE_TEARDOWN : TINE_SETUP);
}
