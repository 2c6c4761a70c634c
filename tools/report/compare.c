/* Did the change make it slower? */
#include "plugins/history/noise.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"
#include "tools/report/command.h"

#include <math.h>

struct timed {
    const char *title;
    struct series series;
};

struct comparison {
    struct store store;
    int64_t before;
    int64_t after;
    struct map by_title;
    LIST(struct timed *) timed;
    sqlite3_stmt *timings;
    size_t slower;
    size_t faster;
    size_t broken;
};

static const char timings_query[] =
    "SELECT best, typical, samples, name || ifnull(' \"' || label || '\"', ''), label IS NULL"
    " FROM " STORE_TIMINGS_OF_RUN " JOIN cases ON id = case_id";

static void read_before(struct comparison *comparison) {
    sqlite3_stmt *row = comparison->timings;
    store_bind(&comparison->store, row, "i", comparison->before);
    while (store_step(&comparison->store, row)) {
        struct timed *timed = ARENA_NEW(lasting, struct timed);
        timed->title = arena_string(lasting, store_text(row, 3));
        timed->series.before = store_point(row);
        timed->series.cases = (size_t)sqlite3_column_int(row, 4);
        map_set(lasting, &comparison->by_title, timed->title, timed);
    }
}

/* The next of the bound run's timings that the run before has too, or NULL. */
static struct timed *next_shared(struct comparison *comparison) {
    while (store_step(&comparison->store, comparison->timings)) {
        struct timed *timed = map_get(&comparison->by_title, store_text(comparison->timings, 3));
        if (timed) {
            return timed;
        }
    }
    return NULL;
}

static void read_after(struct comparison *comparison) {
    store_bind(&comparison->store, comparison->timings, "i", comparison->after);
    for (struct timed *timed; (timed = next_shared(comparison));) {
        timed->series.after = store_point(comparison->timings);
        LIST_ADD(lasting, &comparison->timed, timed);
    }
}

static void read_earlier(struct comparison *comparison) {
    struct store *store = &comparison->store;
    sqlite3_stmt *run =
        store_prepare(store, "SELECT id FROM runs WHERE id < min(?1, ?2) AND machine ="
                             " (SELECT machine FROM runs WHERE id = ?1) ORDER BY id DESC");
    store_bind(store, run, "ii", comparison->before, comparison->after);
    for (size_t i = 0; i < EARLIER_RUNS && store_step(store, run); i++) {
        store_bind(store, comparison->timings, "i", (int64_t)sqlite3_column_int64(run, 0));
        for (struct timed *timed; (timed = next_shared(comparison));) {
            timed->series.earlier[i] = (float)store_point(comparison->timings).best;
        }
    }
}

static void add_point(struct point *sum, struct point part) {
    sum->best += part.best;
    sum->typical += part.typical;
    sum->samples = fmin(sum->samples, part.samples);
}

/* Many short cases can all slow down, each by less than its own noise. */
static void add_total(struct comparison *comparison) {
    struct timed *total = ARENA_NEW(lasting, struct timed);
    struct series *sum = &total->series;
    sum->before.samples = sum->after.samples = INFINITY;
    for (size_t i = 0; i < comparison->timed.count; i++) {
        const struct series *part = &comparison->timed.items[i]->series;
        if (part->cases == 0) {
            continue;
        }
        sum->cases++;
        add_point(&sum->before, part->before);
        add_point(&sum->after, part->after);
        for (size_t k = 0; k < EARLIER_RUNS; k++) {
            sum->earlier[k] += part->earlier[k] > 0 ? part->earlier[k] : NAN;
        }
    }
    if (sum->cases > 1) {
        total->title = arena_format(lasting, "all %zu cases together", sum->cases);
        LIST_ADD(lasting, &comparison->timed, total);
    }
}

static void judge(struct comparison *comparison, const struct timed *timed, double threshold) {
    double before = fmax(timed->series.before.best, 1e-12);
    double after = timed->series.after.best;
    double allowed = noise_allowance(&timed->series, comparison->timed.count, threshold);
    enum change change = noise_judge(&timed->series, comparison->timed.count, threshold);
    bool is_slower = change == CHANGE_SLOWER;
    bool is_faster = change == CHANGE_FASTER;
    comparison->slower += is_slower;
    comparison->faster += is_faster;
    if (is_slower || is_faster || command_option("verbose")) {
        const char *verdict = is_faster ? "faster" : "same";
        command_print("%-6s  %+6.1f%%  %8s -> %8s  (allowed %.0f%%)  %s\n",
                      is_slower ? "SLOWER" : verdict, 100 * (after / before - 1),
                      command_seconds(before), command_seconds(after), 100 * allowed / before,
                      timed->title);
    }
}

