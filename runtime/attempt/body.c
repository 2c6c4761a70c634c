#include "runtime/attempt/body.h"

#include "runtime/attempt/debugger.h"
#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/sweep/sweep.h"
#include "runtime/timing/timing.h"

#include <tine.h>

void body_begin(void) {
    if (run_options.flags & RUN_DEBUGGER) {
        debugger_await();
    }
    case_enter(TINE_BODY, "");
    tine_asserted = 0;
    timer_begin_body();
    sweep_begin_body();
}

void body_end(bool has_returned) {
    sweep_end_body();
    tine_timer_stop();
    benchmark_end_body(has_returned);
}

bool body_call(void (*function)(void *), void *argument) {
    body_begin();
    bool has_returned = case_call(function, argument);
    body_end(has_returned);
    return has_returned;
}
