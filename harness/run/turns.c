#include "harness/run/turns.h"

#include "harness/report/events.h"
#include "harness/run/debugger.h"

#include <stdlib.h>

/* It has the stage's connection while the job runs. */
struct errand {
    struct queue *queue;
    struct group_run *group;
    struct stage_run *stage;
    struct job_run *job;
};

bool turns_take(const struct stage_run *stage, const struct node *node) {
    const struct round *round = stage->planned->resource->round;
    return round && round->is_in_process && stage->node == node;
}

static void finish(struct errand *errand, bool is_done, bool has_main) {
    struct stage_run *stage = errand->stage;
    stages_end_turn(stage, has_main);
    if (is_done) {
        stages_leave(stage);
    } else {
        queue_put_back(errand->queue, errand->group, errand->job);
    }
    free(errand);
}

static bool on_message(void *owner, struct message *message) {
    struct errand *errand = owner;
    if (message->type == MESSAGE_DEBUG) {
        debugger_attach((pid_t)wire_number(&message->body), errand->job->planned->test->test);
        return true;
    }
    struct report report;
    if (message->type != MESSAGE_REPORT || !report_get(&report, &message->body)) {
        return false;
    }
    finish(errand, results_judge(errand->stage->all->results, errand->job, &report),
           report.flags & REPORT_SERVING);
    return true;
}

static void on_end(void *owner) {
    struct errand *errand = owner;
    bool is_blamed = !events_are_stopped();
    if (is_blamed) {
        struct details *details = details_keep(details_new());
        details_add(details, TINE_CRASH, TINE_BODY, "",
                    "the process that watched over it was killed");
        results_impose(errand->stage->all->results, errand->job, details);
    }
    finish(errand, is_blamed, false);
}

static const struct node_handler handler = {.on_message = on_message, .on_end = on_end};

void turns_run(struct queue *queue, struct group_run *group, struct stage_run *stage) {
    struct errand *errand = memory_new(1, sizeof *errand);
    *errand = (struct errand){queue, group, stage, queue_take(queue, group)};
    stages_begin_turn(stage, errand->job->planned->test->test->turn.index, &handler, errand);
}
