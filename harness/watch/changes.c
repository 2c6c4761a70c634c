#include "harness/watch/changes.h"

#include "harness/cache/folder.h"
#include "harness/paths.h"
#include "harness/stamp.h"
#include "runtime/platform/folder_events.h"
#include "runtime/support/clock.h"
#include "runtime/support/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

enum {
    /* How long to wait for more: after a file is complete, and while one is gone or half written.
     */
    SHORT_PAUSE_MS = 15,
    LONG_PAUSE_MS = 400
};

struct folder {
    const char *path;
    bool is_in_tree; /* else only the files that were added count */
};

static const struct settings *settings;
static const char *cache;
static int events;
static struct map folders; /* by their numbers */
static struct map files;   /* by real path */
static struct buffer changed;
static int64_t due;

static void note_change(const char *path, int pause_ms) {
    changed.size = 0;
    buffer_add_string(&changed, path);
    due = clock_now() + pause_ms * MILLISECOND;
}

/* A folder that has gone or cannot be read has nothing to watch. */
static struct folder *watch_folder(const char *path) {
    int watch = folder_events_watch(events, path);
    if (watch < 0 && (errno == ENOSPC || errno == ENOMEM)) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot watch %s: too many folders; raise %s", path,
                     folder_events_limit);
    }
    if (watch < 0) {
        return NULL;
    }
    struct folder *folder = map_find(&folders, &watch, sizeof watch);
    if (!folder) {
        folder = ARENA_NEW(lasting, struct folder);
        map_add(lasting, &folders, &watch, sizeof watch, folder);
    }
    char real[PATH_MAX];
    folder->path = arena_string(lasting, realpath(path, real) ? real : path);
    return folder;
}

static bool has_telling_name(const char *name) {
    return name[0] != '.' && (path_is_source(name) || text_ends_with(name, ".h") ||
                              text_ends_with(name, ".so") || text_equal(name, "tine.ini"));
}

/* Files may have been put in a new folder before it was watched. */
static void watch_tree(const char *path, bool is_new) {
    struct folder *folder = watch_folder(path);
    DIR *listing = folder && !folder->is_in_tree ? opendir(path) : NULL;
    if (!listing) {
        return;
    }
    folder->is_in_tree = true;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (is_new && (has_telling_name(entry->d_name) ||
                       map_get(&files, path_absolute(path, entry->d_name)))) {
            note_change(path_absolute(path, entry->d_name), SHORT_PAUSE_MS);
        }
        if (entry->d_name[0] != '.' && (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)) {
            watch_tree(path_absolute(path, entry->d_name), is_new);
        }
    }
    closedir(listing);
}

int changes_open(const struct settings *given) {
    settings = given;
    cache = cache_path(settings, "");
    events = folder_events_open();
    if (events < 0) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot watch for changes: %s", strerror(errno));
    }
    watch_tree(settings->root, false);
    for (size_t i = 0; i < settings->targets.count; i++) {
        watch_tree(path_absolute(settings->folder, settings->targets.items[i]), false);
    }
    return events;
}

void changes_add_file(const char *path, int64_t since) {
    char resolved[PATH_MAX];
    if (path_is_within(path, cache)) {
        return;
    }
    /* A file that is missing is watched for, under the name that it was sought by. */
    const char *real = realpath(path, resolved) ? resolved : path;
    /* The folder may be a new one under an old name, so this is done after each round. */
    uint64_t stamp = file_stamp(real);
    uint64_t *known = map_get(&files, real);
    if (known && *known == stamp) {
        return;
    }
    if (!known) {
        known = ARENA_NEW(lasting, uint64_t);
        map_add(lasting, &files, real, strlen(real), known);
    }
    *known = stamp;
    watch_folder(path_parent(real));
    int64_t changed_at = file_changed_at(real);
    if (changed_at > since && changed_at <= clock_wall()) {
        note_change(real, SHORT_PAUSE_MS);
    }
}

static void take_event(enum folder_event event, int number, const char *name) {
    if (event == EVENTS_LOST) {
        note_change(settings->root, LONG_PAUSE_MS);
        return;
    }
    const struct folder *folder = map_find(&folders, &number, sizeof number);
    if (!folder) {
        return;
    }
    static struct buffer path;
    path.size = 0;
    buffer_format(&path, "%s/%s", folder->path, name);
    if (event == FOLDER_ARRIVED) {
        if (folder->is_in_tree && name[0] != '.') {
            watch_tree(path.bytes, true);
        }
    } else if (map_get(&files, path.bytes) || (folder->is_in_tree && has_telling_name(name))) {
        note_change(path.bytes, event == FILE_COMPLETED ? SHORT_PAUSE_MS : LONG_PAUSE_MS);
    }
}

void changes_read(void) {
    folder_events_read(events, take_event);
}

int changes_due_in(void) {
    if (changed.size == 0) {
        return -1;
    }
    int64_t left = due - clock_now();
    return left > 0 ? (int)(left / MILLISECOND) + 1 : 0;
}

const char *changes_take(void) {
    const char *path = arena_string(lasting, buffer_string(&changed));
    changed.size = 0;
    return path_relative(settings->folder, path);
}