/* A case that fails has no time worth comparing, and must not pass for unchanged. */
static void list_broken(struct comparison *comparison) {
    struct store *store = &comparison->store;
    sqlite3_stmt *row = store_prepare(
        store, "SELECT DISTINCT outcome, name FROM results now JOIN cases ON id = case_id"
               " WHERE run = ?2 AND outcome IN ('FAILED', 'ERROR', 'XPASS') AND EXISTS"
               " (SELECT 1 FROM results WHERE run = ?1 AND case_id = now.case_id"
               "  AND outcome = 'PASSED')");
    store_bind(store, row, "ii", comparison->before, comparison->after);
    for (; store_step(store, row); comparison->broken++) {
        command_print("%-6s  %s, which passed before\n", store_text(row, 0), store_text(row, 1));
    }
}

static void choose_runs(struct comparison *comparison, struct words words) {
    struct store *store = &comparison->store;
    if (words.count == 2) {
        comparison->before = command_find_run(store, words.items[0]);
        comparison->after = command_find_run(store, words.items[1]);
        return;
    }
    sqlite3_stmt *row =
        store_prepare(store, "SELECT id FROM runs WHERE ?1 = 0 OR (id < ?1 AND (machine, shard) ="
                             " (SELECT machine, shard FROM runs WHERE id = ?1)) ORDER BY id DESC");
    store_bind(store, row, "i", (int64_t)0);
    comparison->after = store_step(store, row) ? sqlite3_column_int64(row, 0) : 0;
    if (words.count == 1) {
        comparison->before = command_find_run(store, words.items[0]);
        if (comparison->before == comparison->after) {
            command_close_history(store);
            command_exit("'%s' is the last run itself; record a later one to compare with it",
                         words.items[0]);
        }
        return;
    }
    store_bind(store, row, "i", comparison->after);
    if (!store_step(store, row)) {
        command_close_history(store);
        command_exit("%s has no earlier run from the last run's machine to compare it with",
                     store->path);
    }
    comparison->before = sqlite3_column_int64(row, 0);
}

static void introduce(struct store *store, const char *role, int64_t run) {
    sqlite3_stmt *row = store_prepare(
        store, "SELECT machine || iif(revision = '', '', ' at ' || substr(revision, 1, 10))"
               " || iif(dirty, '+', ''), summary, status FROM runs WHERE id = ?");
    store_bind(store, row, "i", run);
    if (store_step(store, row)) {
        command_print("%s run %lld on %s: %s\n", role, (long long)run, store_text(row, 0),
                      store_text(row, 1));
        if (sqlite3_column_int(row, 2) > TINE_EXIT_FAILED) {
            command_exit("run %lld is not whole: it ended with exit status %d", (long long)run,
                         sqlite3_column_int(row, 2));
        }
    }
}

enum status command_compare(struct words words) {
    const char *given = command_option("threshold");
    double threshold = given ? command_number("--threshold", given) / 100 : NOISE_USUAL_THRESHOLD;
    static struct comparison comparison;
    command_open_history(&comparison.store);
    choose_runs(&comparison, words);
    introduce(&comparison.store, "before:", comparison.before);
    introduce(&comparison.store, "after: ", comparison.after);
    comparison.timings = store_prepare(&comparison.store, timings_query);
    read_before(&comparison);
    read_after(&comparison);
    read_earlier(&comparison);
    list_broken(&comparison);
    command_close_history(&comparison.store);
    if (comparison.timed.count + comparison.broken == 0) {
        command_exit("no case passed in both runs, so there is nothing to compare");
    }

    add_total(&comparison);
    for (size_t i = 0; i < comparison.timed.count; i++) {
        judge(&comparison, comparison.timed.items[i], threshold);
    }
    command_print("%zu slower, %zu faster, %zu within noise", comparison.slower, comparison.faster,
                  comparison.timed.count - comparison.slower - comparison.faster);
    if (comparison.broken > 0) {
        command_print(", %zu newly failing", comparison.broken);
    }
    command_print("\n");
    return comparison.slower + comparison.broken > 0 ? STATUS_FOUND : STATUS_FINE;
}
