#include "harness/collect/inventory.h"

#include "harness/collect/directives.h"
#include "harness/collect/project.h"
#include "harness/paths.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <dirent.h>

enum {
    MOST_FOLDERS = 10000
};

struct folder {
    const char *path;
    bool is_private; /* so only binaries are taken from it */
};

static struct inventory inventory;
static struct map by_name; /* of string_list */
static struct map programs_by_name;
static struct map listed;
static LIST(struct folder) folders;

static bool may_hold_objects(const char *name) {
    return !path_is_private(name) || text_equal(name, "CMakeFiles") ||
           TEXT_MATCHES_ANY(text_starts_with, name, ".libs", ".obj", ".build");
}

static void add_name(struct map *names, const char *path) {
    string_list *namesakes = NULL;
    MAP_MAKE(&namesakes, lasting, names, path_name(path));
    LIST_ADD(lasting, namesakes, path);
}

static string_list find_name(const struct map *names, const char *name) {
    const string_list *paths = map_get(names, name);
    return paths ? *paths : (string_list){0};
}

/* NULL for a file of no interest. */
static string_list *kind_of(const char *name) {
    const char *ending = strrchr(name, '.');
    if (!ending) {
        return &inventory.programs;
    }
    if (TEXT_MATCHES_ANY(text_equal, ending, ".h", ".hpp", ".hh", ".inc", ".inl", ".def")) {
        return &inventory.headers;
    }
    if (text_equal(ending, ".o")) {
        return &inventory.objects;
    }
    if (text_equal(ending, ".a")) {
        return &inventory.archives;
    }
    if (text_equal(ending, ".so")) {
        return &inventory.libraries;
    }
    return path_is_source(ending) ? &inventory.sources : NULL;
}

static void add_file(struct folder folder, const char *name) {
    string_list *kind = kind_of(name);
    bool is_text = kind == &inventory.sources || kind == &inventory.headers;
    bool may_be_program = kind == &inventory.libraries || kind == &inventory.programs;
    if (!kind || (is_text && folder.is_private)) {
        return;
    }
    const char *path = path_absolute(folder.path, name);
    LIST_ADD(lasting, kind, path);
    if (is_text || may_be_program) {
        add_name(is_text ? &by_name : &programs_by_name, path);
    }
}

static void add_entry(struct folder folder, const struct dirent *entry) {
    const char *name = entry->d_name;
    if (entry->d_type != DT_DIR) {
        add_file(folder, name);
    }
    if ((entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) && may_hold_objects(name)) {
        LIST_ADD(lasting, &folders,
                 {path_absolute(folder.path, name), folder.is_private || path_is_private(name)});
    }
}

/* Nearest first, so that a huge tree of data costs only its own depths. */
static void search(struct folder top) {
    folders.count = 0;
    LIST_ADD(lasting, &folders, top);
    for (size_t i = 0; i < folders.count && i < MOST_FOLDERS; i++) {
        struct folder folder = folders.items[i];
        DIR *listing = map_get(&listed, folder.path) ? NULL : opendir(folder.path);
        map_set(lasting, &listed, folder.path, &listed);
        for (const struct dirent *entry; listing && (entry = readdir(listing));) {
            add_entry(folder, entry);
        }
        if (listing) {
            closedir(listing);
        }
    }
}

const struct inventory *inventory_of(const struct settings *settings) {
    if (listed.count == 0) {
        search((struct folder){settings->root, false});
        search((struct folder){project_folder(settings), false});
    }
    return &inventory;
}

void inventory_add_folders_above(const struct settings *settings, const char *binary) {
    inventory_of(settings);
    for (const char *folder = path_parent(binary);
         project_holds(settings, folder) && !map_get(&listed, folder);
         folder = path_parent(folder)) {
        search((struct folder){folder, true});
    }
}

string_list inventory_named(const struct settings *settings, const char *name) {
    inventory_of(settings);
    return find_name(&by_name, name);
}

string_list inventory_programs_named(const struct settings *settings, const char *name) {
    inventory_of(settings);
    return find_name(&programs_by_name, name);
}

/* The one beside the file, or else all whose paths fit. */
static string_list headers_meant(const struct settings *settings, const char *includer,
                                 const char *name) {
    string_list meant = {0};
    if (folder_has(path_parent(includer), name)) {
        LIST_ADD(lasting, &meant, path_absolute(path_parent(includer), name));
        return meant;
    }
    string_list namesakes = inventory_named(settings, path_name(name));
    for (size_t i = 0; i < namesakes.count; i++) {
        if (*name == '.' || text_ends_with(namesakes.items[i], name)) {
            LIST_ADD(lasting, &meant, namesakes.items[i]);
        }
    }
    return meant;
}

const struct inclusions *inventory_inclusions(const struct settings *settings,
                                              const char *includer) {
    static struct map known;
    struct inclusions *found = NULL;
    if (!MAP_MAKE(&found, lasting, &known, includer)) {
        return found;
    }
    const struct directives *directives = directives_of(includer);
    for (size_t i = 0; i < directives->includes.count; i++) {
        struct include include = directives->includes.items[i];
        string_list meant = headers_meant(settings, includer, include.name);
        if (meant.count == 1 && !include.is_conditional) {
            LIST_ADD(lasting, &found->sure, meant.items[0]);
        } else if (meant.count > 0) {
            LIST_ADD(lasting, &found->unsure, meant);
        }
    }
    return found;
}

bool inventory_is_of_other_build(const char *path, const char *binary) {
    for (const char *folder = path_parent(path); !path_is_within(binary, folder);
         folder = path_parent(folder)) {
        if (folder_is_build(folder)) {
            return true;
        }
    }
    return false;
}
