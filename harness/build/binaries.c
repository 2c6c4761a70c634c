#include "harness/build/binaries.h"

#include "harness/binary/elf.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/inventory.h"
#include "harness/collect/mains.h"
#include "harness/collect/project.h"
#include "harness/collect/routines.h"
#include "harness/collect/sources.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const char *binary_beside(const char *source) {
    return path_with_ending(source, ".so");
}

static string_list units_of(const char *binary) {
    string_list names = {0};
    struct elf_file file;
    if (!elf_file_open(&file, binary)) {
        names = elf_file_units(&file);
        elf_file_close(&file);
    }
    return names;
}

bool binary_has_other_sources(const char *binary, const char *source) {
    string_list units = units_of(binary);
    bool has_others = false;
    for (size_t i = 0; i < units.count; i++) {
        const char *name = path_name(units.items[i]);
        has_others |= path_is_source(name) && !text_equal(name, path_name(source)) &&
                      !text_equal(name, STARTUP_UNIT);
    }
    return has_others;
}

const char *binary_lost_tests(const struct settings *settings, const char *binary) {
    string_list units = units_of(binary);
    for (size_t i = 0; i < units.count; i++) {
        const char *name = path_name(units.items[i]);
        if (path_is_source(name) && mains_is_named_for_tests(name) &&
            inventory_named(settings, name).count == 0) {
            return name;
        }
    }
    return NULL;
}

static const char *find_build_folder(const struct settings *settings, const char *folder) {
    static struct map known;
    const char **found = map_get(&known, folder);
    if (!found) {
        found = ARENA_NEW(lasting, const char *);
        map_set(lasting, &known, folder, found);
        *found = folder_has_build_file(folder) ? folder : NULL;
        if (!*found && !path_is_within(settings->root, folder)) {
            *found = find_build_folder(settings, path_parent(folder));
        }
    }
    return *found;
}

const char *source_build_folder(const struct settings *settings, const char *source) {
    return find_build_folder(settings, path_parent(source));
}

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if (!isalnum((unsigned char)at[strlen(word)]) && at[strlen(word)] != '_') {
            return true;
        }
    }
    return false;
}

static bool is_named_in(const char *folder, const char *stem) {
    static const char *const included[] = {"*.mk", "mk/*.mk", "make/*.mk", "*.cmake",
                                           "cmake/*.cmake"};
    string_list paths = {0};
    string_list build_files = project_build_files();
    for (size_t i = 0; i < build_files.count; i++) {
        LIST_ADD(lasting, &paths, path_absolute(folder, build_files.items[i]));
    }
    for (size_t i = 0; i < COUNT_OF(included); i++) {
        string_list matches = path_matches(folder, included[i]);
        LIST_ADD_ALL(lasting, &paths, &matches);
    }
    for (size_t i = 0; i < paths.count; i++) {
        if (has_word(routines_text(paths.items[i]), stem)) {
            return true;
        }
    }
    return false;
}

bool source_is_named_by_build(const struct settings *settings, const char *source) {
    const char *stem = path_with_ending(path_name(source), "");
    const char *folder = source;
    do {
        folder = path_parent(folder);
        if (is_named_in(folder, stem)) {
            return true;
        }
    } while (!path_is_within(settings->root, folder));
    return false;
}

static bool add_source(struct map *sources, const struct settings *settings,
                       const struct module *suite, const char *file) {
    char real[PATH_MAX];
    if (!*file || !realpath(sources_find(settings->folder, suite, file), real)) {
        return false;
    }
    map_add(lasting, sources, real, strlen(real), sources);
    return path_is_within(real,
                          settings->root); /* a copied tree's binaries point to the original */
}

/* The source beside it, if there is one, says nothing of its namesakes in other folders. */
static void add_names(struct map *sources, const char *binary) {
    string_list names = units_of(binary);
    const char *own = path_name(path_source_beside(binary));
    LIST_ADD(lasting, &names, text_starts_with(own, "lib") ? own + strlen("lib") : own);
    bool has_own_source = access(path_source_beside(binary), F_OK) == 0;
    for (size_t i = 0; i < names.count; i++) {
        if (!has_own_source || !text_equal(names.items[i], own)) {
            map_set(lasting, sources, names.items[i], sources);
        }
    }
}

void binary_add_sources(struct map *sources, const struct settings *settings,
                        const struct module *suite) {
    bool is_placed = false;
    const char *latest = NULL;
    for (size_t i = 0; i < suite->tests.count; i++) {
        const struct origin *origin = &suite->tests.items[i]->origin;
        if (origin->place.file != latest) {
            latest = origin->place.file;
            is_placed |= add_source(sources, settings, suite, origin->place.file);
            is_placed |= origin->unit && add_source(sources, settings, suite, origin->unit);
        }
    }
    if (!is_placed) {
        add_names(sources, suite->path);
    }
}

bool source_is_among(const char *source, const struct map *sources) {
    char real[PATH_MAX];
    return map_get(sources, path_name(source)) ||
           (realpath(source, real) && map_get(sources, real));
}
