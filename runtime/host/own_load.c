#include "runtime/host/own_load.h"

#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/scope.h"
#include "runtime/checkers/checkers.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/confinement.h"
#include "runtime/platform/process.h"
#include "runtime/steps/load.h"

#include <unistd.h>

static void load(void *step) {
    load_module(wire_number(step), step);
}

static bool loads_in_confinement(void) {
    struct wire steps = current.order.steps;
    struct message step;
    return wire_message(&step, &steps) && step.type == STEP_LOAD && confinement_prepare() &&
           case_call(load, &step.body) && confinement_dispose();
}

/* What a stage does at its forks and its end. */
static bool needs_stage(const struct link_map *last_before) {
    for (const struct link_map *object = last_before; (object = object_next(object));) {
        if (process_may_get_fork_handlers(object)) {
            return true;
        }
    }
    /* The constructors of a preloaded suite were not confined. */
    return !object_next(last_before) || !scope_is_empty() || coverage_survey();
}

void own_load(uint32_t index) {
    const struct link_map *last_before = object_last();
    worker_begin(index);
    if (!loads_in_confinement() || needs_stage(last_before)) {
        _exit(0);
    }
    scope_drop_exit_handlers(); /* loading has left them no file to finish */
    checkers_conclude(TINE_LOADING, false);
    if (case_has_failed()) {
        _exit(0);
    }
    slate_limit_time(ORDERS_LIMIT); /* the case's time starts here */
    atomic_store(&slate->is_loading, false);
}
