#include "runtime/attempt/debugger.h"

#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/platform/process.h"
#include "runtime/support/clock.h"

#include <signal.h>

void debugger_await(void) {
    sigset_t gone;
    sigset_t usual;
    sigemptyset(&gone);
    sigaddset(&gone, SIGNAL_DEBUGGER_GONE);
    sigprocmask(SIG_BLOCK, &gone, &usual);
    process_allow_debugger(run_options.runner);
    slate_ask(REQUEST_DEBUGGER);
    while (!process_has_debugger()) {
        if (sigtimedwait(&gone, NULL, &(struct timespec){.tv_nsec = 10 * MILLISECOND}) > 0) {
            case_misuse("gdb ended without running the case");
        }
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
}
