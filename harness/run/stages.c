#include "harness/run/stages.h"

#include "harness/events/events.h"
#include "harness/judge/findings.h"
#include "harness/plan/resources.h"
#include "harness/plan/usage.h"
#include "harness/run/hosts.h"
#include "harness/run/orders.h"
#include "harness/run/tmp.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <string.h>

enum {
    MOST_WITHOUT_STAGE = 256
};

struct stage_run *stages_find(const struct stages *stages, const struct stage *planned) {
    return planned ? &stages->items[planned->index] : NULL;
}

/* Without a stage, each order carries the loading, which grows with the number of series. */
bool stages_is_needless(const struct stage *planned) {
    const struct module *suite = planned->resource ? planned->resource->module : NULL;
    return suite && suite->command && suite->program && !suite->has_records &&
           suite->tests.count + suite->program->series.count <= MOST_WITHOUT_STAGE;
}

static bool checks_at_exit(const struct stage *planned) {
    const struct resource *resource = planned->resource;
    return resource && resource->is_loading && resource->module->checks_at_exit;
}

void stages_open(struct stages *stages, struct results *results) {
    const struct plan *plan = results->plan;
    *stages = (struct stages){
        .settings = results->settings,
        .results = results,
        .items = arena_alloc(lasting, plan->stages.count * sizeof *stages->items),
        .has_warned = arena_alloc(lasting, plan->resource_count * sizeof *stages->has_warned),
    };
    for (size_t i = 0; i < plan->stages.count; i++) {
        const struct stage *planned = plan->stages.items[i];
        stages->items[i] = (struct stage_run){.planned = planned,
                                              .all = stages,
                                              .parent = stages_find(stages, planned->parent),
                                              .pending = planned->dependents,
                                              .is_per_case = stages_is_needless(planned) ||
                                                             checks_at_exit(planned),
                                              .has_turn = !planned->previous_build};
    }
}

double stages_deadline(const struct stages *stages, double timeout) {
    return stages->settings->gdb ? 0 : timeout;
}

static bool is_busy(enum stage_state state) {
    return state == STAGE_STARTING || state == STAGE_ENDING;
}

static void set_state(struct stage_run *stage, enum stage_state state) {
    stage->all->busy += is_busy(state);
    stage->all->busy -= is_busy(stage->state);
    stage->state = state;
}

static struct details *details_of(struct stage_run *stage) {
    if (!stage->details) {
        stage->details = details_keep(details_new());
    }
    return stage->details;
}

/* A build that is never started may end before its turn. */
static void pass_turn(struct stage_run *stage) {
    while (stage->has_turn && stage->state == STAGE_ENDED && stage->planned->next_build) {
        stage = stages_find(stage->all, stage->planned->next_build);
        stage->has_turn = true;
    }
}

/* Ends the stage if nothing is left under it. */
static void settle(struct stage_run *stage) {
    if (stage->pending > 0 || is_busy(stage->state) || stage->state == STAGE_ENDED) {
        return;
    }
    if (stage->state == STAGE_READY) {
        set_state(stage, STAGE_ENDING);
        node_release(stage->node);
        return;
    }
    set_state(stage, STAGE_ENDED);
    pass_turn(stage);
    results_release(stage->all->results, stage->planned, stage->details);
    if (stage->parent) {
        stages_leave(stage->parent);
    } else {
        hosts_release(stage->planned->host);
    }
}

void stages_leave(struct stage_run *stage) {
    stage->pending--;
    settle(stage);
}

static void warn_of_rebuilding(const struct stage_run *stage) {
    const struct resource *resource = stage->planned->resource;
    if (stage->all->has_warned[resource->index]) {
        return;
    }
    stage->all->has_warned[resource->index] = true;
    const char *cause = stage->details ? stage->details->unshareable : NULL;
    events_notify(
        TINE_NOTICE_WARNING, resource->module->shown,
        "%s '%s' leaves %s, so it is rebuilt in each case's own process, and must not stumble "
        "over files that an earlier build left",
        resource->fixture ? "fixture" : "loading", resource->name,
        cause ? cause : "what a fork does not carry");
}

