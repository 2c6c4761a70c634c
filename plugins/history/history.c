/* --history: the run is kept in memory, and stored in one transaction when it ends. */
#include "plugins/history/store.h"
#include "plugins/report/describe.h"
#include "plugins/report/machine.h"
#include "runtime/support/arena.h"
#include "runtime/support/text.h"

#include <sys/param.h>
#include <sys/stat.h>

enum {
    LONGEST_REASON = 300
};

struct kept_result {
    const struct tine_case *test;
    const char *reason;
    double seconds;
    double waited;
    double elapsed;
    enum tine_outcome outcome;
};

struct kept_measurement {
    const struct tine_case *test;
    const char *label;
    struct tine_measurement value;
};

static struct {
    struct arena arena;
    struct revision revision;
    int64_t run_id; /* 0 until it is stored */
    LIST(struct kept_result) results;
    LIST(struct kept_measurement) measurements;
    struct buffer errors;
    struct buffer scratch;
} kept;

static const char *keep_visible(const char *text) {
    if (!*text) {
        return "";
    }
    kept.scratch.size = 0;
    text_add_visible_line(&kept.scratch, text, MIN(strlen(text), LONGEST_REASON));
    return arena_string(&kept.arena, buffer_string(&kept.scratch));
}

/* Only whole runs count, so that shards which add to the file do not change each other's split.
 * Each machine has its own unnamed history, so that one is never used. */
static void on_estimate(const struct tine_run *run, double *seconds) {
    const char *path = run->option("history");
    struct stat file;
    if (!path || stat(path, &file) != 0 || file.st_size == 0) {
        return;
    }
    struct store store;
    store_open(&store, path, STORE_READ);
    sqlite3_stmt *query = store_prepare(
        &store, "SELECT elapsed FROM results WHERE case_id = (SELECT id FROM cases WHERE name = ?)"
                " AND run IN (SELECT id FROM runs WHERE shard = '' ORDER BY id DESC LIMIT 5)"
                " AND outcome != 'SKIPPED' ORDER BY run DESC LIMIT 1");
    for (size_t i = 0; i < run->case_count; i++) {
        store_bind(&store, query, "t", store_case_name(&kept.scratch, run, run->cases[i]));
        seconds[i] = store_step(&store, query) ? sqlite3_column_double(query, 0) : 0;
    }
    if (store_close(&store) != 0) {
        run->notify(&(struct tine_notice){TINE_NOTICE_ERROR, "--shard", store.error});
    }
}

static int on_configure(struct tine_run *run) {
    run->measure_waits = true;
    return 0;
}

static int on_start(const struct tine_run *run) {
    if (!run->option("collect-only")) {
        kept.revision = machine_revision(run->root);
    }
    return 0;
}

static int on_result(const struct tine_run *run, const struct tine_result *result) {
    (void)run;
    LIST_ADD(&kept.arena, &kept.results,
             {result->test, keep_visible(result->reason), result->seconds, result->waited,
              result->elapsed, result->outcome});
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct tine_finding *finding = &result->findings[i];
        if (finding->kind == TINE_MEASUREMENT && result->outcome == TINE_PASSED) {
            LIST_ADD(&kept.arena, &kept.measurements,
                     {result->test, keep_visible(finding->subject), *finding->measurement});
        }
    }
    return 0;
}

static int on_notice(const struct tine_run *run, const struct tine_notice *notice) {
    (void)run;
    if (describe_is_error(notice)) {
        describe_notice(&kept.errors, notice);
    }
    return 0;
}

struct writer {
    struct store store;
    const struct tine_run *run;
    sqlite3_stmt *find_case;
    sqlite3_stmt *add_case;
    bool last_case_was_new;
    struct buffer name;
};

static int64_t insert(struct store *store, sqlite3_stmt *statement) {
    store_step(store, statement);
    bool is_added = !*store->error && sqlite3_changes(store->database) > 0;
    return is_added ? sqlite3_last_insert_rowid(store->database) : 0;
}

static int64_t add_case(struct writer *writer, const char *name) {
    store_bind(&writer->store, writer->add_case, "t", name);
    return insert(&writer->store, writer->add_case);
}

