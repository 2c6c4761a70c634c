#include "runtime/steps/debugger.h"

#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/support/clock.h"
#include "runtime/support/files.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

enum {
    LONGEST_STATUS = 1 << 20
};

static bool is_traced(void) {
    struct buffer status = {0};
    bool has_tracer = file_read(&status, "/proc/self/status", LONGEST_STATUS) == 0 &&
                      !strstr(buffer_string(&status), "\nTracerPid:\t0\n");
    buffer_dispose(&status);
    return has_tracer;
}

void debugger_await(void) {
    sigset_t gone;
    sigset_t usual;
    sigemptyset(&gone);
    sigaddset(&gone, SIGNAL_DEBUGGER_GONE);
    sigprocmask(SIG_BLOCK, &gone, &usual);
    /* Only kernels with Yama know this request, and only they need it. */
    (void)prctl(PR_SET_PTRACER, run_options.runner);
    slate_ask(REQUEST_DEBUGGER);
    while (!is_traced()) {
        if (sigtimedwait(&gone, NULL, &(struct timespec){.tv_nsec = 10 * MILLISECOND}) > 0) {
            case_misuse("gdb ended without running the case");
        }
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
}
