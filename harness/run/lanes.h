/* A lane runs one batch of jobs at a time, forked from one stage. There are at most -j at work. */
#ifndef HARNESS_RUN_LANES_H
#define HARNESS_RUN_LANES_H

#include "harness/run/driver.h"
#include "harness/run/queue.h"
#include "harness/run/stages.h"

/* With the first five set and the rest zeroed, it is ready. */
struct lanes {
    const struct settings *settings;
    const struct driver *const *drivers;
    struct results *results;
    struct queue *queue;
    const struct stages *stages;
    LIST(struct lane *) all;
    size_t in_flight; /* orders that are sent and not yet reported */
    struct buffer batch;
    bool needs_stages; /* a worker could not load its suite itself, and the next would not either */
};

/* The stage from which the group's next lane is to be forked. That is its own; but a small suite is
 * first offered to a lane of the stage above, whose workers load it themselves. */
struct stage_run *lanes_source(const struct lanes *lanes, const struct group_run *group);

/* Sends the jobs at the front of the group to a lane under `parent`, the process that serves for
 * `source`. Returns false if that must wait, for lack of descriptors. */
bool lanes_run(struct lanes *lanes, struct group_run *group, const struct stage_run *source,
               struct node *parent);

/* Runs no more of a job that waits. It finishes with those details, or with NULL not at all. */
void lanes_withdraw(struct lanes *lanes, struct group_run *group, struct job_run *job,
                    const struct details *lasting_details);

size_t lanes_busy(const struct lanes *lanes);

/* Whether a batch in progress is serial, holds one of the group's locks, or builds in its cases a
 * fixture that the group would build too. */
bool lanes_exclude(const struct lanes *lanes, const struct group *group);

void lanes_close_idle(const struct lanes *lanes);

/* Calls off every batch in progress. */
void lanes_call_off(const struct lanes *lanes);

void lanes_dispose(struct lanes *lanes);

#endif
