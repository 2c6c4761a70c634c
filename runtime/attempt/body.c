#include "runtime/attempt/body.h"

#include "runtime/attempt/debugger.h"
#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/timing/timing.h"

#include <tine.h>

bool body_call(void (*function)(void *), void *argument) {
    if (run_options.flags & RUN_DEBUGGER) {
        debugger_await();
    }
    case_enter(TINE_BODY, "");
    tine_asserted = 0;
    timer_begin_body();
    bool has_returned = case_call(function, argument);
    tine_timer_stop();
    benchmark_end_body(has_returned);
    return has_returned;
}
