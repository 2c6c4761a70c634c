/* Keeps a keeper and its next worker on one processor. They take turns anyway, and waking a second
 * processor for each costs over half as much again as the fork. The case never sees it. */
#ifndef RUNTIME_PLATFORM_PLACEMENT_H
#define RUNTIME_PLATFORM_PLACEMENT_H

#include <sched.h>
#include <stdbool.h>

struct placement {
    cpu_set_t usual;
    unsigned forks;
    bool is_pinned;
};

/* In the keeper, before each fork. */
void placement_settle(struct placement *placement, bool is_for_one_case);

/* In the worker: gives it the usual processors again. Returns 0 or -1. */
int placement_release(const struct placement *placement);

#endif
