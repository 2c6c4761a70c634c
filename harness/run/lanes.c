#include "harness/run/lanes.h"

#include "harness/events/events.h"
#include "harness/judge/findings.h"
#include "harness/run/debugger.h"
#include "harness/run/drive.h"
#include "harness/run/hosts.h"
#include "harness/run/lane.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <sys/param.h>

enum {
    SMALLEST_LIMIT = 16,
    /* For a suite with more cases, a stage is cheap beside them, and lets lanes share them. */
    MOST_WITHOUT_STAGE = 64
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

static struct stage_run *stage_of(const struct lanes *lanes, const struct group_run *group) {
    return stages_find(lanes->stages, group->planned->stage);
}

void lanes_follow_drive(struct lanes *lanes, struct group_run *group, struct job_run *job) {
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
        lanes_follow_drive(lanes, group, job);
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
        struct sent sent = lane_sent_at(lane, --lane->count);
        if (sent.job->drive) {
            drive_give_back(sent.job->drive, sent.attempt);
            lanes_follow_drive(lane->lanes, lane->group, sent.job);
        } else if (!sent.is_replay) {
            queue_put_back(lane->lanes->queue, lane->group, sent.job);
        }
    }
}

static struct sent take_reported(struct lane *lane) {
    lane->lanes->in_flight--;
    return lane_sent_at(lane, lane->reported++);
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
        lanes_follow_drive(lanes, lane->group, sent.job);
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
        give_back(lane, MAX(kept, MAX(lane->reported, lane_loads_suite(lane) ? 0 : 1)));
        return true;
    }
    if (message->type == MESSAGE_DEBUG && lane->lanes->settings->gdb && is_busy(lane)) {
        debugger_attach((pid_t)wire_number(&message->body),
                        lane_job_at(lane, lane->reported)->planned->test->test);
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
    if (is_busy(lane) && lane_job_at(lane, lane->reported)->is_suspect && !events_are_stopped()) {
        impose(lane, new_failure(TINE_CRASH, TINE_BODY, "",
                                 "the process that watched over it was killed"));
    }
    for (size_t i = lane->reported; i < lane->count; i++) {
        lane_job_at(lane, i)->is_suspect = true;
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
                      !stage->planned->resource->module->checks_at_exit &&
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
        lane_send_batch(lane);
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
