/* A benchmark doubles its batch until the clock can time it well, warms up, and then takes one
 * sample from each batch. Batches are short, so that most of them escape interruption. */
#include "runtime/assert/site.h"
#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/request.h"
#include "runtime/support/clock.h"
#include "runtime/timing/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

enum {
    FEWEST_SAMPLES = 5,
    MOST_SAMPLES = 5000,
    LONGEST_LABEL = 200
};

static const int64_t shortest_batch = MILLISECOND / 10;
static const int64_t warm_up_time = 50 * MILLISECOND;
static const int64_t sampling_time = 500 * MILLISECOND;

/* No real work is done this often in a tenth of a millisecond. */
static const uint64_t most_rounds = UINT64_C(1) << 24;

static struct benchmark {
    tine_site site; /* NULL unless one is running */
    char label[LONGEST_LABEL];
    uint64_t rounds;
    bool is_warm;
    int64_t stage_began;
    int64_t batch_began;
    double *samples; /* nanoseconds a round */
    size_t sample_count;
} benchmark;

static void refuse(tine_site site, const char *why) {
    journal_add(&(struct entry){.kind = TINE_MISUSE, .place = site_place(site)}, "BENCHMARK %s",
                why);
}

static void forget(void) {
    free(benchmark.samples);
    benchmark = (struct benchmark){0};
}

static const char *find_obstacle(void) {
    if (benchmark.site) {
        return "starts before the last one has ended: they cannot be nested or left early";
    }
    if (current.phase != TINE_BODY) {
        return "belongs in a test's body, not in a fixture";
    }
    if (!tine_request_marker(request_of_case(), "serial")) {
        return "needs the machine to itself: mark the test that calls it `serial`";
    }
    return NULL;
}

uint64_t tine_benchmark_begin(tine_site site, const char *label) {
    const char *obstacle = find_obstacle();
    if (obstacle) {
        refuse(site, obstacle);
        tine_stop(site);
    }
    benchmark = (struct benchmark){.site = site, .rounds = 1};
    benchmark.samples = memory_new(MOST_SAMPLES, sizeof *benchmark.samples);
    snprintf(benchmark.label, sizeof benchmark.label, "%s", label ? label : "");
    benchmark.stage_began = benchmark.batch_began = clock_now();
    return benchmark.rounds;
}

static int ascending(const void *left, const void *right) {
    return ORDER_OF(*(const double *)left, *(const double *)right);
}

static void report(void) {
    double *samples = benchmark.samples;
    size_t count = benchmark.sample_count;
    qsort(samples, count, sizeof *samples, ascending);
    struct tine_measurement measurement = {
        .median = samples[count / 2] / (double)SECOND,
        .spread = (samples[count * 3 / 4] - samples[count / 4]) / 2 / (double)SECOND,
        .best = samples[0] / (double)SECOND,
        .samples = (long)count,
    };
    struct entry entry = {
        .kind = TINE_MEASUREMENT, .subject = benchmark.label, .place = site_place(benchmark.site)};
    journal_add_bytes(&entry, &measurement, sizeof measurement);
}

static void warm_up(int64_t now) {
    if (now - benchmark.batch_began < shortest_batch && benchmark.rounds < most_rounds) {
        benchmark.rounds *= 2;
    } else if (now - benchmark.stage_began >= warm_up_time) {
        benchmark.is_warm = true;
        benchmark.stage_began = now;
    }
}

/* Returns whether that was the last one. */
static bool take_sample(int64_t now) {
    double nanoseconds = (double)(now - benchmark.batch_began);
    benchmark.samples[benchmark.sample_count++] = nanoseconds / (double)benchmark.rounds;
    return benchmark.sample_count == MOST_SAMPLES || (benchmark.sample_count >= FEWEST_SAMPLES &&
                                                      now - benchmark.stage_began >= sampling_time);
}

uint64_t tine_benchmark_next(void) {
    int64_t now = clock_now();
    if (!benchmark.site || case_has_failed()) {
        forget();
    } else if (!benchmark.is_warm) {
        warm_up(now);
    } else if (take_sample(now)) {
        report();
        forget();
    }
    benchmark.batch_began = clock_now();
    return benchmark.rounds;
}

void benchmark_end_body(bool has_returned) {
    if (benchmark.site && has_returned) {
        refuse(benchmark.site, "was left early, so nothing was measured");
    }
    if (benchmark.site) {
        forget();
    }
}
