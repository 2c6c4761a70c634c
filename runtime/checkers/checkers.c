#include "runtime/checkers/checkers.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/sanitizer.h"
#include "runtime/checkers/valgrind.h"

static atomic_bool is_spoiled;

int checkers_install(void) {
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

static bool finds_leaks(bool is_charged) {
    return run_options.flags & RUN_VALGRIND ? valgrind_finds_leaks(is_charged)
                                            : sanitizer_finds_leaks(is_charged);
}

/* The leak checker traces the process, which it cannot do while a debugger does. */
static bool are_wanted(void) {
    return run_options.flags & (RUN_CHECK_LEAKS | RUN_VALGRIND) &&
           !(run_options.flags & RUN_DEBUGGER);
}

void checkers_conclude(enum tine_phase phase, bool has_more_cases) {
    if (!are_wanted()) {
        return;
    }
    case_enter(phase, phase == TINE_BODY ? "" : current.order.name);
    checkers_collect();
    bool is_charged = !current.was_stopped && !(current.order.flags & ORDER_LISTS);
    if ((is_charged || has_more_cases) && finds_leaks(is_charged)) {
        is_spoiled = true;
    }
}

void checkers_conclude_part(bool is_charged) {
    if (!are_wanted() || current.order.flags & ORDER_LISTS) {
        return;
    }
    checkers_collect();
    if (is_spoiled || finds_leaks(is_charged)) {
        is_spoiled = true;
        current.was_stopped = true;
    }
}

bool checkers_are_spoiled(void) {
    return is_spoiled;
}
