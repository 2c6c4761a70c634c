#include "plugins/html/trends.h"

#include "plugins/json/quote.h"
#include "plugins/report/describe.h"

#include <stdlib.h>

enum {
    MOST_TRENDS = 200,
    MOST_RUNS = 60
};

struct other_runs {
    int64_t ids[MOST_RUNS];
    size_t count;
};

static const char *keep_visible(struct arena *arena, const char *text) {
    struct buffer visible = {0};
    style_add(&visible, text);
    const char *kept = arena_string(arena, buffer_string(&visible));
    buffer_dispose(&visible);
    return kept;
}

void trends_offer(struct trends *trends, const struct tine_result *result) {
    size_t position = trends->offered++;
    if (result->outcome != TINE_PASSED) {
        return;
    }
    size_t before = trends->candidates.count;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct tine_finding *finding = &result->findings[i];
        if (finding->kind == TINE_MEASUREMENT) {
            LIST_ADD(&trends->arena, &trends->candidates,
                     {result->test, position, finding->measurement->median,
                      keep_visible(&trends->arena, finding->subject)});
        }
    }
    if (trends->candidates.count == before) {
        LIST_ADD(&trends->arena, &trends->candidates,
                 {result->test, position, result->seconds - result->waited, NULL});
    }
}

static int benchmarks_then_slowest(const void *left, const void *right) {
    const struct trend_candidate *first = left;
    const struct trend_candidate *second = right;
    if (!first->label != !second->label) {
        return first->label ? -1 : 1;
    }
    return (first->seconds < second->seconds) - (first->seconds > second->seconds);
}

static void add_other_runs(struct other_runs *runs, struct buffer *out, const struct tine_run *run,
                           struct store *history) {
    sqlite3_stmt *row =
        store_prepare(history, "SELECT id, started, machine, substr(revision, 1, 10), seconds,"
                               " status FROM runs WHERE started != ? ORDER BY id DESC");
    store_bind(history, row, "d", run->started);
    buffer_add_string(out, ",\"history\":[");
    while (runs->count < MOST_RUNS && store_step(history, row)) {
        buffer_format(out, "%s{\"started\":%.6f,\"seconds\":%.6f,\"status\":%d",
                      runs->count > 0 ? "," : "", sqlite3_column_double(row, 1),
                      sqlite3_column_double(row, 4), sqlite3_column_int(row, 5));
        quote_string(out, ",\"machine\":", store_text(row, 2));
        quote_string(out, ",\"commit\":", store_text(row, 3));
        buffer_add_char(out, '}');
        runs->ids[runs->count++] = sqlite3_column_int64(row, 0);
    }
    buffer_add_char(out, ']');
}

/* "times" has one entry for each run in "history". */
static void add_trends(const struct trends *trends, struct buffer *out, const struct tine_run *run,
                       struct store *history) {
    struct other_runs runs = {0};
    add_other_runs(&runs, out, run, history);
    sqlite3_stmt *find = store_prepare(history, "SELECT id FROM cases WHERE name = ?");
    sqlite3_stmt *row = store_prepare(
        history, "SELECT typical FROM timings WHERE run = ? AND case_id = ? AND label IS ?");
    struct buffer name = {0};
    buffer_add_string(out, ",\"trends\":[");
    for (size_t i = 0; i < trends->candidates.count && i < MOST_TRENDS; i++) {
        const struct trend_candidate *item = &trends->candidates.items[i];
        store_bind(history, find, "t", store_case_name(&name, run, item->test));
        int64_t case_id = store_step(history, find) ? sqlite3_column_int64(find, 0) : 0;
        buffer_format(out, "%s{\"case\":%zu,\"seconds\":%g", i > 0 ? "," : "", item->position,
                      item->seconds);
        quote_string(out, ",\"label\":", item->label);
        buffer_add_string(out, ",\"times\":[");
        for (size_t k = 0; k < runs.count; k++) {
            store_bind(history, row, "iit", runs.ids[k], case_id, item->label);
            buffer_add_string(out, k > 0 ? "," : "");
            if (store_step(history, row)) {
                buffer_format(out, "%g", sqlite3_column_double(row, 0));
            } else {
                buffer_add_string(out, "null");
            }
        }
        buffer_add_string(out, "]}");
    }
    buffer_add_char(out, ']');
    buffer_dispose(&name);
}

void trends_finish(struct trends *trends, struct buffer *out, const struct tine_run *run,
                   struct store *history) {
    if (history && trends->candidates.count > 0) {
        qsort(trends->candidates.items, trends->candidates.count, sizeof(struct trend_candidate),
              benchmarks_then_slowest);
    }
    if (history) {
        add_trends(trends, out, run, history);
    }
    arena_dispose(&trends->arena);
    *trends = (struct trends){0};
}
