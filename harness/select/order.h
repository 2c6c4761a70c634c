/* Sharding and shuffling. The cases of a suite stand together, before and after. */
#ifndef HARNESS_SELECT_ORDER_H
#define HARNESS_SELECT_ORDER_H

#include "harness/settings/settings.h"

/* How many cases, from the first on, belong to one suite. */
size_t order_suite_size(const struct tine_case *const *cases, size_t count);

/* Keeps the shard's cases, in their order, and returns how many they are. Cases are dealt out by
 * id, so machines agree even if a table lists its rows in another order on each. If any of
 * `seconds`, one for each case, is above 0, the shards get equal times rather than equal counts.
 * Cases that share a process go to one shard. */
size_t order_shard(const struct tine_case **cases, size_t count, struct shard shard,
                   const double *seconds);

void order_shuffle(const struct tine_case **cases, size_t count, uint64_t seed);

#endif
