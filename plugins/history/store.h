/* The history database. Its tables are described in docs/timing.md.
 *
 * The first failure is kept in `error`, and every later call does nothing, so a caller checks once
 * at store_close. A transaction that has not been committed by then leaves no trace. */
#ifndef PLUGINS_HISTORY_STORE_H
#define PLUGINS_HISTORY_STORE_H

#include "plugins/history/noise.h"
#include "runtime/support/buffer.h"

#include <sqlite3.h>
#include <tine/plugin.h>

#define STORE_USUAL_PATH ".tine_cache/history.db"

/* The rows of `timings` for the run ?1. A case that holds a benchmark lasts as long as the
 * benchmark chooses, so its own time is left out. */
#define STORE_TIMINGS_OF_RUN                                       \
    "(SELECT * FROM timings WHERE run = ?1 AND (label IS NOT NULL" \
    " OR case_id NOT IN (SELECT case_id FROM measurements WHERE run = ?1)))"

struct store {
    sqlite3 *database;
    char path[4096];
    char error[4500]; /* names the file; "" while all is well */
};

enum store_access {
    STORE_READ,
    STORE_WRITE /* makes the file if need be, and holds the write lock */
};

/* Opens the database inside a transaction. Refuses one that is damaged, newer or not Tine's. */
void store_open(struct store *store, const char *path, enum store_access access);

/* The same for the file that the run's --history means. */
void store_open_for(struct store *store, const struct tine_run *run, enum store_access access);

void store_commit(struct store *store);

/* Frees every statement. Returns 0, or -1 if anything failed. */
int store_close(struct store *store);

sqlite3_stmt *store_prepare(struct store *store, const char *sql);

/* Resets the statement, and binds one argument for each letter of `types`: i for int64_t, d for
 * double, t for a string that outlives the statement's use. */
void store_bind(struct store *store, sqlite3_stmt *statement, const char *types, ...);

/* Whether there is another row. */
bool store_step(struct store *store, sqlite3_stmt *statement);

/* Never NULL. */
const char *store_text(sqlite3_stmt *row, int column);

/* From a row whose first columns are `best`, `typical` and `samples`. */
struct point store_point(sqlite3_stmt *row);

/* The number under which the run was stored, or 0. */
int64_t store_find_run(struct store *store, const struct tine_run *run);

/* The name under which a case is stored: its id as seen from the root, in visible text. */
const char *store_case_name(struct buffer *name, const struct tine_run *run,
                            const struct tine_case *test);

#endif
