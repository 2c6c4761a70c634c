/* A worker is the process in which users' code runs. */
#ifndef RUNTIME_HOST_WORKER_H
#define RUNTIME_HOST_WORKER_H

#include "runtime/case/batch.h"

enum worker_mode {
    WORKER_SINGLE,    /* one case */
    WORKER_REWINDING, /* cases until one makes a system call, with memory put back after each */
    WORKER_IN_TURN,   /* the whole batch, with no isolation between its cases */
    WORKER_STAGE      /* sets up, serves as a stage, tears down */
};

struct worker {
    enum worker_mode mode;
    const struct batch *batch;
    uint32_t first;
    bool reports_each; /* never go on to the next case unasked */
    int socket;        /* open for a stage */
    int output_watch;  /* for WORKER_IN_TURN: ready when stdout or stderr holds something */
};

_Noreturn void worker_main(const struct worker *worker);

/* A suite's `main` does not return between orders, so these carry the worker on from inside it. */

/* In a stage: reports that it is ready, and serves. Returns what stage_serve() does. */
struct goal worker_serve(void);

/* In a stage that has run a case itself: ends that, and the process if it is fit for no other. */
void worker_end_turn(void);

/* Whether the next case will find this process as the current one leaves it. */
bool worker_is_shared(void);

/* The steps of the order after this one; none unless this worker would run it. */
struct wire worker_next_steps(void);

/* Ends this order and begins that one. Returns false if it has been taken back. */
bool worker_go_on(void);

#endif
