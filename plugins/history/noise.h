/* How much two timings of unchanged code may differ. The method is in docs/timing.md. */
#ifndef PLUGINS_HISTORY_NOISE_H
#define PLUGINS_HISTORY_NOISE_H

#include <stdbool.h>
#include <stddef.h>

/* The share of a time by which it must change, however quiet the machine is. */
#define NOISE_USUAL_THRESHOLD 0.1

enum {
    EARLIER_RUNS = 12
};

/* One run's timing, in seconds. Interference only ever adds time, so `best` is what is compared. */
struct point {
    double best;
    double typical;
    double samples; /* 0 if the run has none */
};

struct series {
    struct point before;
    struct point after;
    float earlier[EARLIER_RUNS]; /* best times in older runs, newest first; 0 if absent */
    size_t cases;                /* how many case times each point adds up; 0 for a benchmark */
};

enum change {
    CHANGE_NONE,
    CHANGE_FASTER,
    CHANGE_SLOWER
};

/* The largest difference that is no change, when `judged` series are looked at together. */
double noise_allowance(const struct series *series, size_t judged, double threshold);

enum change noise_judge(const struct series *series, size_t judged, double threshold);

#endif
