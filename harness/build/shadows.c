#include "harness/build/shadows.h"

#include "harness/build/unlisted.h"
#include "harness/paths.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

struct search_folder {
    const char *path;
    const struct task *searcher; /* the latest */
};

typedef LIST(struct search_folder *) folder_list;

/* Each folder is listed once for all tasks. */
static struct map folders_by_path;
static struct map holders_by_name; /* of folder_list */

static void add_holder(const char *name, struct search_folder *folder) {
    folder_list *holders = map_get(&holders_by_name, name);
    if (!holders) {
        holders = ARENA_NEW(lasting, folder_list);
        map_add(lasting, &holders_by_name, name, strlen(name), holders);
    }
    LIST_ADD(lasting, holders, folder);
}

/* What we cannot list holds nothing. */
static void list_names(struct search_folder *folder) {
    DIR *listing = opendir(folder->path);
    if (!listing) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') {
            add_holder(entry->d_name, folder);
        }
    }
    closedir(listing);
}

static void search(const char *path, const struct task *task) {
    void **known = map_slot(lasting, &folders_by_path, path, strlen(path));
    struct search_folder *folder = *known;
    if (!folder) {
        folder = ARENA_NEW(lasting, struct search_folder);
        folder->path = path;
        *known = folder;
        list_names(folder);
    }
    folder->searcher = task;
}

static void search_if_named(const char *word, const char *next_word, const struct task *task,
                            const char *root) {
    static const char *const options[] = {"-I", "-iquote", "-isystem", "-idirafter", "-L"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (text_starts_with(word, options[i])) {
            const char *joined = word + strlen(options[i]);
            search(path_absolute(root, *joined ? joined : next_word), task);
        }
    }
}

static void search_environment(const struct task *task, const char *root) {
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                            "LIBRARY_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *folders = getenv(variables[i]);
        for (char *rest = folders ? arena_string(lasting, folders) : NULL; rest;) {
            search(path_absolute(root, strsep(&rest, ":")), task);
        }
    }
}

/* An include with quotes looks first beside the file that has it. */
static void search_folders(const struct task *task, const string_list *inputs, const char *root) {
    string_list words = unlisted_words(task, root);
    for (size_t i = 1; i < words.count; i++) {
        search_if_named(words.items[i - 1], words.items[i], task, root);
    }
    search_environment(task, root);
    for (size_t i = 0; task->source && i < inputs->count; i++) {
        if (i == 0 || path_is_within(inputs->items[i], root)) {
            search(path_parent(inputs->items[i]), task);
        }
    }
}

/* `name` is an ending of the input's path, which is how an include may have spelled it. */
static void add_namesakes(string_list *out, const struct task *task, const char *input,
                          const char *name) {
    const folder_list *holders = map_find(&holders_by_name, name, strcspn(name, "/"));
    for (size_t i = 0; holders && i < holders->count; i++) {
        const struct search_folder *folder = holders->items[i];
        if (folder->searcher != task) {
            continue;
        }
        const char *path = path_absolute(folder->path, name);
        if (!text_equal(path, input) && access(path, F_OK) == 0) {
            LIST_ADD(lasting, out, path);
        }
    }
}

void shadows_add(string_list *inputs, const struct task *task, const char *folder) {
    search_folders(task, inputs, folder);
    size_t count = inputs->count;
    for (size_t i = task->source ? 1 : 0; i < count; i++) {
        const char *input = inputs->items[i];
        for (const char *slash = input; slash; slash = strchr(slash + 1, '/')) {
            add_namesakes(inputs, task, input, slash + 1);
        }
    }
}
