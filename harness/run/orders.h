/* Writes batches of orders for lanes and stages. */
#ifndef HARNESS_RUN_ORDERS_H
#define HARNESS_RUN_ORDERS_H

#include "harness/run/driver.h"
#include "harness/run/nodes.h"

/* Orders follow; wire_end() closes the batch. */
size_t orders_begin_batch(struct buffer *out, uint32_t flags, size_t failures_left);

/* The serial that the next order will have. */
uint64_t orders_next_serial(void);

/* One attempt of a job, which builds the resources of `rebuilt` itself. Here a timeout of 0 is
 * none. */
void orders_put_job(struct buffer *out, const struct job *job, const resource_list *rebuilt,
                    const struct attempt *attempt);

/* Sends a batch of one order: the steps of some resources, named after the last. Returns its
 * serial. */
uint64_t orders_send_resources(struct node *node, const struct resource *const *resources,
                               size_t count, double timeout, uint32_t flags);

/* A timeout as the host takes it. */
uint64_t orders_time_limit(double timeout);

#endif
