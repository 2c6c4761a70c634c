/* The jobs that wait, in the plan's groups. */
#ifndef HARNESS_RUN_QUEUE_H
#define HARNESS_RUN_QUEUE_H

#include "harness/run/results.h"

/* What is left of one group. */
struct group_run {
    const struct group *planned;
    struct job_run *head;
    bool has_begun;
};

struct queue {
    struct group_run *groups; /* in the plan's order */
    size_t group_count;
    size_t first_open; /* those before it are empty */
    size_t waiting;
};

/* All the jobs of the results' plan that are to run. */
struct queue queue_open(const struct results *results);

struct job_run *queue_take(struct queue *queue, struct group_run *group);

/* Puts a job at the front of its group again; where they share a process, in the plan's order. */
void queue_put_back(struct queue *queue, struct group_run *group, struct job_run *job);

/* Takes a job out of its group, wherever it waits. */
void queue_remove(struct queue *queue, struct group_run *group, struct job_run *job);

#endif
