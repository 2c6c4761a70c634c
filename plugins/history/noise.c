#include "plugins/history/noise.h"
#include "runtime/support/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_STEPS = 3
};

/* What the scheduler may add to a case that is timed once. */
static const double case_jitter = 2.5e-3;

/* Differences below these are the clock's and the timing loop's own. */
static const double case_resolution = 5e-6;
static const double benchmark_resolution = 0.1e-9;

static const double false_alarm_rate = 0.05;

/* For normal noise, the standard deviation over the median absolute value. */
static const double deviation_per_median = 1.4826;

static int ascending(const void *left, const void *right) {
    return ORDER_OF(*(const double *)left, *(const double *)right);
}

/* The usual relative step from one run to the next. A median overlooks the few real changes. */
static double drift(const struct series *series) {
    double steps[EARLIER_RUNS];
    size_t count = 0;
    double newer = series->before.best;
    for (size_t i = 0; i < EARLIER_RUNS; i++) {
        if (series->earlier[i] > 0) {
            steps[count++] = fabs(log(newer / series->earlier[i]));
            newer = series->earlier[i];
        }
    }
    if (count < FEWEST_STEPS) {
        return 0;
    }
    qsort(steps, count, sizeof *steps, ascending);
    return deviation_per_median * steps[count / 2];
}

static double uncertainty(struct point point, size_t cases) {
    double scatter = (point.typical - point.best) / sqrt(point.samples);
    if (cases == 0) {
        return scatter + benchmark_resolution;
    }
    double jitter = case_jitter / (point.samples * point.samples);
    return scatter + sqrt((double)cases) * (jitter + case_resolution);
}

double noise_allowance(const struct series *series, size_t judged, double threshold) {
    double within_runs =
        fmax(uncertainty(series->before, series->cases), uncertainty(series->after, series->cases));
    double between_runs = drift(series) * series->before.best;
    /* With more series, more of them stray by chance: a normal tail bound, shared among them. */
    double deviations = sqrt(2 * log((double)judged / false_alarm_rate));
    return fmax(deviations * hypot(within_runs, between_runs),
                threshold * fmin(series->before.best, series->after.best));
}

enum change noise_judge(const struct series *series, size_t judged, double threshold) {
    double growth = series->after.best - series->before.best;
    if (fabs(growth) > noise_allowance(series, judged, threshold)) {
        return growth > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
    }
    return CHANGE_NONE;
}
