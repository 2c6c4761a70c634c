#include "harness/run/lanes.h"

#include "harness/events/events.h"
#include "harness/judge/findings.h"
#include "harness/run/debugger.h"
#include "harness/run/drive.h"
#include "harness/run/hosts.h"
#include "harness/run/orders.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <sys/param.h>

enum {
    LARGEST_BATCH = 4096,
    SMALLEST_LIMIT = 16,
    /* For a suite with more cases, a stage is cheap beside them, and lets lanes share them. */
    MOST_WITHOUT_STAGE = 64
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

static bool loads_suite(const struct lane *lane) {
    return lane->source != lane->stage;
}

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

static struct sent sent_at(const struct lane *lane, size_t index) {
    return ((struct sent *)lane->sent.bytes)[index];
}

static struct job_run *job_at(const struct lane *lane, size_t index) {
    return sent_at(lane, index).job;
}

static struct stage_run *stage_of(const struct lanes *lanes, const struct group_run *group) {
    return stages_find(lanes->stages, group->planned->stage);
}

/* After any change to its drive: a job is in the queue while some of its attempts wait. */
static void follow_drive(struct lanes *lanes, struct group_run *group, struct job_run *job) {
    bool goes_on = drive_advance(job->drive);
    bool waits = drive_waiting(job->drive) > 0;
    if (!goes_on) {
        waits = !drive_close(job->drive);
    }
    if (waits && !job->is_queued) {
        queue_put_back(lanes->queue, group, job);
    } else if (!waits && job->is_queued) {
        queue_remove(lanes->queue, group, job);
    }
    if (!goes_on && !waits) {
        stages_leave(stage_of(lanes, group));
    }
}

void lanes_withdraw(struct lanes *lanes, struct group_run *group, struct job_run *job,
                    const struct details *lasting_details) {
    if (job->drive) {
        drive_abandon(job->drive, lasting_details);
        follow_drive(lanes, group, job);
        return;
    }
    if (job->is_queued) {
        queue_remove(lanes->queue, group, job);
    }
    if (lasting_details) {
        results_impose(lanes->results, job, lasting_details);
    }
    stages_leave(stage_of(lanes, group));
}

static void give_back(struct lane *lane, size_t kept) {
    for (; lane->count > kept; lane->lanes->in_flight--) {
        struct sent sent = sent_at(lane, --lane->count);
        if (sent.job->drive) {
            drive_give_back(sent.job->drive, sent.attempt);
            follow_drive(lane->lanes, lane->group, sent.job);
        } else if (!sent.is_replay) {
            queue_put_back(lane->lanes->queue, lane->group, sent.job);
        }
    }
}

static struct sent take_reported(struct lane *lane) {
    lane->lanes->in_flight--;
    return sent_at(lane, lane->reported++);
}

/* In the place of the next report. */
static void impose(struct lane *lane, const struct details *details) {
    struct sent sent = take_reported(lane);
    if (sent.is_replay) {
        return;
    }
    if (sent.job->drive) {
        drive_give_back(sent.job->drive, sent.attempt);
    }
    lanes_withdraw(lane->lanes, lane->group, sent.job, details);
}

static void take_report(struct lane *lane, const struct report *report) {
    struct lanes *lanes = lane->lanes;
    uint64_t serial = lane->first_serial + lane->reported;
    struct sent sent = take_reported(lane);
    if (sent.is_replay) {
        return;
    }
    if (sent.job->drive) {
        drive_take(sent.job->drive, sent.attempt, report, serial);
        follow_drive(lanes, lane->group, sent.job);
        return;
    }
    struct details *details =
        report_is_quiet(report) ? NULL : results_read(lanes->results, sent.job, report, serial);
    if (results_conclude(lanes->results, sent.job, details, report)) {
        stages_leave(lane->stage);
    } else {
        queue_put_back(lanes->queue, lane->group, sent.job);
    }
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
        lane->lanes->needs_stages |= kept == 0;
        give_back(lane, MAX(kept, MAX(lane->reported, loads_suite(lane) ? 0 : 1)));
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
    if (lane->spoiled) {
        impose(lane, lane->spoiled);
    } else {
        take_report(lane, &report);
    }
    return true;
}

/* Any of the unreported jobs may have killed the lane. Alone in a batch, one can be blamed. */
static void on_end(void *owner) {
    struct lane *lane = owner;
    lane->node = NULL;
    if (lane->may_be_host) {
        hosts_release(lane->stage->planned->host);
    }
    if (is_busy(lane) && job_at(lane, lane->reported)->is_suspect && !events_are_stopped()) {
        impose(lane, new_failure(TINE_CRASH, TINE_BODY, "",
                                 "the process that watched over it was killed"));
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

static struct lane *idle_lane(struct lanes *lanes, const struct stage_run *source) {
    struct lane *idle = NULL;
    for (size_t i = 0; i < lanes->all.count; i++) {
        struct lane *lane = lanes->all.items[i];
        if (!is_busy(lane) && lane->node && lane->source == source) {
            return lane;
        }
        idle = is_busy(lane) || lane->node ? idle : lane;
    }
    if (!idle) {
        idle = ARENA_NEW(lasting, struct lane);
        idle->lanes = lanes;
        LIST_ADD(lasting, &lanes->all, idle);
    }
    idle->stage = NULL;
    idle->source = source;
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
    if (loads_suite(lane)) {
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
    follow_drive(lane->lanes, lane->group, job);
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
    const struct job_run *last = lane->count > 0 ? job_at(lane, lane->count - 1) : NULL;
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
    if (loads_suite(lane)) {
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

static void send_batch(struct lane *lane) {
    struct lanes *lanes = lane->lanes;
    struct group_run *group = lane->group;
    uint32_t flags = (group->planned->is_one_process ? BATCH_ONE_PROCESS : 0) |
                     (is_locked(lane) || lanes->settings->jobs == 1 ? BATCH_LOCKED : 0) |
                     (loads_suite(lane) ? BATCH_LOADS : 0);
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

static bool has_only_plain_jobs(const struct group *group) {
    for (size_t i = 0; i < group->jobs.count; i++) {
        if (group->jobs.items[i]->traits->driver != DRIVER_NONE) {
            return false;
        }
    }
    return !group->is_one_process;
}

/* Whether nothing has gone amiss with it so far, or with those above it. */
static bool is_whole(const struct stage_run *stage) {
    return !stage || (stage->state <= STAGE_READY && is_whole(stage->parent));
}

struct stage_run *lanes_source(const struct lanes *lanes, const struct group_run *group) {
    const struct settings *settings = lanes->settings;
    struct stage_run *stage = stage_of(lanes, group);
    size_t count = group->planned->jobs.count;
    bool rewinds = settings->isolation == ISOLATE_CASE && !settings->valgrind && !settings->gdb;
    bool is_worth_it = rewinds && !settings->no_capture && !lanes->needs_stages &&
                       !group->has_begun && count <= MOST_WITHOUT_STAGE;
    bool only_loads = stage->parent && stage->planned->resource->is_loading &&
                      stage->planned->dependents == count;
    bool is_spared =
        is_worth_it && only_loads && has_only_plain_jobs(group->planned) && is_whole(stage->parent);
    return is_spared ? stage->parent : stage;
}

/* An executable that runs in one lane. A job that may kill its keeper must not get the host. */
static bool has_host_to_itself(const struct group_run *group) {
    return stages_is_needless(group->planned->stage) && !group->planned->is_divisible &&
           !group->head->is_suspect;
}

bool lanes_run(struct lanes *lanes, struct group_run *group, const struct stage_run *source,
               struct node *parent) {
    struct stage_run *stage = stage_of(lanes, group);
    struct lane *lane = idle_lane(lanes, source);
    if (lane->stage != stage) {
        lane->spoiled = NULL;
        lane->limit = LARGEST_BATCH;
    }
    lane->group = group;
    lane->stage = stage;
    if (!lane->node) {
        lane->may_be_host = has_host_to_itself(group);
        lane->node = node_start(
            parent, lane->may_be_host ? MESSAGE_BECOME_LANE : MESSAGE_START_LANE, &handler, lane);
    }
    if (lane->node) {
        group->has_begun = true;
        send_batch(lane);
    } else if (lanes_busy(lanes) + lanes->stages->busy > 0) {
        return false;
    } else {
        const char *text =
            arena_format(lasting, "cannot start a process for it: %s", strerror(errno));
        lanes_withdraw(lanes, group, group->head, new_failure(TINE_MISUSE, TINE_LOADING, "", text));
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
        buffer_dispose(&lanes->all.items[i]->sent);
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
