#include "plugins/history/store.h"

#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x54696e65, /* "Tine" */
    SCHEMA_VERSION = 1,
    SMALLEST_DATABASE = 512,
    /* In a larger file, damage is found only in the pages that are used. */
    LARGEST_CHECKED_IN_FULL = 4 << 20,
    PATIENCE_MILLISECONDS = 60000
};

static const char schema[] =
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, started REAL NOT NULL, seconds REAL NOT NULL,"
    "  revision TEXT NOT NULL, dirty INTEGER NOT NULL, machine TEXT NOT NULL,"
    "  shard TEXT NOT NULL, status INTEGER NOT NULL, summary TEXT NOT NULL,"
    "  deselected INTEGER NOT NULL, stopped TEXT NOT NULL, errors TEXT NOT NULL);"
    "CREATE TABLE cases (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);"
    "CREATE TABLE results (run INTEGER NOT NULL REFERENCES runs,"
    "  case_id INTEGER NOT NULL REFERENCES cases, position INTEGER NOT NULL,"
    "  outcome TEXT NOT NULL, seconds REAL NOT NULL, waited REAL NOT NULL,"
    "  elapsed REAL NOT NULL, reason TEXT NOT NULL, markers TEXT NOT NULL,"
    "  PRIMARY KEY (run, case_id, position)) WITHOUT ROWID;"
    "CREATE TABLE measurements (run INTEGER NOT NULL REFERENCES runs,"
    "  case_id INTEGER NOT NULL REFERENCES cases, position INTEGER NOT NULL, label TEXT NOT NULL,"
    "  median REAL NOT NULL, spread REAL NOT NULL, best REAL NOT NULL, samples INTEGER NOT NULL,"
    "  PRIMARY KEY (run, case_id, position)) WITHOUT ROWID;"
    "CREATE VIEW timings (run, case_id, label, typical, best, samples) AS"
    "  SELECT run, case_id, NULL, avg(seconds - waited), min(seconds - waited), count(*)"
    "    FROM results WHERE outcome = 'PASSED' GROUP BY run, case_id"
    "  UNION ALL SELECT run, case_id, label, avg(median), min(best), sum(samples)"
    "    FROM measurements GROUP BY run, case_id, label;";

static void refuse(struct store *store, const char *cause) {
    if (!*store->error) {
        snprintf(store->error, sizeof store->error, "cannot use the history %s: %s", store->path,
                 cause);
    }
}

static void refuse_as_damaged(struct store *store) {
    refuse(store, "it is damaged, or is no database; move it away to start a new one");
}

static void check(struct store *store, int code) {
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        refuse_as_damaged(store);
    } else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
        refuse(store, sqlite3_errmsg(store->database));
    }
}

static void execute(struct store *store, const char *sql) {
    if (!*store->error) {
        check(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
    }
}

sqlite3_stmt *store_prepare(struct store *store, const char *sql) {
    sqlite3_stmt *statement = NULL;
    if (!*store->error) {
        check(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL));
    }
    return statement;
}

void store_bind(struct store *store, sqlite3_stmt *statement, const char *types, ...) {
    if (*store->error) {
        return;
    }
    check(store, sqlite3_reset(statement));
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; types[i]; i++) {
        if (types[i] == 'i') {
            check(store, sqlite3_bind_int64(statement, i + 1, va_arg(arguments, int64_t)));
        } else if (types[i] == 'd') {
            check(store, sqlite3_bind_double(statement, i + 1, va_arg(arguments, double)));
        } else {
            const char *text = va_arg(arguments, const char *);
            check(store, sqlite3_bind_text(statement, i + 1, text, -1, SQLITE_STATIC));
        }
    }
    va_end(arguments);
}

bool store_step(struct store *store, sqlite3_stmt *statement) {
    if (*store->error) {
        return false;
    }
    int code = sqlite3_step(statement);
    check(store, code);
    return code == SQLITE_ROW;
}

const char *store_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

struct point store_point(sqlite3_stmt *row) {
    return (struct point){sqlite3_column_double(row, 0), sqlite3_column_double(row, 1),
                          sqlite3_column_double(row, 2)};
}

int64_t store_find_run(struct store *store, const struct tine_run *run) {
    sqlite3_stmt *row =
        store_prepare(store, "SELECT max(id) FROM runs WHERE started = ? AND seconds = ?");
    store_bind(store, row, "dd", run->started, run->seconds);
    return store_step(store, row) ? sqlite3_column_int64(row, 0) : 0;
}

