/* The orders that a keeper has from the runner. */
#ifndef RUNTIME_CASE_BATCH_H
#define RUNTIME_CASE_BATCH_H

#include "runtime/protocol/messages.h"

struct order {
    uint64_t serial;
    const char *name;
    int64_t timeout; /* nanoseconds; 0 for none */
    uint32_t flags;
    struct tine_text request;
    struct tine_text question; /* from its case's driver */
    struct wire steps;
};

struct batch {
    struct buffer storage;
    struct buffer bodies; /* of struct wire */
    uint32_t count;
    uint32_t flags;
    uint64_t failures_left; /* 0 for no limit */
};

/* Waits for the next batch. Returns false when there are no more. */
bool batch_receive(struct batch *batch, int socket);
void batch_dispose(struct batch *batch);

/* An index past the orders gives the last: a stage's teardown goes by its setup's order. */
struct order batch_order(const struct batch *batch, uint32_t index);

/* The same in place: copying an order that was just written stalls the processor. */
void batch_read_order(struct order *out, const struct batch *batch, uint32_t index);

#endif
