#include "harness/collect/discover.h"

#include "harness/collect/commands.h"
#include "harness/collect/from_build.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

struct walk {
    const struct settings *settings;
    string_list ignored;
    string_list programs; /* the paths that `programs` matches */
    struct map listed;    /* the same */
    found_files files;
    struct map files_by_path;
    struct map folders_seen;
};

static bool is_ignored(const struct walk *walk, const char *path) {
    for (size_t i = 0; i < walk->ignored.count; i++) {
        if (path_is_within(path, walk->ignored.items[i])) {
            return true;
        }
    }
    return false;
}

static struct found_file *add_file(struct walk *walk, const char *path) {
    void **slot = map_slot(lasting, &walk->files_by_path, path, strlen(path));
    if (!*slot) {
        struct found_file *file = ARENA_NEW(lasting, struct found_file);
        file->path = path;
        *slot = file;
        LIST_ADD(lasting, &walk->files, file);
    }
    return *slot;
}

/* Links can lead to one folder by several ways, or in a circle. */
static bool is_first_visit(struct walk *walk, const struct stat *folder) {
    const uint64_t identity[] = {folder->st_dev, folder->st_ino};
    bool is_first = !map_find(&walk->folders_seen, identity, sizeof identity);
    map_add(lasting, &walk->folders_seen, identity, sizeof identity, walk);
    return is_first;
}

static bool may_hold_tests(const char *name) {
    return text_ends_with(name, ".so") || text_ends_with(name, ".a") ||
           (text_starts_with(name, "test_") && path_is_source(name));
}

/* Spares a look at most of the files in a build folder. */
static bool is_never_executable(const char *name) {
    const char *ending = strrchr(name, '.');
    return ending &&
           TEXT_MATCHES_ANY(text_equal, ending, ".o", ".d", ".h", ".lo", ".gcno", ".gcda", ".txt");
}

static int is_worth_a_look(const struct dirent *entry) {
    return !path_is_private(entry->d_name) &&
           (entry->d_type != DT_REG || !is_never_executable(entry->d_name));
}

static bool is_named_for_tests(const struct walk *walk, const char *path) {
    const char *root = walk->settings->root;
    const char *below =
        path_is_within(path, root) ? path + strlen(root) : path_relative(root, path);
    return strcasestr(below, "test") || strcasestr(below, "check");
}

static void visit_other_file(struct walk *walk, const char *path) {
    bool is_listed = map_get(&walk->listed, path);
    if ((is_listed || is_named_for_tests(walk, path)) && path_is_executable(path)) {
        struct found_file *file = add_file(walk, path);
        file->is_whole = true;
        file->is_executable = true;
        file->is_listed = is_listed;
    }
}

/* Real folders come before links, so that a suite's id does not depend on which is met first. */
static int compare_entries(const struct dirent **left, const struct dirent **right) {
    int by_kind = ((*left)->d_type == DT_LNK) - ((*right)->d_type == DT_LNK);
    return by_kind ? by_kind : strcmp((*left)->d_name, (*right)->d_name);
}

static void walk_folder(struct walk *walk, const char *folder);

static void visit_entry(struct walk *walk, const char *path, const struct dirent *entry) {
    struct stat status;
    if (is_ignored(walk, path)) {
        return;
    }
    if (entry->d_type != DT_REG && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (is_first_visit(walk, &status)) {
            walk_folder(walk, path);
        }
    } else if (may_hold_tests(entry->d_name)) {
        add_file(walk, path)->is_whole = true;
    } else {
        visit_other_file(walk, path);
    }
}

/* libtool builds there. A program has a wrapper in the folder above, and a module has not. */
static void visit_libtool_folder(struct walk *walk, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_worth_a_look, compare_entries);
    for (int i = 0; i < count; i++) {
        const char *path = path_absolute(folder, entries[i]->d_name);
        if (text_ends_with(path, ".so") && !is_ignored(walk, path)) {
            add_file(walk, path)->is_whole = true;
        }
        free(entries[i]);
    }
    free(entries);
}

static void walk_folder(struct walk *walk, const char *folder) {
    visit_libtool_folder(walk, path_absolute(folder, ".libs"));
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_worth_a_look, compare_entries);
    if (count < 0) {
        const char *cause = strerror(errno);
        const char *shown = path_relative(walk->settings->folder, folder);
        events_notify(TINE_NOTICE_COLLECTION_ERROR, shown,
                      "cannot read the folder %s: %s; --ignore leaves it out", shown, cause);
    }
    for (int i = 0; i < count; i++) {
        visit_entry(walk, path_absolute(folder, entries[i]->d_name), entries[i]);
        free(entries[i]);
    }
    free(entries);
}

