/* Makes each resource once, and the setups that list them. */
#ifndef HARNESS_PLAN_RESOURCES_H
#define HARNESS_PLAN_RESOURCES_H

#include "harness/plan/planner.h"

struct home *home_of(struct planner *planner, const struct module *module,
                     const struct host_kind *host);

/* Takes the step over. */
const struct resource *resource_new(struct planner *planner, struct resource model,
                                    struct buffer *step);

const struct resource *resource_for_table(struct planner *planner, const struct table *table,
                                          const struct host_kind *host);

bool resources_include(const resource_list *list, const struct resource *resource);

/* Appends what the list lacks of the resource's needs, and then the resource. */
void resources_add(struct arena *arena, resource_list *list, const struct resource *resource);

struct setup *setup_for(struct planner *planner, const struct test_case *test);

#endif
