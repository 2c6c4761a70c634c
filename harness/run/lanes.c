#include "harness/run/lanes.h"

#include "harness/events/events.h"
#include "harness/run/debugger.h"
#include "harness/run/orders.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <sys/param.h>

enum {
    LARGEST_BATCH = 4096,
    SMALLEST_LIMIT = 16
};

struct lane {
    struct lanes *lanes;
    struct node *node; /* NULL if the lane is free for any stage */
    struct group_run *group;
    struct stage_run *stage; /* the group's */
    struct buffer jobs;      /* of struct job_run pointers */
    size_t count;
    size_t reported;
    size_t limit; /* on its next batch; sending much more than it keeps is wasted */
    const struct details *spoiled;
};

static bool is_busy(const struct lane *lane) {
    return lane->reported < lane->count;
}

size_t lanes_busy(const struct lanes *lanes) {
    size_t busy = 0;
    for (size_t i = 0; i < lanes->all.count; i++) {
        busy += is_busy(lanes->all.items[i]);
    }
    return busy;
}

static struct job_run *job_at(const struct lane *lane, size_t index) {
    return ((struct job_run **)lane->jobs.bytes)[index];
}

static void give_back(struct lane *lane, size_t kept) {
    for (; lane->count > kept; lane->lanes->in_flight--) {
        queue_put_back(lane->lanes->queue, lane->group, job_at(lane, --lane->count));
    }
}

static struct job_run *take_reported(struct lane *lane) {
    lane->lanes->in_flight--;
    return job_at(lane, lane->reported++);
}

static void impose(const struct lane *lane, struct job_run *job, const struct details *details) {
    results_impose(lane->lanes->results, job, details);
    stages_leave(lane->stage);
}

static struct details *new_failure(enum tine_finding_kind kind, enum tine_phase phase,
                                   const char *subject, const char *text) {
    struct details *details = details_keep(details_new());
    details_add(details, kind, phase, subject, "%s", text);
    return details;
}

/* A file that is overwritten in place changes under the processes that have it loaded. */
static void on_data(void *owner) {
    struct lane *lane = owner;
    for (const struct stage *stage = lane->stage->planned; stage->resource; stage = stage->parent) {
        const struct module *module = stage->resource->module;
        struct stat status;
        if (!lane->spoiled && stage->resource->is_loading && stat(module->path, &status) == 0 &&
            status.st_ino == module->inode && file_identity(&status) != module->identity) {
            lane->spoiled =
                new_failure(TINE_MISUSE, TINE_LOADING, module->shown,
                            arena_format(lasting, "%s changed after it was collected; run again",
                                         module->shown));
        }
    }
}

static bool on_message(void *owner, struct message *message) {
    struct lane *lane = owner;
    if (message->type == MESSAGE_SHRINK) {
        size_t kept = wire_number(&message->body);
        lane->limit = MAX(2 * kept, SMALLEST_LIMIT);
        give_back(lane, MAX(kept, MAX(lane->reported, 1)));
        return true;
    }
    if (message->type == MESSAGE_DEBUG && lane->lanes->settings->gdb && is_busy(lane)) {
        debugger_attach((pid_t)wire_number(&message->body),
                        job_at(lane, lane->reported)->planned->test->test);
        return true;
    }
    struct report report;
    if (message->type != MESSAGE_REPORT || !is_busy(lane) || !report_get(&report, &message->body)) {
        return false;
    }
    struct job_run *job = take_reported(lane);
    if (lane->spoiled) {
        impose(lane, job, lane->spoiled);
    } else if (results_judge(lane->lanes->results, job, &report)) {
        stages_leave(lane->stage);
    } else {
        queue_put_back(lane->lanes->queue, lane->group, job);
    }
    return true;
}

/* Any of the unreported jobs may have killed the lane. Alone in a batch, one can be blamed. */
static void on_end(void *owner) {
    struct lane *lane = owner;
    lane->node = NULL;
    if (is_busy(lane) && job_at(lane, lane->reported)->is_suspect && !events_are_stopped()) {
        impose(
            lane, take_reported(lane),
            new_failure(TINE_CRASH, TINE_BODY, "", "the process that watched over it was killed"));
    }
    for (size_t i = lane->reported; i < lane->count; i++) {
        job_at(lane, i)->is_suspect = true;
    }
    give_back(lane, lane->reported);
}

static const struct node_handler handler = {on_data, on_message, on_end};

static void close_lane(struct lane *lane) {
    if (lane->node) {
        node_close(lane->node);
        lane->node = NULL;
    }
}

static struct lane *idle_lane(struct lanes *lanes, const struct stage_run *stage) {
    struct lane *idle = NULL;
    for (size_t i = 0; i < lanes->all.count; i++) {
        struct lane *lane = lanes->all.items[i];
        if (!is_busy(lane) && lane->node && lane->stage == stage) {
            return lane;
        }
        idle = is_busy(lane) || lane->node ? idle : lane;
    }
    if (!idle) {
        idle = ARENA_NEW(lasting, struct lane);
        idle->lanes = lanes;
        LIST_ADD(lasting, &lanes->all, idle);
    }
    idle->limit = LARGEST_BATCH;
    idle->spoiled = NULL;
    return idle;
}

