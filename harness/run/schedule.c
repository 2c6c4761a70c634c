#include "harness/run/schedule.h"

#include "harness/events/events.h"
#include "harness/judge/forks.h"
#include "harness/run/lanes.h"
#include "harness/run/results.h"
#include "harness/run/stages.h"

enum {
    /* How many waiting groups to look past. It bounds the stages that are alive at once. */
    LOOKAHEAD = 32
};

struct schedule {
    size_t slots;
    struct results results;
    struct queue queue;
    struct stages stages;
    struct lanes lanes;
    bool is_called_off;
};

static size_t busy(const struct schedule *schedule) {
    return lanes_busy(&schedule->lanes) + schedule->stages.busy;
}

static bool has_room(const struct schedule *schedule, const struct group *group) {
    return busy(schedule) < schedule->slots && !lanes_exclude(&schedule->lanes, group) &&
           !(group->is_serial && busy(schedule) > 0);
}

/* Takes one step towards running the group. Returns false if it has to wait. */
static bool advance(struct schedule *schedule, struct group_run *group) {
    struct stage_run *stage = stages_find(&schedule->stages, group->planned->stage);
    if (results_are_past(&schedule->results, group->head)) {
        lanes_withdraw(&schedule->lanes, group, group->head, NULL);
        return true;
    }
    if (!has_room(schedule, group->planned)) {
        return false;
    }
    struct access access = {.failure = stages_obstacle(stage, group->head->planned)};
    struct stage_run *source = lanes_source(&schedule->lanes, group);
    if (!access.failure) {
        access = stages_reach(source);
    }
    if (access.failure) {
        lanes_withdraw(&schedule->lanes, group, group->head, access.failure);
        return true;
    }
    if (!access.node) {
        return false;
    }
    return lanes_run(&schedule->lanes, group, source, access.node);
}

static void dispatch(struct schedule *schedule) {
    const struct queue *queue = &schedule->queue;
    size_t passed = 0;
    for (size_t i = queue->first_open;
         i < queue->group_count && passed < LOOKAHEAD + schedule->slots; i++) {
        struct group_run *group = &queue->groups[i];
        while (group->head && advance(schedule, group)) {
        }
        if (group->head && (group->planned->is_serial || busy(schedule) >= schedule->slots)) {
            break;
        }
        passed += group->head != NULL;
    }
    lanes_close_idle(&schedule->lanes);
}

static void call_off_if_stopped(struct schedule *schedule) {
    if (events_are_stopped() && !schedule->is_called_off) {
        schedule->is_called_off = true;
        lanes_call_off(&schedule->lanes);
        stages_call_off(&schedule->stages);
    }
}

void schedule_run(const struct settings *settings, const struct plan *plan,
                  const struct driver *const drivers[DRIVER_KIND_COUNT]) {
    struct schedule schedule = {.slots = (size_t)settings->jobs,
                                .results = results_open(settings, plan)};
    schedule.queue = queue_open(&schedule.results);
    stages_open(&schedule.stages, &schedule.results);
    schedule.lanes = (struct lanes){.settings = settings,
                                    .drivers = drivers,
                                    .results = &schedule.results,
                                    .queue = &schedule.queue,
                                    .stages = &schedule.stages};
    for (;;) {
        /* Under -s results show only while nothing else can print, and a `main` can until it ends.
         */
        if (settings->no_capture && busy(&schedule) == 0) {
            results_flush(&schedule.results);
        }
        dispatch(&schedule);
        if (!settings->no_capture) {
            results_flush(&schedule.results);
        }
        events_idle();
        call_off_if_stopped(&schedule);
        if (busy(&schedule) > 0) {
            nodes_wait();
        } else if (schedule.queue.waiting == 0) {
            break;
        }
    }
    results_close(&schedule.results);
    forks_tell();
    lanes_dispose(&schedule.lanes);
}
