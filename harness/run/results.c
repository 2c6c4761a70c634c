#include "harness/run/results.h"

#include "harness/collect/sources.h"
#include "harness/events/events.h"
#include "harness/judge/findings.h"
#include "harness/judge/teardown.h"
#include "harness/judge/verdict.h"
#include "harness/run/tmp.h"
#include "runtime/protocol/sweep.h"
#include "runtime/support/clock.h"
#include "runtime/support/text.h"

struct teardown_error {
    struct tine_notice notice;
    struct teardown_error *next;
};

struct job_run *results_job(const struct results *results, const struct job *planned) {
    return &results->jobs[planned - results->plan->jobs];
}

struct results results_open(const struct settings *settings, const struct plan *plan) {
    struct results results = {.settings = settings, .plan = plan};
    results.jobs = arena_alloc(lasting, plan->job_count * sizeof *results.jobs);
    for (size_t i = 0; i < plan->job_count; i++) {
        results.jobs[i].planned = &plan->jobs[i];
    }
    for (size_t i = 0; i < plan->stages.count; i++) {
        results_job(&results, plan->stages.items[i]->last_job)->holds++;
    }
    return results;
}

static bool is_at_maxfail(const struct results *results, size_t failures) {
    return results->settings->maxfail > 0 && failures >= results->settings->maxfail;
}

bool results_are_past(const struct results *results, const struct job_run *job) {
    return events_are_stopped() ||
           (is_at_maxfail(results, results->failures_found) && job > results->latest_failure);
}

size_t results_failures_left(const struct results *results) {
    if (results->settings->maxfail == 0) {
        return 0;
    }
    return results->failures_found < results->settings->maxfail
               ? results->settings->maxfail - results->failures_found
               : 1;
}

/* For --maxfail, a job and the teardowns after it are one failure at most. */
static bool has_failure(const struct job_run *job) {
    return job->teardown_errors || (job->is_finished && tine_outcome_fails(job->outcome));
}

static void count_failure(struct results *results, const struct job_run *job) {
    if (!is_at_maxfail(results, results->failures_found++) &&
        (!results->latest_failure || job > results->latest_failure)) {
        results->latest_failure = job;
    }
}

static void finish(struct results *results, struct job_run *job, enum tine_outcome outcome) {
    if (tine_outcome_fails(outcome) && !has_failure(job)) {
        count_failure(results, job);
    }
    job->outcome = (uint8_t)outcome;
    job->is_finished = true;
}

/* It is told after the job's result, and so in the same place at any -j. */
static void add_teardown_error(struct results *results, struct job_run *job, const struct job *user,
                               const struct details *details) {
    if (!has_failure(job)) {
        count_failure(results, job);
    }
    struct teardown_error **end = &job->teardown_errors;
    while (*end) {
        end = &(*end)->next;
    }
    const struct tine_case *test = &user->test->public;
    *end = ARENA_NEW(lasting, struct teardown_error);
    (*end)->notice =
        (struct tine_notice){TINE_NOTICE_ERROR, test->suite,
                             teardown_describe(details, results->settings->command, test->id)};
    if (*details->tmp_path) {
        tmp_keep(details->tmp_path);
    }
}

static void tell_teardown_errors(struct job_run *job) {
    for (; job->teardown_errors; job->teardown_errors = job->teardown_errors->next) {
        events_notice(&job->teardown_errors->notice);
    }
}

static void give_place(struct tine_finding *finding, const struct results *results,
                       const struct test *test) {
    if (!*finding->place.file && finding->phase == TINE_BODY && tine_finding_fails(finding->kind)) {
        finding->place.file =
            sources_find(results->settings->folder, test->suite, test->origin.place.file);
        finding->place.line = test->origin.place.line;
    }
}

struct details *results_read(const struct results *results, const struct job_run *job,
                             const struct report *report, uint64_t serial) {
    const struct test *test = job->planned->test->test;
    struct details *details = details_new();
    findings_read(
        details, report,
        &(struct report_context){test->suite, results->settings, job->planned->traits->timeout});
    if (report->flags & REPORT_USED_TMP) {
        details->tmp_path = tmp_path_of(&details->arena, test->name, serial);
    }
    return details;
}

/* A folder with attachments stays until the reports are written. */
static void drop_tmp_path(struct details *details) {
    if (*details->tmp_path && !details_find(details, TINE_ATTACHMENT)) {
        tmp_discard(details->tmp_path);
    }
    details->tmp_path = "";
}

void results_discard(struct details *details) {
    if (details) {
        drop_tmp_path(details);
        details_free(details);
    }
}

static void tell_of_no_assertion(struct details *details, const struct job *job) {
    const struct test *test = job->test->test;
    if (!test->command && (!test->listed.series || test->suite->program->shows_assertions)) {
        details_add(details, TINE_MISUSE, TINE_BODY, "",
                    "made no assertion, and --require-assertions is on");
    } else if (!job->traits->xfail_reason) {
        details_add(details, TINE_SKIP_REASON, TINE_BODY, UNCHECKED,
                    "it ran, but --require-assertions cannot see the assertions of its program");
    }
}

