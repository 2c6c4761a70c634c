#include "harness/plan/plan.h"

#include "harness/collect/cases.h"
#include "harness/collect/markers.h"
#include "harness/collect/rows.h"
#include "harness/plan/groups.h"
#include "harness/plan/resources.h"
#include "harness/plan/tree.h"
#include "harness/plan/usage.h"

#include <sys/param.h>

/* A wide fixture has the time that its marker gives it, or else that of its most patient user in
 * the suite, selected or not. A loading has that of the suite's most patient test. */
static double time_for(struct planner *planner, const struct setup *setup,
                       const struct resource *resource, double timeout) {
    const struct tine_marker *own =
        resource->fixture ? markers_find(&resource->fixture->markers, "timeout") : NULL;
    if (own) {
        return traits_allowance(planner->settings, marker_number(own));
    }
    const struct usage *usage = usage_of(planner, setup->suite);
    const struct users *users = usage_find(usage, resource);
    return MAX(users ? users->timeout : usage->time_to_load, timeout);
}

static void allow_time(struct planner *planner, struct setup *setup, double timeout) {
    if (timeout <= setup->longest_timeout) {
        return;
    }
    setup->longest_timeout = timeout;
    setup->limits = arena_alloc(lasting, setup->resources.count * sizeof *setup->limits);
    for (size_t i = 0; i < setup->resources.count; i++) {
        struct resource *resource = planner->resources.items[setup->resources.items[i]->index];
        setup->limits[i] = time_for(planner, setup, resource, timeout);
        resource->timeout = MAX(resource->timeout, setup->limits[i]);
    }
}

/* A provider may be loaded only for cases that do not use it. */
static void allow_time_to_load(const struct planner *planner) {
    for (size_t i = 0; i < planner->resources.count; i++) {
        struct resource *resource = planner->resources.items[i];
        if (resource->is_loading && resource->timeout == 0) {
            resource->timeout = traits_default_timeout(planner->settings);
        }
    }
}

static struct job job_for(struct planner *planner, const struct tine_case *test) {
    struct job job = {.test = case_from_public(test),
                      .traits = traits_of(&planner->traits, planner->settings, test)};
    job.skip_reason = job.traits->skip_reason;
    if (!job.skip_reason) {
        job.skip_reason = cases_skip_reason(job.test->test->recipe);
    }
    if (job.skip_reason) {
        return job;
    }
    struct setup *setup = setup_for(planner, job.test);
    /* The time that a framework gives a test does not bind the loading of its program. */
    allow_time(planner, setup,
               job.traits->is_of_program ? traits_default_timeout(planner->settings)
                                         : job.traits->timeout);
    job.setup = setup;
    return job;
}

static void note_last(const struct planner *planner, const struct job *job) {
    for (const struct stage *above = job->setup->stage; above; above = above->parent) {
        struct stage *stage = planner->stages.items[above->index];
        if (!stage->last_job) {
            stage->last_job = job;
        }
        if (!stage->last_user && resources_include(&job->setup->resources, stage->resource)) {
            stage->last_user = job;
        }
    }
}

/* Going backwards, the first job to reach a stage is its last. */
static void place_jobs(const struct planner *planner, const struct plan *plan) {
    const struct setup *latest = NULL;
    for (size_t i = plan->job_count; i-- > 0;) {
        const struct job *job = &plan->jobs[i];
        if (!job->setup) {
            continue;
        }
        planner->stages.items[job->setup->stage->index]->dependents++;
        if (job->setup != latest) {
            latest = job->setup;
            note_last(planner, job);
        }
    }
}

struct plan plan_make(const struct settings *settings, struct selection selection) {
    size_t repeat = (size_t)settings->repeat;
    if (selection.count > MOST_CASES / repeat) {
        harness_exit(TINE_EXIT_USAGE, "--repeat %zu takes the run past %d cases", repeat,
                     MOST_CASES);
    }
    struct planner planner = {.settings = settings};
    struct plan plan = {.job_count = selection.count * repeat};
    struct job *jobs = arena_alloc(lasting, plan.job_count * sizeof *jobs);
    for (size_t start = 0, size = 0; start < selection.count; start += size) {
        const struct tine_case *const *cases = selection.cases + start;
        size = cases_that_go_together(cases, selection.count - start);
        for (size_t i = 0; i < size * repeat; i++) {
            struct job *job = &jobs[start * repeat + i];
            *job = job_for(&planner, cases[i % size]);
            job->round = case_shares_process(cases[0]) ? i / size : 0;
        }
    }
    buffer_dispose(&planner.setup_key);
    plan.jobs = jobs;
    tree_make(&planner);
    allow_time_to_load(&planner);
    place_jobs(&planner, &plan);
    groups_make(&plan, &planner, selection.seconds);
    LIST_ADD_ALL(lasting, &plan.stages, &planner.stages);
    plan.resource_count = planner.resources.count;
    return plan;
}