static int64_t find_case(struct writer *writer, const char *name) {
    store_bind(&writer->store, writer->find_case, "t", name);
    return store_step(&writer->store, writer->find_case)
               ? sqlite3_column_int64(writer->find_case, 0)
               : 0;
}

/* New cases come in long runs, so guessing from the last one saves a query for each. */
static int64_t case_id(struct writer *writer, const struct tine_case *test) {
    const char *name = store_case_name(&writer->name, writer->run, test);
    int64_t id = writer->last_case_was_new ? add_case(writer, name) : find_case(writer, name);
    if (id == 0) {
        writer->last_case_was_new = !writer->last_case_was_new;
        id = writer->last_case_was_new ? add_case(writer, name) : find_case(writer, name);
    }
    return id;
}

static void write_run(struct writer *writer) {
    const struct tine_run *run = writer->run;
    const char *shard = run->option("shard");
    struct buffer summary = {0};
    describe_totals(&summary, run);
    sqlite3_stmt *statement = store_prepare(
        &writer->store,
        "INSERT OR REPLACE INTO runs VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    store_bind(&writer->store, statement, "iddtittititt", kept.run_id, run->started, run->seconds,
               keep_visible(kept.revision.commit), (int64_t)kept.revision.is_dirty,
               keep_visible(machine_name()), shard ? shard : "", (int64_t)run->status,
               buffer_string(&summary), (int64_t)run->deselected, keep_visible(run->stopped),
               buffer_string(&kept.errors));
    kept.run_id = insert(&writer->store, statement);
    buffer_dispose(&summary);
}

static void write_results(struct writer *writer) {
    sqlite3_stmt *statement =
        store_prepare(&writer->store, "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (size_t i = 0; i < kept.results.count; i++) {
        const struct kept_result *result = &kept.results.items[i];
        kept.scratch.size = 0;
        describe_markers(&kept.scratch, result->test);
        store_bind(&writer->store, statement, "iiitdddtt", kept.run_id,
                   case_id(writer, result->test), (int64_t)i, tine_outcome_name(result->outcome),
                   result->seconds, result->waited, result->elapsed, result->reason,
                   buffer_string(&kept.scratch));
        store_step(&writer->store, statement);
    }
}

static void write_measurements(struct writer *writer) {
    sqlite3_stmt *statement =
        store_prepare(&writer->store, "INSERT INTO measurements VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    for (size_t i = 0; i < kept.measurements.count; i++) {
        const struct kept_measurement *item = &kept.measurements.items[i];
        store_bind(&writer->store, statement, "iiitdddi", kept.run_id, case_id(writer, item->test),
                   (int64_t)i, item->label, item->value.median, item->value.spread,
                   item->value.best, (int64_t)item->value.samples);
        store_step(&writer->store, statement);
    }
}

static int save(const struct tine_run *run) {
    struct writer writer = {.run = run};
    store_open_for(&writer.store, run, STORE_WRITE);
    writer.find_case = store_prepare(&writer.store, "SELECT id FROM cases WHERE name = ?");
    writer.add_case = store_prepare(&writer.store, "INSERT OR IGNORE INTO cases (name) VALUES (?)");
    bool is_new = kept.run_id == 0;
    write_run(&writer);
    if (is_new) {
        write_results(&writer);
        write_measurements(&writer);
    }
    store_commit(&writer.store);
    buffer_dispose(&writer.name);
    return store_close(&writer.store) == 0 ? 0 : run->fail("%s", writer.store.error);
}

static int on_finish(const struct tine_run *run) {
    return run->option("collect-only") ? 0 : save(run);
}

const struct tine_plugin tine_plugin = {
    .version = TINE_PLUGIN_VERSION,
    .name = "history",
    /* Not `is_report`, so that the run is stored before the page looks for its trends. */
    .can_finish_again = true,
    .configure = on_configure,
    .start = on_start,
    .result = on_result,
    .notice = on_notice,
    .finish = on_finish,
    .estimate = on_estimate,
};
