/* A trial is one run with one call failing. These are the ones that a clean run's log calls for. */
#ifndef HARNESS_SWEEP_TRIALS_H
#define HARNESS_SWEEP_TRIALS_H

#include "harness/collect/model.h"
#include "harness/sweep/log.h"

/* Which functions a case's sweep fails. */
struct sweep_scope {
    function_set allocations;
    function_set io;
    function_set expected; /* those that its markers name */
    function_set lasting;  /* once one of these has failed, all later calls do */
    const struct test *test;
    const char *folder; /* the current one */
};

struct trial {
    const struct recorded_event *event;
    struct sweep_question question;
};

typedef LIST(struct trial) trial_list;

/* The question for a run that fails that call of that function, or with 0 none. */
struct sweep_question trials_question(const struct sweep_scope *scope, uint32_t call,
                                      enum swept_function function);

/* In the order of the log, and in its arena. A call that the test does not expect to fail is tried
 * only if the library made it, or if it is the `only` one wanted; 0 stands for all. */
trial_list trials_plan(struct sweep_log *log, const struct sweep_scope *scope, uint32_t only);

#endif
