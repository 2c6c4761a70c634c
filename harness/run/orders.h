/* Writes batches of orders for lanes and stages. */
#ifndef HARNESS_RUN_ORDERS_H
#define HARNESS_RUN_ORDERS_H

#include "harness/plan/plan.h"

/* Orders follow; wire_end() closes the batch. */
size_t orders_begin_batch(struct buffer *out, uint32_t flags, size_t failures_left);

/* The case builds the resources of `rebuilt` itself. `timeout` is in seconds, with 0 for none.
 * Returns the order's serial. */
uint64_t orders_put_job(struct buffer *out, const struct job *job, const resource_list *rebuilt,
                        double timeout);

/* An order that is the steps of some resources, named after the last. Returns its serial. */
uint64_t orders_put_resources(struct buffer *out, const struct resource *const *resources,
                              size_t count, double timeout, uint32_t flags);

/* A timeout as the host takes it. */
uint64_t orders_time_limit(double timeout);

#endif
