#ifndef HARNESS_COLLECT_COUNTERS_H
#define HARNESS_COLLECT_COUNTERS_H

#include "harness/collect/collect.h"

/* Tells of each suite that has no coverage counters, nor has any file that is loaded with it. Gives
 * the run its `sources`, which should all have counters. */
void counters_require(const struct settings *settings, const struct collection *collection,
                      struct tine_run *run);

#endif
