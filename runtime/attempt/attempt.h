/* An attempt carries out one order from a clean state: that of the process which starts it. Whether
 * that takes a fork or a rewinding is decided here, and no caller can tell. How each attempt ended
 * is left on the slate, and the starting process outlives them all. */
#ifndef RUNTIME_ATTEMPT_ATTEMPT_H
#define RUNTIME_ATTEMPT_ATTEMPT_H

#include "runtime/case/batch.h"
#include "runtime/case/slate.h"
#include "runtime/platform/placement.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Orders of the worker's batch, one after another. */
struct attempts {
    uint32_t first; /* it has been claimed */
    uint32_t end;
    const struct batch *batch;
    bool share_state; /* each starts from what the one before it has left */
    bool is_stage;

    /* In the new process, once. False means that it is fit for only one attempt. */
    bool (*prepare)(const void *context);
    const void *context;

    /* Carries out the current order. */
    void (*run)(void);
};

enum attempt_method {
    ATTEMPT_ALONE,
    ATTEMPT_REWOUND,
    ATTEMPT_SHARED
};

/* What a process has learned from the attempts that it has started. Zeroed, it is new. */
struct attempt_history {
    enum attempt_method method; /* of the latest process */
    struct placement placement;
    uint32_t rewind_pause;
    uint32_t forks_until_rewind;
    char obstacle[OBSTACLE_CAPACITY]; /* why the next case needs a new process, or "" */
};

/* Starts a process that makes the first attempt, and the later ones for as long as it can be made
 * clean again. Returns its pid, or -1 with errno set. */
pid_t attempts_start(struct attempt_history *history, const struct attempts *attempts);

/* Once that has ended, having begun `count` of them. */
void attempts_note_end(struct attempt_history *history, uint32_t count);

/* In that process: whether later attempts will see what this one does. */
bool attempt_is_shared(void);

#endif
