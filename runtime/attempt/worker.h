/* A worker is a process in which users' code runs. This is how it goes through its batch. */
#ifndef RUNTIME_ATTEMPT_WORKER_H
#define RUNTIME_ATTEMPT_WORKER_H

#include "runtime/case/batch.h"

struct worker {
    const struct batch *batch;
    bool reports_each; /* never go on to the next order unasked */
    bool sees_pipes; /* it has kept the keeper's ends of stdout and stderr, only to look at them */
    int pipes[2];
};

/* A new worker calls this once. Its forks inherit it. */
void worker_adopt(const struct worker *worker);

const struct batch *worker_batch(void);

/* The index in the batch of the order in hand, and of the one that would follow it. */
uint32_t worker_index(void);
uint32_t worker_next_index(void);

/* Makes that order the current case. It must have been claimed. */
void worker_begin(uint32_t index);

/* Leaves the completion record of the order in hand. */
void worker_seal(void);

/* After the seal: has the order in hand reported if it left anything to tell, and claims the next.
 * Returns false if the keeper has given that back. */
bool worker_claim_next(bool may_have_printed);

_Noreturn void worker_exit(void);

#endif
