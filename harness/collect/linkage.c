#include "harness/collect/linkage.h"

#include "harness/paths.h"
#include "runtime/platform/objects.h"
#include "runtime/support/text.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* What a file says in its dynamic section. */
struct needs {
    string_list names;
    string_list rpath; /* comes before LD_LIBRARY_PATH, and holds for its libraries too */
    string_list runpath;
};

struct search {
    struct linkage linkage;
    string_list from_environment;
    struct map seen;
};

static struct map needs_by_path;

bool linkage_is_tines(const char *path) {
    return text_starts_with(path_name(path), "libtine");
}

bool linkage_is_in_host(const char *name) {
    return text_starts_with(name, "libtine.so") || text_starts_with(name, "libc.so");
}

static void add_folder(string_list *folders, const char *folder, const char *origin) {
    static const char *const spellings[] = {"$ORIGIN", "${ORIGIN}"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (text_starts_with(folder, spellings[i])) {
            folder = arena_format(lasting, "%s%s", origin, folder + strlen(spellings[i]));
        }
    }
    LIST_ADD(lasting, folders, *folder ? folder : ".");
}

static string_list split_folders(const char *text, const char *origin) {
    string_list folders = {0};
    for (char *rest = text && *text ? arena_string(lasting, text) : NULL; rest;) {
        add_folder(&folders, strsep(&rest, ":"), origin);
    }
    return folders;
}

static string_list read_folders(const struct elf_file *file, int64_t tag, const char *path) {
    string_list strings = elf_file_dynamic_strings(file, tag);
    return split_folders(strings.count > 0 ? strings.items[0] : NULL, path_parent(path));
}

static const struct needs *read_needs(const struct elf_file *file, const char *path) {
    struct needs *needs = ARENA_NEW(lasting, struct needs);
    needs->names = elf_file_dynamic_strings(file, DT_NEEDED);
    needs->rpath = read_folders(file, DT_RPATH, path);
    needs->runpath = read_folders(file, DT_RUNPATH, path);
    map_set(lasting, &needs_by_path, path, needs);
    return needs;
}

static const struct needs *needs_of(const char *path) {
    static const struct needs none;
    const struct needs *needs = map_get(&needs_by_path, path);
    struct elf_file file;
    if (!needs && !linkage_is_in_host(path_name(path)) && !elf_file_open(&file, path)) {
        needs = read_needs(&file, path);
        elf_file_close(&file);
    }
    return needs ? needs : &none;
}

static const char *find_in(const string_list *folders, const char *name) {
    for (size_t i = 0; i < folders->count; i++) {
        const char *path = arena_format(lasting, "%s/%s", folders->items[i], name);
        if (access(path, F_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

/* A file, and the chain of those that asked for it. */
struct loader {
    const struct needs *needs;
    const struct loader *parent;
};

static const char *locate(const struct search *search, const struct loader *loader,
                          const char *name) {
    const char *path = strchr(name, '/') ? name : NULL;
    bool has_runpath = loader->needs->runpath.count > 0;
    for (const struct loader *each = loader; each && !path && !has_runpath; each = each->parent) {
        path = find_in(&each->needs->rpath, name);
    }
    path = path ? path : find_in(&search->from_environment, name);
    return path ? path : find_in(&loader->needs->runpath, name);
}

/* One spelling for each, which also ends the search where libraries need each other. The name
 * stays, since it may be a link that comes to point elsewhere. */
static const char *in_real_folder(const char *path) {
    static struct map known;
    const char *found = map_get(&known, path);
    if (!found) {
        char real[PATH_MAX];
        const char *name = path_name(path);
        bool is_there = realpath(arena_copy(lasting, path, (size_t)(name - path)), real);
        found = is_there ? path_absolute(real, name) : path;
        map_set(lasting, &known, path, (void *)found);
    }
    return found;
}

static void add_needs(struct search *search, const char *path, const struct loader *parent) {
    const struct loader loader = {needs_of(path), parent};
    for (size_t i = 0; i < loader.needs->names.count; i++) {
        const char *name = loader.needs->names.items[i];
        const char *found = locate(search, &loader, name);
        const char *library = found ? in_real_folder(found) : name;
        if (map_get(&search->seen, library)) {
            continue;
        }
        map_set(lasting, &search->seen, library, search);
        if (found) {
            LIST_ADD(lasting, &search->linkage.own, library);
            add_needs(search, library, &loader);
        } else {
            LIST_ADD(lasting, &search->linkage.system, library);
        }
    }
}

static struct search new_search(const struct command *command) {
    return (struct search){.from_environment =
                               split_folders(command_variable(command, "LD_LIBRARY_PATH"), ".")};
}

struct linkage linkage_of_file(const struct elf_file *file, const char *path,
                               const struct command *command) {
    struct search search = new_search(command);
    read_needs(file, path);
    add_needs(&search, path, NULL);
    return search.linkage;
}

struct linkage linkage_of(const struct module *suite) {
    struct search search = new_search(suite->command);
    for (const struct module *module = suite; module; module = module->outer) {
        LIST_ADD(lasting, &search.linkage.own, module->path);
        add_needs(&search, module->path, NULL);
    }
    return search.linkage;
}

struct linkage linkage_of_companion(const struct module *suite, const char *path) {
    struct search search = new_search(suite->command);
    LIST_ADD(lasting, &search.linkage.own, path);
    add_needs(&search, path, NULL);
    return search.linkage;
}

/* The runner's own C library shows it. */
const char *linkage_system_folder(void) {
    const struct link_map *libc = object_at((void *)getpid);
    return libc && *object_path(libc) == '/' ? path_parent(object_path(libc)) : "/lib";
}