static bool has_news(const struct stage_run *stage) {
    const struct details *details = stage->details;
    return details && (details_first_failure(details) || details_find(details, TINE_SKIP_REASON));
}

/* The process is gone. What it was doing decides who hears of it. */
static void conclude(struct stage_run *stage) {
    if (stage->node) {
        node_close(stage->node);
        stage->node = NULL;
    }
    if (stage->state == STAGE_STARTING && has_news(stage)) {
        stage->failure = stage->details;
        stage->details = NULL;
    }
    set_state(stage, stage->state == STAGE_READY ? STAGE_DEAD : STAGE_BYPASSED);
    settle(stage);
}

static void read_report(struct stage_run *stage, const struct report *report) {
    const struct resource *resource = stage->planned->resource;
    struct details *details = details_of(stage);
    size_t first = details->findings.count;
    findings_read(
        details, report,
        &(struct report_context){resource->module, stage->all->settings, resource->timeout});
    for (size_t i = first; i < details->findings.count; i++) {
        struct tine_finding *finding = &details->findings.items[i];
        if (finding->phase == TINE_BODY) {
            finding->phase = stage->state == STAGE_STARTING ? TINE_SETUP : TINE_TEARDOWN;
            finding->subject = resource->name;
        }
    }
    if (report->flags & REPORT_USED_TMP && details_first_failure(details)) {
        details->tmp_path = tmp_path_of(&details->arena, resource->name, stage->serial);
    }
}

static bool on_message(void *owner, struct message *message) {
    struct stage_run *stage = owner;
    struct report report;
    if (message->type != MESSAGE_REPORT || !report_get(&report, &message->body)) {
        return false;
    }
    if (stage->state == STAGE_STARTING) {
        stage->seconds = clock_seconds((int64_t)report.elapsed_ns);
    }
    if (!report_is_quiet(&report)) {
        read_report(stage, &report);
    }
    /* Only the judge knows that a count which the fixture read was too low. */
    bool has_failed = stage->details && details_first_failure(stage->details);
    if (stage->state == STAGE_STARTING && report.flags & REPORT_SERVING && !has_failed) {
        stage->takes_turns = report.flags & REPORT_TAKES_TURNS;
        set_state(stage, STAGE_READY);
        settle(stage);
        return true;
    }
    if (report.flags & REPORT_UNSHAREABLE) {
        stage->is_per_case = true;
        warn_of_rebuilding(stage);
    }
    conclude(stage);
    return true;
}

static void on_end(void *owner) {
    struct stage_run *stage = owner;
    stage->node = NULL;
    if (!events_are_stopped()) {
        details_add(details_of(stage), TINE_CRASH,
                    stage->state == STAGE_STARTING ? TINE_SETUP : TINE_TEARDOWN,
                    stage->planned->resource->name,
                    "the process that held '%s' was lost: killed, or out of descriptors",
                    stage->planned->resource->name);
    }
    conclude(stage);
}

static const struct node_handler handler = {.on_message = on_message, .on_end = on_end};

static void start(struct stage_run *stage, struct node *parent) {
    const struct resource *resource = stage->planned->resource;
    stage->node = node_start(parent, MESSAGE_START_STAGE, &handler, stage);
    set_state(stage, STAGE_STARTING);
    if (!stage->node) {
        read_report(stage,
                    &(struct report){.flags = REPORT_NOT_STARTED, .status = errno, .subject = ""});
        conclude(stage);
        return;
    }
    bool is_once = resource->fixture && fixture_is_once(stage->all->settings, resource->fixture);
    stage->serial = orders_send_resources(stage->node, &resource, 1,
                                          stages_deadline(stage->all, resource->timeout),
                                          is_once ? ORDER_IS_ONCE : 0);
}