static enum tine_outcome judge(const struct results *results, const struct job *job,
                               struct details *details, bool lacks_assertion) {
    if (lacks_assertion && !details_first_failure(details) &&
        !details_find(details, TINE_SKIP_REASON)) {
        tell_of_no_assertion(details, job);
    }
    for (size_t i = 0; i < details->findings.count; i++) {
        give_place(&details->findings.items[i], results, job->test->test);
    }
    enum tine_outcome outcome = verdict_of(details, job->traits);
    if (!tine_outcome_fails(outcome)) {
        drop_tmp_path(details);
    }
    return outcome;
}

bool results_conclude(struct results *results, struct job_run *job, struct details *details,
                      const struct report *report) {
    job->attempts++;
    job->seconds = (float)clock_seconds((int64_t)report->timed_ns);
    job->waited = (float)clock_seconds((int64_t)report->waited_ns);
    job->elapsed = (float)clock_seconds((int64_t)report->elapsed_ns);
    struct details *late = details ? teardown_split_off(details) : NULL;
    if (late) {
        add_teardown_error(results, job, job->planned, late);
        details_free(late);
    }
    /* A teardown that ends the process takes the record of the case's assertions with it. */
    bool lacks_assertion = results->settings->require_assertions &&
                           !(report->flags & REPORT_ASSERTED) &&
                           (!late || report->flags & REPORT_COMPLETED);
    enum tine_outcome outcome = TINE_PASSED;
    if (details || job->planned->traits->xfail_reason || job->planned->traits->unchecked ||
        lacks_assertion) {
        details = details ? details : details_new();
        outcome = judge(results, job->planned, details, lacks_assertion);
    }
    if (job->details && !tine_outcome_fails(outcome)) {
        /* Only a pass makes up for an earlier failure. */
        details_free(details);
        finish(results, job, outcome == TINE_SKIPPED ? job->outcome : TINE_FLAKY);
        return true;
    }
    details_free(job->details);
    job->details = details;
    job->outcome = (uint8_t)outcome;
    if ((outcome == TINE_FAILED || outcome == TINE_ERROR) &&
        job->attempts <= results->settings->retries) {
        return false;
    }
    finish(results, job, outcome);
    return true;
}

void results_impose(struct results *results, struct job_run *job,
                    const struct details *lasting_details) {
    details_free(job->details);
    job->details = details_new();
    details_merge(job->details, lasting_details);
    finish(results, job, verdict_of(job->details, job->planned->traits));
}

void results_release(struct results *results, const struct stage *stage,
                     const struct details *lasting_details) {
    struct job_run *job = results_job(results, stage->last_job);
    const struct job *user = stage->last_user ? stage->last_user : stage->last_job;
    job->holds--;
    if (!lasting_details) {
        return;
    }
    if (details_first_failure(lasting_details)) {
        add_teardown_error(results, job, user, lasting_details);
    } else if (job->is_finished) {
        job->details = job->details ? job->details : details_new();
        details_merge(job->details, lasting_details);
    }
}

static void add_details(struct tine_result *result, const struct job_run *job) {
    struct details *details = job->details;
    verdict_dress(details, job->planned->test, result->outcome);
    result->reason = details->reason;
    result->findings = details->findings.items;
    result->finding_count = details->findings.count;
    result->tried = details->tried;
    result->tried_unit = details->tried_unit;
    result->out = details->out;
    result->err = details->err;
    if (*details->tmp_path &&
        (tine_outcome_fails(result->outcome) || result->outcome == TINE_FLAKY)) {
        result->tmp_path = details->tmp_path;
        tmp_keep(details->tmp_path);
    }
}

static void report(struct results *results, struct job_run *job) {
    struct tine_result result = {
        .test = &job->planned->test->public,
        .outcome = job->planned->skip_reason ? TINE_SKIPPED : job->outcome,
        .reason = job->planned->skip_reason ? job->planned->skip_reason : "",
        .seconds = job->seconds,
        .waited = job->waited,
        .elapsed = job->elapsed,
        .attempts = job->attempts,
        .out = {"", 0},
        .err = {"", 0},
        .tmp_path = "",
    };
    if (job->details) {
        add_details(&result, job);
    }
    events_result(&result);
    details_free(job->details);
    job->details = NULL;
    bool has_failed = has_failure(job);
    tell_teardown_errors(job);
    if (has_failed && is_at_maxfail(results, ++results->failures_reported)) {
        events_stop(arena_format(lasting, "stopping after %zu failure%s",
                                 results->failures_reported,
                                 text_plural(results->failures_reported)),
                    false);
    }
}

static bool is_ready(const struct job_run *job) {
    return job->planned->skip_reason || (job->is_finished && job->holds == 0);
}

static bool has_more_to_report(const struct results *results) {
    return results->reported < results->plan->job_count &&
           !is_at_maxfail(results, results->failures_reported);
}

void results_flush(struct results *results) {
    while (has_more_to_report(results) && is_ready(&results->jobs[results->reported])) {
        report(results, &results->jobs[results->reported++]);
    }
}

void results_close(struct results *results) {
    results_flush(results);
    if (results->reported < results->plan->job_count && !events_are_stopped()) {
        events_notify(TINE_NOTICE_ERROR, "", "%s was never run; this is a fault in Tine",
                      results->plan->jobs[results->reported].test->public.id);
    }
    for (; has_more_to_report(results); results->reported++) {
        if (results->jobs[results->reported].is_finished) {
            report(results, &results->jobs[results->reported]);
        }
    }
    for (size_t i = 0; results->failures_found > 0 && i < results->plan->job_count; i++) {
        tell_teardown_errors(&results->jobs[i]);
    }
}
