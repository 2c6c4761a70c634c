/* Writes the clean run's events into the answer. Each returns false if that is full. */
#ifndef RUNTIME_SWEEP_RECORD_H
#define RUNTIME_SWEEP_RECORD_H

#include "runtime/sweep/sweep.h"

enum {
    MOST_OTHER_EVENTS = 2 * MOST_SWEPT_CALLS
};

/* With the caller's backtrace. Past MOST_SWEPT_CALLS, most calls are left out. */
bool record_event(const struct event *event, intptr_t taken, intptr_t given);

bool record_total(uint32_t calls);

#endif
