/* Catches what real-time code must not do, in one thread, even where libc does it for that code. */
#ifndef RUNTIME_PLATFORM_HAZARDS_H
#define RUNTIME_PLATFORM_HAZARDS_H

#include <stdbool.h>

enum hazard_kind {
    HAZARD_HEAP,
    HAZARD_LOCK,
    HAZARD_SYSTEM_CALL
};

struct hazard {
    enum hazard_kind kind;
    const char *function; /* NULL for a system call */
    long call_number;
    bool is_in_handler; /* of a signal, whose frames a backtrace should leave out */
};

/* Called for the first hazard. That has ended the watch, and the code goes on. */
typedef void hazard_handler(const struct hazard *hazard);

/* Watches the calling thread. Other threads wait at a heap or a lock until the watch has ended.
 * Returns 0, or -1 with errno set: ENOTSUP where this machine cannot do it. */
int hazards_watch(hazard_handler *handler);

/* Does nothing unless the calling thread is being watched. */
void hazards_unwatch(void);

bool hazards_are_watched(void);

#endif
