#include "runtime/checkers/checkers.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/openings.h"
#include "runtime/checkers/sanitizer.h"
#include "runtime/checkers/valgrind.h"
#include "runtime/protocol/sweep.h"

static atomic_bool is_spoiled;
static _Thread_local bool is_excusing __attribute__((tls_model("initial-exec")));

void checkers_excuse(bool is_excused) {
    if (is_excusing != is_excused) {
        is_excusing = is_excused;
        sanitizer_excuse(is_excused);
    }
}

bool checkers_are_excusing(void) {
    return is_excusing;
}

int checkers_install(void) {
    /* A leak checker that is there only for sweeps must not charge them with earlier leaks. */
    if (run_options.flags & RUN_WRAPS_CALLS && !(run_options.flags & RUN_CHECK_LEAKS)) {
        checkers_excuse(true);
    }
    return run_options.flags & RUN_VALGRIND ? valgrind_install() : sanitizer_install();
}

void checkers_report(struct span summary, struct span report) {
    is_spoiled = true;
    journal_add(&(struct entry){.kind = TINE_SANITIZER}, "%.*s\n%.*s", (int)summary.size,
                summary.start, (int)report.size, report.start);
}

void checkers_collect(void) {
    if (run_options.flags & RUN_VALGRIND) {
        valgrind_report_errors();
    }
}

/* The leak checker traces the process, which it cannot do while a debugger does. */
bool checkers_find_leaks(bool is_charged) {
    if (run_options.flags & RUN_DEBUGGER) {
        return false;
    }
    bool has_leaks = run_options.flags & RUN_VALGRIND ? valgrind_finds_leaks(is_charged)
                                                      : sanitizer_finds_leaks(is_charged);
    if (has_leaks) {
        is_spoiled = true;
    }
    return has_leaks;
}

bool checkers_are_wanted(void) {
    return run_options.flags & (RUN_CHECK_LEAKS | RUN_VALGRIND) &&
           !(run_options.flags & RUN_DEBUGGER);
}

void checkers_conclude(enum tine_phase phase, bool has_more_cases) {
    if (!checkers_are_wanted()) {
        return;
    }
    case_enter(phase, phase == TINE_BODY ? "" : current.order.name);
    checkers_collect();
    bool is_charged = !current.was_stopped && !(current.order.flags & ORDER_LISTS);
    openings_conclude(is_charged);
    if (is_charged || has_more_cases) {
        checkers_find_leaks(is_charged);
    }
}

void checkers_conclude_part(bool is_charged) {
    if (!checkers_are_wanted() || current.order.flags & ORDER_LISTS) {
        return;
    }
    checkers_collect();
    if (is_spoiled || checkers_find_leaks(is_charged)) {
        current.was_stopped = true;
    }
}

bool checkers_are_spoiled(void) {
    return is_spoiled;
}
