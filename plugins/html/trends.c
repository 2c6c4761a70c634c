#include "plugins/html/trends.h"

#include "plugins/history/noise.h"
#include "plugins/json/emit.h"
#include "runtime/support/arena.h"

enum {
    MOST_TRENDS = 200,
    MOST_RUNS = 60
};

/* A case below this is too short to be judged slower, or to be missed among the slowest. */
static const double negligible_seconds = 10e-6;

struct run_ids {
    int64_t items[MOST_RUNS];
    size_t count;
};

struct trend {
    int64_t case_id;
    const char *label; /* of a benchmark; NULL for the case itself */
    struct series series;
    enum change change;
};

struct trends {
    struct arena arena;
    struct store *history;
    int64_t run;
    sqlite3_stmt *timing;
    size_t timing_count;
    LIST(struct trend) all;
};

static void read_timings(struct trends *trends) {
    sqlite3_stmt *row =
        store_prepare(trends->history,
                      "SELECT best, typical, samples, case_id, label FROM " STORE_TIMINGS_OF_RUN);
    store_bind(trends->history, row, "i", trends->run);
    while (store_step(trends->history, row)) {
        bool is_case = sqlite3_column_type(row, 4) == SQLITE_NULL;
        struct point point = store_point(row);
        if (++trends->timing_count > MOST_TRENDS && is_case && point.best < negligible_seconds) {
            continue;
        }
        LIST_ADD(&trends->arena, &trends->all,
                 {.case_id = sqlite3_column_int64(row, 3),
                  .label = is_case ? NULL : arena_string(&trends->arena, store_text(row, 4)),
                  .series = {.after = point, .cases = is_case}});
    }
}

/* Its `samples` are 0 if that run has no such time. */
static struct point point_in(struct trends *trends, const struct trend *trend, int64_t run) {
    store_bind(trends->history, trends->timing, "iit", run, trend->case_id, trend->label);
    return store_step(trends->history, trends->timing) ? store_point(trends->timing)
                                                       : (struct point){0};
}

static struct run_ids earlier_runs(struct trends *trends) {
    sqlite3_stmt *row = store_prepare(trends->history,
                                      "SELECT id FROM runs WHERE id < ?1 AND machine ="
                                      " (SELECT machine FROM runs WHERE id = ?1) ORDER BY id DESC");
    store_bind(trends->history, row, "i", trends->run);
    struct run_ids runs = {0};
    while (runs.count < MOST_RUNS && store_step(trends->history, row)) {
        runs.items[runs.count++] = sqlite3_column_int64(row, 0);
    }
    return runs;
}

/* Against the last run that has this time, since the one just before may have left it out. */
static void judge(struct trends *trends, struct trend *trend, const struct run_ids *runs) {
    struct series *series = &trend->series;
    size_t next = 0;
    while (next < runs->count && series->before.samples == 0) {
        series->before = point_in(trends, trend, runs->items[next++]);
    }
    if (series->before.samples == 0) {
        return;
    }
    for (size_t i = 0; i < EARLIER_RUNS && next < runs->count; i++) {
        series->earlier[i] = (float)point_in(trends, trend, runs->items[next++]).best;
    }
    trend->change = noise_judge(series, trends->timing_count, NOISE_USUAL_THRESHOLD);
}

/* Most cases are so short that noise would explain the change even from no time at all. */
static bool may_be_slower(const struct trends *trends, const struct trend *trend) {
    struct series from_nothing = trend->series;
    from_nothing.before.samples = from_nothing.after.samples;
    return noise_judge(&from_nothing, trends->timing_count, 0) == CHANGE_SLOWER;
}

/* The time itself, or for a change the factor. */
static double weight(const struct trend *trend) {
    double before = trend->series.before.best;
    double after = trend->series.after.best;
    if (trend->change == CHANGE_NONE) {
        return after;
    }
    return trend->change == CHANGE_SLOWER ? after / before : before / after;
}