/* A resource shares the fate of those that it needs. */
static bool is_bypassed(struct stage_run *stage) {
    for (const struct stage_run *above = stage->parent; above; above = above->parent) {
        if (resources_include(&stage->planned->resource->needs, above->planned->resource)) {
            stage->is_per_case |= above->is_per_case;
            stage->failure = above->failure ? above->failure : stage->failure;
        }
    }
    return stage->is_per_case || stage->failure;
}

static struct access reach_host(struct stage_run *stage) {
    const char *problem = NULL;
    struct node *node = hosts_node(&problem, stage->planned->host);
    if (!node) {
        struct details *failure = details_keep(details_new());
        details_add(failure, TINE_MISUSE, TINE_LOADING, "", "%s", problem);
        return (struct access){.failure = failure};
    }
    return (struct access){.node = node};
}

struct access stages_reach(struct stage_run *stage) {
    if (!stage->parent) {
        return reach_host(stage);
    }
    if (stage->state == STAGE_READY) {
        return (struct access){.node = stage->node};
    }
    if (stage->state == STAGE_DEAD) {
        return (struct access){.failure = stage->details};
    }
    if (!stage->has_turn) {
        return (struct access){0};
    }
    struct access outer = stages_reach(stage->parent);
    if (stage->state == STAGE_UNSTARTED && outer.node) {
        if (is_bypassed(stage)) {
            set_state(stage, STAGE_BYPASSED);
        } else {
            start(stage, outer.node);
        }
    }
    return is_busy(stage->state) ? (struct access){0} : outer;
}

void stages_call_off(const struct stages *stages) {
    for (size_t i = 0; i < stages->results->plan->stages.count; i++) {
        const struct stage_run *stage = &stages->items[i];
        if (stage->state == STAGE_STARTING) {
            node_release(stage->node);
        }
    }
}

static bool is_used_by(const struct stage_run *stage, const struct job *job) {
    return resources_include(&job->setup->resources, stage->planned->resource);
}

/* A stage has the time of the most patient suite. Without that suite, this job would not have had
 * it, and its verdict must be the same. */
static const struct details *find_overrun(const struct stage_run *stage, const struct job *job) {
    const struct resource *resource = stage->planned->resource;
    const struct setup *setup = job->setup;
    if (!setup->limits || stage->seconds <= job->traits->timeout || stage->all->settings->gdb) {
        return NULL;
    }
    for (size_t i = 0; i < setup->resources.count; i++) {
        double limit = setup->limits[i];
        if (setup->resources.items[i] == resource && limit < resource->timeout &&
            limit < stage->seconds) {
            struct details *details = details_keep(details_new());
            details_add(details, TINE_TIMEOUT, resource->is_loading ? TINE_LOADING : TINE_SETUP,
                        resource->name,
                        "timed out after %g s, the longest limit in this suite; it took %.3g s\n"
                        "A fixture can have a limit of its own: MARK(name, timeout(seconds)).",
                        limit, stage->seconds);
            return details;
        }
    }
    return NULL;
}

const struct details *stages_obstacle(const struct stage_run *stage, const struct job *job) {
    const struct details *outermost = NULL;
    for (; stage; stage = stage->parent) {
        const struct details *failure =
            stage->failure && is_used_by(stage, job) ? stage->failure : NULL;
        const struct details *overrun = find_overrun(stage, job);
        if (overrun || failure) {
            outermost = overrun ? overrun : failure;
        }
    }
    return outermost;
}

resource_list stages_rebuilt(struct arena *arena, const struct stage_run *stage,
                             const struct job *job) {
    if (!stage->parent) {
        return (resource_list){0};
    }
    resource_list rebuilt = stages_rebuilt(arena, stage->parent, job);
    if (stage->is_per_case && is_used_by(stage, job)) {
        LIST_ADD(arena, &rebuilt, stage->planned->resource);
    }
    return rebuilt;
}

const struct stage_run *stages_exclusive(const struct stage_run *stage) {
    const struct stage_run *outermost = NULL;
    for (; stage; stage = stage->parent) {
        if (stage->takes_turns || (stage->is_per_case && stage->planned->resource->fixture)) {
            outermost = stage;
        }
    }
    return outermost;
}
