/* Which jobs go into a lane's next batch. */
#include "harness/run/drive.h"
#include "harness/run/lane.h"
#include "harness/run/orders.h"

#include <sys/param.h>

/* An even share of all that is left; a lane gives back what it cannot start soon. */
static size_t batch_size(const struct lane *lane) {
    const struct lanes *lanes = lane->lanes;
    const struct group *group = lane->group->planned;
    if (lane->group->head->is_suspect || (lanes->settings->no_capture && !group->is_one_process)) {
        return 1;
    }
    size_t jobs = (size_t)lanes->settings->jobs;
    if (lane_loads_suite(lane)) {
        return group->jobs.count;
    }
    if (group->is_one_process) {
        return group->is_divisible ? (group->jobs.count + jobs - 1) / jobs : SIZE_MAX;
    }
    return MIN((lanes->queue->waiting + lanes->in_flight + jobs - 1) / jobs, lane->limit);
}

static void add_order(struct lane *lane, struct sent sent, const resource_list *rebuilt,
                      struct attempt *attempt) {
    const struct job *job = sent.job->planned;
    attempt->timeout = stages_deadline(
        lane->lanes->stages, attempt->timeout > 0 ? attempt->timeout : job->traits->timeout);
    orders_put_job(&lane->lanes->batch, job, rebuilt, attempt);
    buffer_add(&lane->sent, &sent, sizeof sent);
    lane->count++;
}

static bool is_locked(const struct lane *lane) {
    return lane->group->planned->locks.count > 0 || stages_exclusive(lane->stage);
}

/* A wave is divided among the lanes only if they lack other work. */
static size_t share_of_wave(const struct lane *lane, const struct job_run *job) {
    size_t lanes = (size_t)lane->lanes->settings->jobs;
    size_t waiting = drive_waiting(job->drive);
    if (job->is_suspect) {
        return 1;
    }
    if (lane->lanes->queue->waiting >= lanes || is_locked(lane) ||
        !lane->group->planned->is_divisible) {
        return waiting;
    }
    return MIN((waiting + drive_running(job->drive) + lanes - 1) / lanes, waiting);
}

static void add_attempts(struct lane *lane, struct job_run *job, const resource_list *rebuilt,
                         size_t room) {
    if (!job->drive) {
        drive_open(lane->lanes->results, job, lane->lanes->drivers[job->planned->traits->driver]);
    }
    size_t share = drive_advance(job->drive) ? share_of_wave(lane, job) : 0;
    for (size_t i = 0; i < share && i < room; i++) {
        struct attempt attempt;
        uint32_t number = drive_start(job->drive, &attempt);
        add_order(lane, (struct sent){.job = job, .attempt = number}, rebuilt, &attempt);
    }
    lanes_follow_drive(lane->lanes, lane->group, job);
}

/* A case that fails only after others would pass if it were retried without them. */
static bool needs_replays(const struct lane *lane, const struct job_run *job) {
    bool shares_process = job->planned->traits->is_of_program
                              ? case_shares_process(&job->planned->test->public)
                              : lane->group->planned->is_one_process;
    return shares_process && job->attempts > 0 && !job->is_suspect;
}

/* Adds the jobs of its round that lie between the batch's last and this one, and did not fail. */
static void add_replays(struct lane *lane, const struct job_run *retried, struct arena *scratch) {
    const struct group *group = lane->group->planned;
    const struct job_run *last = lane->count > 0 ? lane_job_at(lane, lane->count - 1) : NULL;
    for (size_t i = 0; group->jobs.items[i] != retried->planned; i++) {
        struct job_run *job = results_job(lane->lanes->results, group->jobs.items[i]);
        if ((!last || job > last) && job->planned->round == retried->planned->round &&
            !tine_outcome_fails(job->outcome)) {
            resource_list rebuilt = stages_rebuilt(scratch, lane->stage, job->planned);
            add_order(lane, (struct sent){.job = job, .is_replay = true}, &rebuilt,
                      &(struct attempt){0});
        }
    }
}

/* Adds the job at the front of the group, or up to `room` of its attempts. */
static void add_job(struct lane *lane, struct arena *scratch, size_t room) {
    struct job_run *job = lane->group->head;
    const struct details *obstacle = stages_obstacle(lane->stage, job->planned);
    if (obstacle) {
        lanes_withdraw(lane->lanes, lane->group, job, obstacle);
        return;
    }
    resource_list rebuilt = stages_rebuilt(scratch, lane->stage, job->planned);
    if (lane_loads_suite(lane)) {
        LIST_ADD(scratch, &rebuilt, lane->stage->planned->resource);
    }
    if (job->planned->traits->driver != DRIVER_NONE) {
        add_attempts(lane, job, &rebuilt, room);
    } else {
        queue_take(lane->lanes->queue, lane->group);
        if (needs_replays(lane, job)) {
            add_replays(lane, job, scratch);
        }
        add_order(lane, (struct sent){.job = job}, &rebuilt, &(struct attempt){0});
    }
}

static void add_jobs(struct lane *lane) {
    const struct group_run *group = lane->group;
    size_t most_jobs = batch_size(lane);
    size_t most_orders = group->planned->is_one_process ? SIZE_MAX : lane->limit;
    struct arena scratch = {0};
    const struct job_run *latest = NULL; /* if it is still there, the rest of it is for others */
    size_t round = group->head->planned->round; /* each has a run of `main` to itself */
    for (size_t i = 0; i < most_jobs && lane->count < most_orders && group->head &&
                       group->head != latest && group->head->planned->round == round &&
                       !results_are_past(lane->lanes->results, group->head);
         i++) {
        latest = group->head;
        add_job(lane, &scratch, most_orders - lane->count);
    }
    arena_dispose(&scratch);
}

void lane_send_batch(struct lane *lane) {
    struct lanes *lanes = lane->lanes;
    struct group_run *group = lane->group;
    uint32_t flags = (group->planned->is_one_process ? BATCH_ONE_PROCESS : 0) |
                     (is_locked(lane) || lanes->settings->jobs == 1 ? BATCH_LOCKED : 0) |
                     (lane_loads_suite(lane) ? BATCH_LOADS : 0);
    /* The keeper would count the failure of a replay, which is none of the run's. */
    size_t failures_left =
        needs_replays(lane, group->head) ? 0 : results_failures_left(lanes->results);
    size_t begun = orders_begin_batch(&lanes->batch, flags, failures_left);
    lane->sent.size = 0;
    lane->first_serial = orders_next_serial();
    lane->count = 0;
    lane->reported = 0;
    add_jobs(lane);
    lane->limit = MIN(2 * lane->limit, LARGEST_BATCH);
    lanes->in_flight += lane->count;
    wire_end(&lanes->batch, begun);
    if (lane->count > 0) {
        node_send(lane->node, &lanes->batch);
    }
    lanes->batch.size = 0;
}
