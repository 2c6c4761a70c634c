/* Judges jobs as their reports come in, and hands the results on in the plan's order. */
#ifndef HARNESS_RUN_RESULTS_H
#define HARNESS_RUN_RESULTS_H

#include "harness/judge/details.h"
#include "harness/plan/plan.h"

/* How far one job of the plan has come. */
struct job_run {
    const struct job *planned;
    struct job_run *next; /* in the queue */
    struct details *details;
    struct drive *drive;                    /* while its driver is at work */
    struct teardown_error *teardown_errors; /* of what it was the last to share */
    float seconds;
    float waited;
    float elapsed;
    uint32_t holds; /* stages that must end before it is reported */
    uint16_t attempts;
    uint8_t outcome;
    bool is_queued;
    bool is_finished;
    bool is_suspect; /* its batch was lost, so it runs alone */
};

struct results {
    const struct settings *settings;
    const struct plan *plan;
    struct job_run *jobs; /* in the plan's order */
    size_t reported;
    size_t failures_found;
    size_t failures_reported;
    const struct job_run *latest_failure;
};

struct results results_open(const struct settings *settings, const struct plan *plan);

struct job_run *results_job(const struct results *results, const struct job *planned);

/* What a report says of the job's order with that serial. */
struct details *results_read(const struct results *results, const struct job_run *job,
                             const struct report *report, uint64_t serial);

/* Frees details that will not be reported, with their tmp_path. They may be NULL. */
void results_discard(struct details *details);

/* Judges a job by its details, which may be NULL, and by the times and REPORT_ASSERTED of `report`.
 * Returns false if the job is to be tried again. */
bool results_conclude(struct results *results, struct job_run *job, struct details *details,
                      const struct report *report);

/* Finishes a job with what kept it from running, or from reporting. The details must be kept. */
void results_impose(struct results *results, struct job_run *job,
                    const struct details *lasting_details);

/* A stage has ended, and no longer holds back its last job. Its details, if any, must be kept. */
void results_release(struct results *results, const struct stage *stage,
                     const struct details *lasting_details);

/* Whether the job is not to be started: the run is stopping, or --maxfail comes before it. */
bool results_are_past(const struct results *results, const struct job_run *job);

/* How many more failures end the run; 0 if none do. */
size_t results_failures_left(const struct results *results);

/* Reports the jobs whose turn has come. */
void results_flush(struct results *results);

/* At the end: reports what an interruption has left finished. */
void results_close(struct results *results);

#endif