/* An even share of all that is left; a lane gives back what it cannot start soon. */
static size_t batch_size(const struct lane *lane) {
    const struct lanes *lanes = lane->lanes;
    const struct group *group = lane->group->planned;
    if (lane->group->head->is_suspect || (lanes->settings->no_capture && !group->is_one_process)) {
        return 1;
    }
    size_t jobs = (size_t)lanes->settings->jobs;
    if (group->is_one_process) {
        return group->is_divisible ? (group->jobs.count + jobs - 1) / jobs : SIZE_MAX;
    }
    return MIN((lanes->queue->waiting + lanes->in_flight + jobs - 1) / jobs, lane->limit);
}

static void add_order(struct lane *lane, struct buffer *batch, struct arena *scratch,
                      struct job_run *job) {
    const struct details *obstacle = stages_obstacle(lane->stage, job->planned);
    if (obstacle) {
        impose(lane, job, obstacle);
        return;
    }
    buffer_add(&lane->jobs, &job, sizeof job);
    lane->count++;
    resource_list rebuilt = stages_rebuilt(scratch, lane->stage, job->planned);
    double timeout = stages_deadline(lane->lanes->stages, job->planned->traits->timeout);
    job->serial = orders_put_job(batch, job->planned, &rebuilt, timeout);
}

static void send_batch(struct lane *lane) {
    struct lanes *lanes = lane->lanes;
    struct group_run *group = lane->group;
    size_t size = batch_size(lane);
    bool is_locked = group->planned->locks.count > 0 || stages_exclusive(lane->stage);
    uint32_t flags =
        (group->planned->is_one_process ? BATCH_ONE_PROCESS : 0) | (is_locked ? BATCH_LOCKED : 0);
    size_t begun = orders_begin_batch(&lanes->batch, flags, results_failures_left(lanes->results));
    lane->jobs.size = 0;
    lane->count = 0;
    lane->reported = 0;
    lane->limit = MIN(2 * lane->limit, LARGEST_BATCH);
    struct arena scratch = {0};
    while (lane->count < size && group->head && !results_are_past(lanes->results, group->head)) {
        add_order(lane, &lanes->batch, &scratch, queue_take(lanes->queue, group));
    }
    arena_dispose(&scratch);
    lanes->in_flight += lane->count;
    wire_end(&lanes->batch, begun);
    node_send(lane->node, &lanes->batch);
}

bool lanes_run(struct lanes *lanes, struct group_run *group, struct node *parent) {
    struct stage_run *stage = stages_find(lanes->stages, group->planned->stage);
    struct lane *lane = idle_lane(lanes, stage);
    lane->group = group;
    lane->stage = stage;
    if (!lane->node) {
        lane->node = node_start(parent, MESSAGE_START_LANE, &handler, lane);
    }
    if (lane->node) {
        send_batch(lane);
    } else if (lanes_busy(lanes) + lanes->stages->busy > 0) {
        return false;
    } else {
        const char *text =
            arena_format(lasting, "cannot start a process for it: %s", strerror(errno));
        impose(lane, queue_take(lanes->queue, group),
               new_failure(TINE_MISUSE, TINE_LOADING, "", text));
    }
    return true;
}

static bool share_a_lock(const struct group *left, const struct group *right) {
    for (size_t i = 0; i < left->locks.count; i++) {
        for (size_t j = 0; j < right->locks.count; j++) {
            if (text_equal(left->locks.items[i], right->locks.items[j])) {
                return true;
            }
        }
    }
    return false;
}

bool lanes_exclude(const struct lanes *lanes, const struct group *group) {
    const struct stage_run *exclusive = stages_exclusive(stages_find(lanes->stages, group->stage));
    for (size_t i = 0; i < lanes->all.count; i++) {
        const struct lane *lane = lanes->all.items[i];
        const struct group *running = is_busy(lane) ? lane->group->planned : NULL;
        if (running && (running->is_serial || share_a_lock(running, group) ||
                        (running == group && !group->is_divisible) ||
                        (exclusive && exclusive == stages_exclusive(lane->stage)))) {
            return true;
        }
    }
    return false;
}

void lanes_dispose(struct lanes *lanes) {
    for (size_t i = 0; i < lanes->all.count; i++) {
        close_lane(lanes->all.items[i]);
        buffer_dispose(&lanes->all.items[i]->jobs);
    }
    buffer_dispose(&lanes->batch);
}

void lanes_close_idle(const struct lanes *lanes) {
    for (size_t i = 0; i < lanes->all.count; i++) {
        if (!is_busy(lanes->all.items[i])) {
            close_lane(lanes->all.items[i]);
        }
    }
}

void lanes_call_off(const struct lanes *lanes) {
    for (size_t i = 0; i < lanes->all.count; i++) {
        if (lanes->all.items[i]->node) {
            node_release(lanes->all.items[i]->node);
        }
    }
}