static int ask_number(struct store *store, const char *sql) {
    sqlite3_stmt *query = store_prepare(store, sql);
    int number = store_step(store, query) ? sqlite3_column_int(query, 0) : -1;
    sqlite3_finalize(query);
    return number;
}

static void create_tables(struct store *store) {
    struct buffer sql = {0};
    buffer_format(&sql, "%s PRAGMA application_id = %d; PRAGMA user_version = %d;", schema,
                  APPLICATION_ID, SCHEMA_VERSION);
    execute(store, buffer_string(&sql));
    buffer_dispose(&sql);
}

static void check_schema(struct store *store, enum store_access access) {
    int version = ask_number(store, "PRAGMA user_version");
    if (version == 0 && ask_number(store, "SELECT count(*) FROM sqlite_schema") == 0) {
        if (access == STORE_WRITE) {
            create_tables(store);
        } else {
            refuse(store, "it holds no runs; record one with runner --history");
        }
    } else if (ask_number(store, "PRAGMA application_id") != APPLICATION_ID) {
        refuse(store, "it is another program's database");
    } else if (version != SCHEMA_VERSION) {
        refuse(store, "a newer version of Tine wrote it; upgrade, or name another file");
    }
}

void store_open(struct store *store, const char *path, enum store_access access) {
    *store = (struct store){0};
    /* SQLite gives names such as ":memory:" a meaning of their own. */
    bool is_special = *path == ':' || text_starts_with(path, "file:");
    snprintf(store->path, sizeof store->path, "%s%s", is_special ? "./" : "", path);
    struct stat file = {0};
    if (stat(path, &file) != 0 && (access == STORE_READ || folder_make_parent(path) != 0)) {
        refuse(store, strerror(errno));
        return;
    }
    /* SQLite would take a file of one byte for an empty one, and write over it. */
    if (file.st_size > 0 && file.st_size < SMALLEST_DATABASE) {
        refuse_as_damaged(store);
        return;
    }
    /* A reader may have to roll back what a killed writer left. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    flags |= access == STORE_WRITE ? SQLITE_OPEN_CREATE : 0;
    check(store, sqlite3_open_v2(store->path, &store->database, flags, NULL));
    if (!*store->error) {
        check(store, sqlite3_busy_timeout(store->database, PATIENCE_MILLISECONDS));
    }
    execute(store, access == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
    check_schema(store, access);
    if (file.st_size <= LARGEST_CHECKED_IN_FULL &&
        ask_number(store, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)") != 1) {
        refuse_as_damaged(store);
    }
}

void store_open_for(struct store *store, const struct tine_run *run, enum store_access access) {
    const char *given = run->option("history");
    struct buffer usual = {0};
    buffer_format(&usual, "%s/" STORE_USUAL_PATH, run->root);
    store_open(store, given && *given ? given : buffer_string(&usual), access);
    buffer_dispose(&usual);
}

void store_commit(struct store *store) {
    execute(store, "COMMIT");
}

int store_close(struct store *store) {
    for (sqlite3_stmt *statement;
         store->database && (statement = sqlite3_next_stmt(store->database, NULL));) {
        sqlite3_finalize(statement);
    }
    check(store, sqlite3_close(store->database));
    store->database = NULL;
    return *store->error ? -1 : 0;
}

/* Ids are relative to the current folder, which may differ from run to run. */
static const char *suite_from_root(const char *root, const char *suite) {
    static char asked[PATH_MAX];
    static char whole[PATH_MAX];
    static const char *answer;
    if (!answer || !text_equal(asked, suite)) {
        snprintf(asked, sizeof asked, "%s", suite);
        size_t root_size = strlen(root);
        bool runs_in_root = getcwd(whole, sizeof whole) && text_equal(whole, root);
        bool is_below_root = !runs_in_root && realpath(suite, whole) &&
                             text_starts_with(whole, root) && whole[root_size] == '/';
        answer = is_below_root ? whole + root_size + 1 : asked;
    }
    return answer;
}

const char *store_case_name(struct buffer *name, const struct tine_run *run,
                            const struct tine_case *test) {
    const char *suite = suite_from_root(run->root, test->suite);
    const char *rest = test->id + strlen(test->suite);
    name->size = 0;
    text_add_visible_line(name, suite, strlen(suite));
    text_add_visible_line(name, rest, strlen(rest));
    return buffer_string(name);
}
