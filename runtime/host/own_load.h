/* A stage and a lane under it cost three processes, which is more than a small suite's cases do.
 * So under BATCH_LOADS a worker loads the suite itself. That is the same as being forked from a
 * stage that has loaded it, provided that the loading changes nothing but private memory. */
#ifndef RUNTIME_HOST_OWN_LOAD_H
#define RUNTIME_HOST_OWN_LOAD_H

#include <stdint.h>

/* In a new worker: carries out the first step of that order. If it fails or needs a stage, the
 * process ends, having left no trace and the slate's `is_loading` set. */
void own_load(uint32_t index);

#endif