/* Slowdowns, speedups, benchmarks, and then the slowest cases. */
static int by_interest(const void *left, const void *right) {
    const struct trend *first = left;
    const struct trend *second = right;
    if (first->change != second->change) {
        return first->change > second->change ? -1 : 1;
    }
    if (first->change == CHANGE_NONE && !first->label != !second->label) {
        return first->label ? -1 : 1;
    }
    return ORDER_OF(weight(second), weight(first));
}

static void find_changes(struct trends *trends, struct buffer *out) {
    struct run_ids runs = earlier_runs(trends);
    size_t slower = 0;
    size_t faster = 0;
    LIST_SORT(&trends->all, by_interest);
    for (size_t i = 0; i < trends->all.count; i++) {
        struct trend *trend = &trends->all.items[i];
        if (i < MOST_TRENDS || may_be_slower(trends, trend)) {
            judge(trends, trend, &runs);
        }
        slower += trend->change == CHANGE_SLOWER;
        faster += trend->change == CHANGE_FASTER;
    }
    LIST_SORT(&trends->all, by_interest);
    emit_count(out, "slower", slower);
    emit_count(out, "faster", faster);
}

static struct run_ids add_other_runs(struct trends *trends, struct buffer *out) {
    sqlite3_stmt *row = store_prepare(
        trends->history, "SELECT id, started, seconds, machine, substr(revision, 1, 10)"
                         " FROM runs WHERE id != ? ORDER BY id DESC");
    store_bind(trends->history, row, "i", trends->run);
    struct run_ids runs = {0};
    emit_array(out, "history");
    while (runs.count < MOST_RUNS && store_step(trends->history, row)) {
        runs.items[runs.count++] = sqlite3_column_int64(row, 0);
        emit_object(out, NULL);
        emit_seconds(out, "started", sqlite3_column_double(row, 1));
        emit_seconds(out, "seconds", sqlite3_column_double(row, 2));
        emit_string(out, "machine", store_text(row, 3));
        emit_string(out, "commit", store_text(row, 4));
        emit_object_end(out);
    }
    emit_array_end(out);
    return runs;
}

static void add_time(struct buffer *out, const char *key, struct point point) {
    if (point.samples > 0) {
        emit_real(out, key, point.typical);
    } else {
        emit_null(out, key);
    }
}

/* "times" has one entry for each run in "history". */
static void add_trend(struct trends *trends, struct buffer *out, const struct trend *trend,
                      size_t position, const struct run_ids *others) {
    static const char *const changes[] = {[CHANGE_FASTER] = "faster", [CHANGE_SLOWER] = "slower"};
    emit_object(out, NULL);
    emit_count(out, "position", position);
    emit_string(out, "label", trend->label);
    emit_string(out, "change", changes[trend->change]);
    emit_real(out, "samples", trend->series.after.samples);
    add_time(out, "seconds", trend->series.after);
    add_time(out, "was", trend->series.before);
    emit_array(out, "times");
    for (size_t i = 0; i < others->count; i++) {
        add_time(out, NULL, point_in(trends, trend, others->items[i]));
    }
    emit_array_end(out);
    emit_object_end(out);
}

void trends_add(struct buffer *out, struct store *history, int64_t run) {
    struct trends trends = {.history = history, .run = run};
    trends.timing = store_prepare(history, "SELECT best, typical, samples FROM timings"
                                           " WHERE run = ? AND case_id = ? AND label IS ?");
    sqlite3_stmt *position =
        store_prepare(history, "SELECT min(position) FROM results WHERE run = ? AND case_id = ?"
                               " AND outcome = 'PASSED'");
    read_timings(&trends);
    find_changes(&trends, out);
    struct run_ids others = add_other_runs(&trends, out);
    emit_array(out, "trends");
    for (size_t i = 0; i < trends.all.count && i < MOST_TRENDS; i++) {
        const struct trend *trend = &trends.all.items[i];
        store_bind(history, position, "ii", run, trend->case_id);
        if (store_step(history, position)) {
            add_trend(&trends, out, trend, (size_t)sqlite3_column_int64(position, 0), &others);
        }
    }
    emit_array_end(out);
    arena_dispose(&trends.arena);
}
