#include "harness/run/queue.h"

#include <sys/param.h>

struct queue queue_open(const struct results *results) {
    const struct plan *plan = results->plan;
    struct queue queue = {.group_count = plan->groups.count};
    queue.groups = arena_alloc(lasting, queue.group_count * sizeof *queue.groups);
    for (size_t i = 0; i < queue.group_count; i++) {
        struct group_run *group = &queue.groups[i];
        group->planned = plan->groups.items[i];
        for (size_t j = group->planned->jobs.count; j-- > 0;) {
            queue_put_back(&queue, group, results_job(results, group->planned->jobs.items[j]));
        }
    }
    return queue;
}

void queue_remove(struct queue *queue, struct group_run *group, struct job_run *job) {
    struct job_run **link = &group->head;
    while (*link != job) {
        link = &(*link)->next;
    }
    *link = job->next;
    job->is_queued = false;
    queue->waiting--;
    while (queue->first_open < queue->group_count && !queue->groups[queue->first_open].head) {
        queue->first_open++;
    }
}

struct job_run *queue_take(struct queue *queue, struct group_run *group) {
    struct job_run *job = group->head;
    queue_remove(queue, group, job);
    return job;
}

void queue_put_back(struct queue *queue, struct group_run *group, struct job_run *job) {
    struct job_run **link = &group->head;
    while (group->planned->is_one_process && *link && *link < job) {
        link = &(*link)->next;
    }
    job->next = *link;
    *link = job;
    job->is_queued = true;
    queue->waiting++;
    queue->first_open = MIN(queue->first_open, (size_t)(group - queue->groups));
}