static void add_target(struct walk *walk, const char *typed) {
    struct stat status;
    const char *tail = stat(typed, &status) == 0 ? NULL : strstr(typed, "::");
    const char *typed_path = tail ? arena_copy(lasting, typed, (size_t)(tail - typed)) : typed;
    if (stat(typed_path, &status) != 0) {
        harness_exit(TINE_EXIT_USAGE, "cannot find '%s': %s", typed_path, strerror(errno));
    }
    const char *path = path_typed(walk->settings->folder, typed_path);
    if (S_ISDIR(status.st_mode) && tail) {
        harness_exit(TINE_EXIT_USAGE, "'%s' is a folder, so '::' cannot follow it", typed_path);
    }
    if (is_ignored(walk, path)) {
        events_notify(TINE_NOTICE_INFO, "", "--ignore leaves out %s", typed);
        return;
    }
    if (S_ISDIR(status.st_mode)) {
        if (is_first_visit(walk, &status)) {
            walk_folder(walk, path);
        }
        return;
    }
    struct found_file *file = add_file(walk, path);
    file->is_named = true;
    file->is_executable |= path_is_executable(path);
    file->is_whole |= !tail;
    if (tail) {
        LIST_ADD(lasting, &file->ids, {.typed = typed, .tail = tail});
    }
}

static int compare_files(const void *left, const void *right) {
    return strcmp((*(struct found_file *const *)left)->path,
                  (*(struct found_file *const *)right)->path);
}

/* A pattern that matches nothing, or a script that cannot be started, would lose tests in silence.
 */
static void list_programs(struct walk *walk, const char *pattern) {
    const struct settings *settings = walk->settings;
    string_list found = path_matches(settings->root, pattern);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        const char *path = found.items[i];
        if (path_is_executable(path)) {
            map_set(lasting, &walk->listed, path, walk);
            LIST_ADD(lasting, &walk->programs, path);
            count++;
        } else if (path_is_script(path)) {
            const char *shown = path_relative(settings->folder, path);
            events_notify(TINE_NOTICE_COLLECTION_ERROR, shown,
                          "%s is under `programs`, but is not executable; chmod +x it", shown);
        }
    }
    if (count == 0 && !settings->has_typed_targets) {
        events_notify(TINE_NOTICE_COLLECTION_ERROR, "",
                      "'%s' under `programs` matches no executable file; build it first", pattern);
    }
}

static bool is_within_targets(const struct walk *walk, const char *path) {
    const struct settings *settings = walk->settings;
    for (size_t i = 0; i < settings->targets.count; i++) {
        if (path_is_within(path, path_typed(settings->folder, settings->targets.items[i]))) {
            return true;
        }
    }
    return !settings->has_typed_targets;
}

/* Paths and ids that are typed choose among the declared tests. */
static void add_declared(struct walk *walk, const char *folder) {
    const struct settings *settings = walk->settings;
    found_files declared = from_build(settings, folder);
    for (size_t i = 0; i < declared.count; i++) {
        struct found_file *file = declared.items[i];
        file->is_whole = is_within_targets(walk, file->path) && !is_ignored(walk, file->path);
        map_set(lasting, &walk->files_by_path, file->path, file);
    }
    for (size_t i = 0; settings->has_typed_targets && i < settings->targets.count; i++) {
        struct stat status;
        if (stat(settings->targets.items[i], &status) != 0 || !S_ISDIR(status.st_mode)) {
            add_target(walk, settings->targets.items[i]);
        }
    }
    for (size_t i = 0; i < declared.count; i++) {
        struct found_file *file = declared.items[i];
        if (file->problem && (file->is_whole || file->is_named)) {
            events_notify(TINE_NOTICE_COLLECTION_ERROR, path_relative(settings->folder, file->path),
                          "%s", file->problem);
        }
        if ((file->is_whole || file->is_named) && (file->commands.count > 0 || !file->problem)) {
            LIST_ADD(lasting, &walk->files, file);
        }
    }
}

static void add_targets(struct walk *walk) {
    const struct settings *settings = walk->settings;
    string_list patterns = settings_words("programs");
    for (size_t i = 0; i < patterns.count; i++) {
        list_programs(walk, patterns.items[i]);
    }
    for (size_t i = 0; i < settings->targets.count; i++) {
        add_target(walk, settings->targets.items[i]);
    }
    for (size_t i = 0; !settings->has_typed_targets && i < walk->programs.count; i++) {
        if (!is_ignored(walk, walk->programs.items[i])) {
            visit_other_file(walk, walk->programs.items[i]);
        }
    }
}

found_files discover(const struct settings *settings) {
    struct walk walk = {.settings = settings};
    for (size_t i = 0; i < settings->ignored.count; i++) {
        LIST_ADD(lasting, &walk.ignored, path_typed(settings->folder, settings->ignored.items[i]));
    }
    if (settings_option("from-build")) {
        add_declared(&walk, settings_option("from-build"));
    } else {
        add_targets(&walk);
    }
    LIST_SORT(&walk.files, compare_files);
    return walk.files;
}
