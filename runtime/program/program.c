#include "runtime/program/program.h"
#include "runtime/coverage/coverage.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/checkers.h"
#include "runtime/program/endings.h"
#include "runtime/program/exits.h"
#include "runtime/program/relaunch.h"
#include "runtime/program/stand_in.h"
#include "runtime/program/tally.h"
#include "runtime/protocol/sweep.h"
#include "runtime/support/arena.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
#include <unistd.h>

enum {
    EXIT_STATUS_MASK = 0xff
};

struct program program;

static const struct executable *own_executable; /* NULL in the host program */
static pthread_t main_thread;
static int exit_status;
static int skip_status;        /* -1 for none */
static int64_t declared_limit; /* for the whole of `main`; 0 for none */
static struct arena names;     /* not in the scope, which a case that runs in place closes */

bool program_is_executable(void) {
    return own_executable != NULL;
}

void program_adopt(const struct executable *executable) {
    own_executable = executable;
}

void program_construct(void) {
    executable_construct(own_executable);
    coverage_after_constructors();
}

static void find_main(const struct module *suite, uint64_t address, const char *path) {
    static char *arguments[2];
    arguments[0] = arena_string(&names, path);
    bool is_executable = program_is_executable();
    program.main = is_executable ? own_executable->main : (main_function *)(suite->base + address);
    program.argument_count = is_executable ? own_executable->argument_count : 1;
    program.arguments = is_executable ? own_executable->arguments : arguments;
}

void program_open(const struct module *suite, struct wire *step) {
    exits_prepare(suite->object);
    uint64_t main_address = wire_number(step);
    program.shown = wire_string(step);
    find_main(suite, main_address, wire_string(step));
    declared_limit = (int64_t)wire_number(step);
    skip_status = (int)wire_number(step) - 1;

    program.subject = arena_format(&names, "%s::main", program.shown);
    if (tally_open(wire_number(step)) != 0) {
        case_misuse("no memory for the results of %s: %s", program.shown, strerror(errno));
    }
    program.fingerprints = *step;
}

bool tine_adapter_is_sweeping(void) {
    return current.order.flags & ORDER_SWEEPS;
}

bool tine_adapter_is_listing(void) {
    return current.order.flags & ORDER_LISTS;
}

void program_enter_main(enum tine_phase phase) {
    program.state = PROGRAM_IN_MAIN;
    slate->tally_number = 0;
    case_enter(phase, program.subject);
}

/* Leaks are looked for here, where what the callers of exit() still hold is in reach. */
static void catch_exit(int status, bool ran_handlers) {
    if (!case_is_own_process()) {
        return;
    }
    if (ending_is_expected()) {
        checkers_conclude_part(ran_handlers);
    } else if (program.state == PROGRAM_IN_MAIN && pthread_equal(pthread_self(), main_thread)) {
        exit_status = status & EXIT_STATUS_MASK;
        checkers_conclude_part(ran_handlers);
        tine_stop_without_unwinding();
    }
}

/* Under -s, what `main` prints would show twice. */
static void silence_output(void) {
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0 || dup2(nowhere, STDOUT_FILENO) < 0 || close(nowhere) != 0) {
        case_misuse("cannot send output to /dev/null: %s", strerror(errno));
    }
}

/* Constructors that have run in the host cannot be run again for each call of `main`. */
static void require_start_of_its_own(void) {
    if (run_options.lacks_background) {
        tine_adapter_give_up("a constructor starts a thread or a timer, which no fork carries");
    }
    if (run_options.holds_files && program_is_executable()) {
        tine_adapter_give_up("a library opens a file as it is loaded, which all calls of main "
                             "would share");
    }
}

static void call_main(void *unused) {
    (void)unused;
    require_start_of_its_own();
    if (tine_adapter_is_listing()) {
        silence_output();
    }
    exits_catch(catch_exit);
    main_thread = pthread_self();
    slate_limit_time(run_options.default_timeout);
    program_enter_main(TINE_SETUP);
    if (tine_adapter_is_listing() && program_is_executable()) {
        stand_in_prepare_listing();
        relaunch_forbid();
    }
    errno = 0;
    exit(program.main(program.argument_count, program.arguments, environ));
}

/* Options that slow it down say nothing of how long it takes under its own runner. */
static void check_duration(int64_t elapsed) {
    uint32_t slowing = RUN_VALGRIND | RUN_DEBUGGER | RUN_WRAPS_CALLS | RUN_CASES_APART;
    if (declared_limit > 0 && elapsed > declared_limit && !(run_options.flags & slowing) &&
        !tine_adapter_is_listing() && !tally_has_failure()) {
        journal_add(&(struct entry){.kind = TINE_MISUSE},
                    "%s took %.1f s in all, and its build allows it %g s", program.shown,
                    clock_seconds(elapsed), clock_seconds(declared_limit));
    }
}

void program_run_main(void) {
    int64_t began = clock_now();
    case_call(call_main, NULL);
    check_duration(clock_now() - began);
    program.state = PROGRAM_ENDED;
    bool tells_of_skip = exit_status == skip_status && program.has_skipped;
    if (exit_status != 0 && !tells_of_skip && !tally_has_failure()) {
        journal_add(&(struct entry){.kind = TINE_MISUSE},
                    "the main of %s ended with status %d, though no case failed", program.shown,
                    exit_status);
    }
}
