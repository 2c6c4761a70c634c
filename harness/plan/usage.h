/* What the tests of a suite use, whether or not they are selected. The order in which a case's
 * fixtures are built rests on this alone, so no selection can change it. */
#ifndef HARNESS_PLAN_USAGE_H
#define HARNESS_PLAN_USAGE_H

#include "harness/plan/planner.h"

/* Of one fixture or table. */
struct users {
    size_t count;   /* of tests */
    size_t mention; /* 0 for what the suite names first */
    double timeout; /* the longest that one of them has */
    const struct recipe *latest_recipe;
    /* For a provider's session fixture: the fixtures that all of its users have. */
    LIST(const struct users *) companions;
    /* One of the resources that it has become for the selected cases, or NULL. */
    const struct resource *resource;
};

struct usage {
    struct map users_by_declaration;
    const struct module *innermost_provider; /* NULL if the suite uses none */
    double time_to_load;                     /* the longest limit of a test, up to the default */
    unsigned provider_once_depth; /* of the innermost provider that is home to a `once` fixture */
    bool has_own_once;            /* the suite itself is home to one */
};

struct usage *usage_of(struct planner *planner, const struct module *suite);

/* NULL unless the resource is a fixture or a table that a test of the suite uses. */
struct users *usage_find(const struct usage *usage, const struct resource *resource);

/* Whether it is built once for all cases. Cases that share a process share all their fixtures. */
bool fixture_is_once(const struct settings *settings, const struct fixture *fixture);

#endif
