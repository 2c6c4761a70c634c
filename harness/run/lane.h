/* The runner's side of one lane. lanes.c opens it and reads its reports; batches.c gives it work.
 */
#ifndef HARNESS_RUN_LANE_H
#define HARNESS_RUN_LANE_H

#include "harness/run/lanes.h"

enum {
    LARGEST_BATCH = 4096
};

/* An order that a lane has been sent. */
struct sent {
    struct job_run *job;
    uint32_t attempt; /* if the job has a drive */
    bool is_replay;   /* the job is finished, and runs only for what it leaves to later ones */
};

struct lane {
    struct lanes *lanes;
    struct node *node; /* NULL if the lane is free for any stage */
    struct group_run *group;
    struct stage_run *stage;        /* the group's */
    const struct stage_run *source; /* that, or its parent if the workers load the suite */
    struct buffer sent;             /* of struct sent */
    uint64_t first_serial;
    size_t count;
    size_t reported;
    size_t limit;     /* on its next batch; sending much more than it keeps is wasted */
    bool may_be_host; /* the host may be its keeper, and ends with it */
    const struct details *spoiled;
};

static inline bool lane_loads_suite(const struct lane *lane) {
    return lane->source != lane->stage;
}

static inline struct sent lane_sent_at(const struct lane *lane, size_t index) {
    return ((struct sent *)lane->sent.bytes)[index];
}

static inline struct job_run *lane_job_at(const struct lane *lane, size_t index) {
    return lane_sent_at(lane, index).job;
}

/* After any change to its drive: a job is in the queue while some of its attempts wait. */
void lanes_follow_drive(struct lanes *lanes, struct group_run *group, struct job_run *job);

/* Takes a share of the jobs from the front of the lane's group, and sends their orders. */
void lane_send_batch(struct lane *lane);

#endif
