#include "tools/report/command.h"

#include "plugins/report/style.h"
#include "runtime/support/text.h"

#include "runtime/support/self.h"
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct arena program_arena;
struct arena *const lasting = &program_arena;

void command_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    self_print(stdout, format, arguments);
    va_end(arguments);
}

int command_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    self_complain("tine-report", format, arguments);
    va_end(arguments);
    return -1;
}

void command_exit(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    self_complain("tine-report", format, arguments);
    va_end(arguments);
    exit(STATUS_UNUSABLE);
}

double command_number(const char *what, const char *text) {
    static const double largest = 1e15;
    char *end = NULL;
    double number = strtod(text, &end);
    if (*end || !(number > 0 && number < largest)) {
        command_exit("%s must be a positive number, not '%s'", what, text);
    }
    return number;
}

const char *command_seconds(double seconds) {
    struct buffer text = {0};
    style_add_seconds(&text, seconds);
    return arena_take(lasting, &text);
}

static const char *nearest_history(void) {
    char current[4096];
    for (char *folder = getcwd(current, sizeof current); folder; folder = dirname(folder)) {
        const char *path = arena_format(lasting, "%s/" STORE_USUAL_PATH, folder);
        if (access(path, F_OK) == 0) {
            return path;
        }
        if (text_equal(folder, "/")) {
            break;
        }
    }
    command_exit("there is no " STORE_USUAL_PATH " in this folder or above; record a run with "
                 "runner --history, or name a file with --history FILE");
}

void command_open_history(struct store *store) {
    const char *given = command_option("history");
    store_open(store, given ? given : nearest_history(), STORE_READ);
    if (*store->error) {
        command_close_history(store);
    }
}

void command_close_history(struct store *store) {
    if (store_close(store) != 0) {
        command_exit("%s", store->error);
    }
}

int64_t command_find_run(struct store *store, const char *word) {
    sqlite3_stmt *row =
        store_prepare(store, "SELECT id FROM runs WHERE CAST(id AS TEXT) = ?1"
                             " OR (length(?1) >= 4 AND instr(revision, ?1) = 1)"
                             " ORDER BY CAST(id AS TEXT) = ?1 DESC, dirty, id DESC");
    store_bind(store, row, "t", word);
    if (!store_step(store, row)) {
        command_close_history(store);
        command_exit("%s has no run with the number or commit '%s'; tine-report runs lists them",
                     store->path, word);
    }
    return sqlite3_column_int64(row, 0);
}

int64_t command_last(int64_t usual) {
    const char *given = command_option("last");
    return given ? (int64_t)ceil(command_number("--last", given)) : usual;
}
