#include "harness/run/tmp.h"

#include "harness/paths.h"
#include "runtime/protocol/messages.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include "runtime/support/clock.h"
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    RUNS_KEPT = 3
};

/* A run's folder is PREFIX-TIME-PID-RANDOM, where the prefix stands for the user and the root. */
static const char *prefix;
static const char *root;
static struct map kept;

const char *tmp_root(const struct settings *settings) {
    if (root) {
        return root;
    }
    uint32_t unguessable = 0;
    if (getentropy(&unguessable, sizeof unguessable) < 0) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot name a temporary folder: %s", strerror(errno));
    }
    uint32_t project = (uint32_t)hash_bytes(getuid(), settings->root, strlen(settings->root));
    uint64_t milliseconds = (uint64_t)(clock_wall() / MILLISECOND);
    prefix = arena_format(lasting, "tine-%06" PRIx32 "-", project >> 8);
    const char *name = arena_format(lasting, "%s%011" PRIx64 "-%d-%08" PRIx32, prefix, milliseconds,
                                    (int)getpid(), unguessable);
    const char *folder = getenv("TMPDIR");
    root =
        path_absolute(path_absolute(settings->folder, folder && *folder ? folder : "/tmp"), name);
    return root;
}

const char *tmp_path_of(struct arena *arena, const char *name, uint64_t serial) {
    static struct buffer path;
    path.size = 0;
    order_tmp_path(&path, root, name, serial);
    return arena_string(arena, path.bytes);
}

void tmp_keep(const char *path) {
    map_set(lasting, &kept, arena_string(lasting, path), &kept);
}

void tmp_discard(const char *path) {
    /* What cannot be removed now is tried again, and named, at the end. */
    (void)tree_remove(path);
}

static void remove_or_warn(const char *path) {
    if (tree_remove(path) != 0) {
        harness_complain("cannot remove the temporary folder %s: %s", path, strerror(errno));
    }
}

static int is_named(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int is_run_folder(const struct dirent *entry) {
    return text_starts_with(entry->d_name, prefix);
}

/* Sorted by name, which for runs is by time. A folder that cannot be read has nothing to remove. */
static string_list list_folder(const char *folder, int (*is_wanted)(const struct dirent *)) {
    string_list paths = {0};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_wanted, alphasort);
    for (int i = 0; i < count; i++) {
        LIST_ADD(lasting, &paths, path_absolute(folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return paths;
}

static bool is_finished_run_of_ours(const char *path) {
    const char *after_time = strchr(path_name(path) + strlen(prefix), '-');
    pid_t pid = after_time ? (pid_t)strtol(after_time + 1, NULL, 10) : 0;
    struct stat status;
    return pid > 0 && lstat(path, &status) == 0 && status.st_uid == getuid() && kill(pid, 0) != 0;
}

void tmp_finish(void) {
    if (!root || access(root, F_OK) != 0) {
        return;
    }
    if (kept.count == 0) {
        remove_or_warn(root);
    }
    string_list paths = list_folder(root, is_named);
    for (size_t i = 0; i < paths.count; i++) {
        if (!map_get(&kept, paths.items[i])) {
            remove_or_warn(paths.items[i]);
        }
    }
    string_list runs = list_folder(path_parent(root), is_run_folder);
    for (size_t i = 0; i + RUNS_KEPT < runs.count; i++) {
        if (is_finished_run_of_ours(runs.items[i])) {
            remove_or_warn(runs.items[i]);
        }
    }
}
