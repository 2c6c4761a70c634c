/* The steps of an order: load a file, make a table, build a fixture, call a test. */
#ifndef RUNTIME_STEPS_STEPS_H
#define RUNTIME_STEPS_STEPS_H

#include "runtime/protocol/wire.h"

/* Returns false if the step failed or skipped in a way that ends the case. */
bool step_run(struct message *step);

/* Calls and times the body of a test. Returns what case_call() does. */
bool step_call_body(void (*function)(void *), void *argument);

#endif
