/* The plan: what each selected case needs, the tree of processes that provides it, and the order of
 * the work. The run reads it and never changes it.
 *
 * Whatever cases share (a loaded file, a PARAMS_FROM, a wide fixture) is a resource. A stage is a
 * process that adds one resource to those of the stage that it was forked from. */
#ifndef HARNESS_PLAN_PLAN_H
#define HARNESS_PLAN_PLAN_H

#include "harness/plan/host_kind.h"
#include "harness/plan/traits.h"

typedef LIST(const struct resource *) resource_list;

struct resource {
    size_t index; /* among the plan's resources */
    const char *name;
    const struct module *module;
    const struct table *table;     /* for a PARAMS_FROM */
    const struct fixture *fixture; /* for a fixture */
    bool is_loading;               /* of the module */
    struct tine_text step;         /* as the host takes it */
    resource_list needs;
    const struct module *home; /* the innermost module that has a part in it */
    bool is_varied;            /* it depends on a row of a table */
    double timeout;
};

/* What the cases of one recipe, and one choice of rows for its wide fixtures, share. */
struct setup {
    const struct module *suite;
    const struct recipe *recipe;
    resource_list resources;         /* each after those that it needs */
    const struct resource **by_need; /* NULL for a function fixture */
    const struct stage *stage;       /* that its cases are forked from */
    double longest_timeout;
    double *limits; /* how long its suite waits for each resource; NULL if for ever */
};

struct stage {
    size_t index;                    /* among the plan's stages; after its parent */
    const struct stage *parent;      /* NULL for a host */
    const struct resource *resource; /* NULL for a host */
    const struct host_kind *host;    /* which kind of host it is under */
    size_t dependents;               /* jobs and stages directly under it */
    const struct job *last_job;      /* after whose result its teardown is reported */
    const struct job *last_user;     /* the last that needs its resource, or NULL */

    /* The stages that build one fixture are alive one after the other, since it may hold a port. */
    const struct stage *previous_build;
    const struct stage *next_build;
};

/* One case to run, or one repeat of it. */
struct job {
    const struct test_case *test;
    const struct traits *traits;
    const struct setup *setup; /* NULL if it is skipped without running */
    const char *skip_reason;   /* then this says why */
    size_t round;              /* of --repeat, from 0, if it shares a program's process */
};

/* Jobs under one stage, with the same claims on the machine, that can go to one lane together. */
struct group {
    const struct stage *stage;
    LIST(const struct job *) jobs;
    bool is_serial;
    bool is_one_process; /* each of its batches goes to one worker */
    bool is_divisible;   /* it may run in several lanes at once */
    string_list locks;
};

struct plan {
    const struct job *jobs; /* in the order of the reports */
    size_t job_count;
    LIST(const struct stage *) stages;
    LIST(const struct group *) groups; /* in the order to start them; none waits for a later one */
    size_t resource_count;
};

struct selection {
    const struct tine_case *const *cases;
    size_t count;
    /* How long each took last time, or 0. With NULL, none is started ahead of its turn. */
    const double *seconds;
};

struct plan plan_make(const struct settings *settings, struct selection selection);

#endif
