/* What the files of this folder keep while they make one plan. */
#ifndef HARNESS_PLAN_PLANNER_H
#define HARNESS_PLAN_PLANNER_H

#include "harness/plan/plan.h"

/* One module under one kind of host. */
struct home {
    const struct module *module;
    const struct host_kind *host;
    const struct resource *loading;
    resource_list once; /* what is built once here, each after what it needs */
};

/* Zeroed but for its settings, it is ready. The plan holds only constant pointers, so whatever is
 * still to be filled in is reached through these lists. */
struct planner {
    const struct settings *settings;
    LIST(struct resource *) resources;
    LIST(struct setup *) setups;
    LIST(struct stage *) stages;
    struct map homes_by_key;
    struct map resources_by_key;
    struct map setups_by_key;
    struct map stages_by_key;
    struct map usage_by_suite;
    struct buffer setup_key;
    struct setup *latest_unvaried; /* neighbouring cases mostly share it */
    struct traits_memo traits;
};

#endif
