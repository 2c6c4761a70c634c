/* The page for stored runs. The history has reasons, but no output or attachments. */
#include "plugins/html/page.h"
#include "plugins/report/describe.h"
#include "runtime/support/text.h"
#include "tools/report/command.h"

static struct page page = {.document.option = "html"};

static const char *keep_text(sqlite3_stmt *row, int column) {
    return arena_string(lasting, store_text(row, column));
}

static const struct tine_case *read_case(const char *id, const char *marker_names) {
    LIST(const struct tine_marker *) markers = {0};
    for (char *rest = arena_string(lasting, marker_names); rest && *rest;) {
        struct tine_marker *marker = ARENA_NEW(lasting, struct tine_marker);
        marker->name = strsep(&rest, " ");
        LIST_ADD(lasting, &markers, marker);
    }
    struct tine_case *test = ARENA_NEW(lasting, struct tine_case);
    *test = (struct tine_case){id, "", id, {"", 0}, markers.items, markers.count};
    return test;
}

static void read_measurements(struct tine_result *result, struct store *store, sqlite3_stmt *row) {
    LIST(struct tine_finding) findings = {0};
    while (store_step(store, row)) {
        struct tine_measurement *measurement = ARENA_NEW(lasting, struct tine_measurement);
        *measurement = (struct tine_measurement){.median = sqlite3_column_double(row, 1),
                                                 .spread = sqlite3_column_double(row, 2),
                                                 .best = sqlite3_column_double(row, 3),
                                                 .samples = sqlite3_column_int64(row, 4)};
        LIST_ADD(lasting, &findings,
                 {.kind = TINE_MEASUREMENT,
                  .subject = keep_text(row, 0),
                  .text = {"", 0},
                  .measurement = measurement});
    }
    result->findings = findings.items;
    result->finding_count = findings.count;
}

static void add_results(struct store *store, int64_t id, struct tine_run *run) {
    sqlite3_stmt *row = store_prepare(
        store, "SELECT name, markers, outcome, reason, seconds, case_id, waited, elapsed"
               " FROM results JOIN cases ON id = case_id WHERE run = ? ORDER BY position");
    sqlite3_stmt *measurements =
        store_prepare(store, "SELECT label, median, spread, best, samples"
                             " FROM measurements WHERE run = ? AND case_id = ?");
    store_bind(store, row, "i", id);
    while (store_step(store, row)) {
        struct tine_result result = {.test = read_case(keep_text(row, 0), store_text(row, 1)),
                                     .outcome = describe_read_outcome(store_text(row, 2)),
                                     .reason = store_text(row, 3),
                                     .seconds = sqlite3_column_double(row, 4),
                                     .waited = sqlite3_column_double(row, 6),
                                     .elapsed = sqlite3_column_double(row, 7),
                                     .tmp_path = ""};
        store_bind(store, measurements, "ii", id, (int64_t)sqlite3_column_int64(row, 5));
        read_measurements(&result, store, measurements);
        run->outcomes[result.outcome]++;
        page_add_result(&page, run, &result);
    }
}

static void add_run(struct store *store, int64_t id, struct tine_run run) {
    sqlite3_stmt *row =
        store_prepare(store, "SELECT started, seconds, status, summary, stopped, errors, machine"
                             " FROM runs WHERE id = ?");
    store_bind(store, row, "i", id);
    if (!store_step(store, row)) {
        return;
    }
    run.started = sqlite3_column_double(row, 0);
    run.seconds = sqlite3_column_double(row, 1);
    run.status = (enum tine_exit)sqlite3_column_int(row, 2);
    run.stopped = store_text(row, 4);
    if (*store_text(row, 5)) {
        run.errors = 1;
        page_add_notice(&page, &(struct tine_notice){TINE_NOTICE_ERROR, "", store_text(row, 5)});
    }
    add_results(store, id, &run);
    page_end_run(&page, &run,
                 (struct run_facts){store_text(row, 6), store_text(row, 3), store, id});
}

enum status command_html(struct words words) {
    const struct tine_run blank = {
        .command = "runner", .root = "", .option = command_option, .fail = command_fail};
    if (!command_option("html")) {
        command_exit("name the page to write: tine-report html -o FILE");
    }
    struct store store;
    command_open_history(&store);
    for (size_t i = 0; i < words.count; i++) {
        add_run(&store, command_find_run(&store, words.items[i]), blank);
    }
    sqlite3_stmt *latest =
        store_prepare(&store, "SELECT max(id) FROM runs GROUP BY machine ORDER BY 1 DESC");
    while (words.count == 0 && store_step(&store, latest)) {
        add_run(&store, sqlite3_column_int64(latest, 0), blank);
    }
    command_close_history(&store);
    if (page.runs.size == 0) {
        command_exit("%s holds no runs", store.path);
    }
    return page_save(&page, &blank) == 0 ? STATUS_FINE : STATUS_UNUSABLE;
}
