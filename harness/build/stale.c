#include "harness/build/stale.h"

#include "harness/binary/objects.h"
#include "harness/cache/folder.h"
#include "harness/collect/directives.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/linkage.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/platform/file_times.h"
#include "runtime/support/clock.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* A linker spends longer than the first on its output. A copy of a source takes less than the
 * second, and that of a project less than the third. */
#define LINKING MILLISECOND
#define COPYING_A_FILE (20 * MILLISECOND)
#define COPYING_A_PROJECT (5000 * MILLISECOND)

/* A checkout or a copy writes its files in any order, so there a newer source need not be an edited
 * one. The original decides if it is still as it was; else the source must have arrived with the
 * binary, and not have been written to since. */
static bool came_along(const char *source, const struct ingredients *ingredients,
                       struct file_times binary) {
    struct move move = ingredients->move;
    bool is_copy =
        ingredients->is_placed ? move.from != NULL : binary.changed - binary.born < LINKING;
    if (!is_copy) {
        return false;
    }
    const char *original = move_apply((struct move){move.to, move.from}, source);
    if (!text_equal(original, source) && file_times_of(original).modified <= binary.modified) {
        return files_are_same(original, source, LARGEST_SOURCE);
    }
    struct file_times times = file_times_of(source);
    return (times.born == 0 || llabs(times.modified - times.born) < COPYING_A_FILE) &&
           times.modified < binary.changed + COPYING_A_PROJECT;
}

/* The object files and archives in a folder. */
static const string_list *objects_in(const char *folder) {
    static struct map known;
    string_list *objects = map_get(&known, folder);
    if (objects) {
        return objects;
    }
    objects = ARENA_NEW(lasting, string_list);
    map_set(lasting, &known, folder, objects);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (text_ends_with(entry->d_name, ".a") || text_ends_with(entry->d_name, ".o")) {
            LIST_ADD(lasting, objects, path_absolute(folder, entry->d_name));
        }
    }
    if (listing) {
        closedir(listing);
    }
    return objects;
}

struct parts {
    const char *binary;
    const struct ingredients *ingredients;
    string_list sources; /* its headers aside */
    int64_t newest;
    struct map searched;
    LIST(const string_list *) objects; /* of each folder that was searched */
    struct staleness found;
};

/* If the source still compiles to the same file, it does not matter which was linked. */
static bool has_newer_twin(const struct parts *parts, const char *object, const char *source) {
    for (size_t i = 0; i < parts->objects.count; i++) {
        const string_list *others = parts->objects.items[i];
        for (size_t j = 0; j < others->count; j++) {
            const char *other = others->items[j];
            if (object_is_made_of(other, source) && text_ends_with(other, ".o") &&
                ingredient_time(other) >= ingredient_time(source) &&
                files_are_same(other, object, SIZE_MAX)) {
                return true;
            }
        }
    }
    return false;
}

static void examine_object(struct parts *parts, const char *object) {
    int64_t built = ingredient_time(object);
    if (built >= parts->newest) {
        return;
    }
    for (size_t i = 0; i < parts->sources.count && !parts->found.source; i++) {
        const char *source = parts->sources.items[i];
        if ((text_ends_with(object, ".a") || object_is_made_of(object, source)) &&
            ingredient_time(source) > built &&
            !came_along(source, parts->ingredients, file_times_of(object)) &&
            object_is_linked(object, source, parts->binary) &&
            !has_newer_twin(parts, object, source)) {
            parts->found = (struct staleness){object, source};
        }
    }
}

static void search_folder(struct parts *parts, const char *root, const char *folder) {
    if (!path_is_within(folder, root) || map_get(&parts->searched, folder)) {
        return;
    }
    map_set(lasting, &parts->searched, folder, parts);
    LIST_ADD(lasting, &parts->objects, objects_in(folder));
    search_folder(parts, root, path_parent(folder));
}

/* Linking makes a binary new, however old its parts are. It does not tell which those were, so they
 * are sought where builds leave them: by the binary, the sources and the compiler, and above. */
static struct staleness find_stale_part(const char *root, const char *binary,
                                        const struct ingredients *ingredients) {
    struct parts parts = {.binary = binary, .ingredients = ingredients};
    for (size_t i = 0; i < ingredients->paths.count; i++) {
        const char *path = ingredients->paths.items[i];
        if (path_is_source(path)) {
            LIST_ADD(lasting, &parts.sources, path);
            parts.newest = MAX(parts.newest, ingredient_time(path));
        }
    }
    if (parts.sources.count > 1) {
        search_folder(&parts, root, path_parent(binary));
        for (size_t i = 0; i < parts.sources.count; i++) {
            search_folder(&parts, root, path_parent(parts.sources.items[i]));
        }
        for (size_t i = 0; i < ingredients->folders.count; i++) {
            search_folder(&parts, root, ingredients->folders.items[i]);
        }
    }
    for (size_t i = 0; i < parts.objects.count; i++) {
        for (size_t j = 0; j < parts.objects.items[i]->count; j++) {
            examine_object(&parts, parts.objects.items[i]->items[j]);
        }
    }
    return parts.found;
}

struct staleness staleness_of(const struct settings *settings, const char *binary) {
    struct file_times built = file_times_of(binary);
    struct ingredients ingredients = ingredients_of(settings, binary);
    for (size_t i = 0; i < ingredients.paths.count; i++) {
        const char *source = ingredients.paths.items[i];
        if (ingredient_time(source) > built.modified && !came_along(source, &ingredients, built)) {
            return (struct staleness){binary, source};
        }
    }
    return find_stale_part(settings->root, binary, &ingredients);
}

struct finding {
    struct staleness staleness;
    bool is_needed; /* by a suite that may not be stale */
};

struct check {
    const struct settings *settings;
    const char *cache;
    const module_list *libraries;
    struct map findings; /* by binary */
    string_list stale;
};

static struct finding *examine(struct check *check, const char *binary) {
    struct finding *finding = NULL;
    if (MAP_MAKE(&finding, lasting, &check->findings, binary)) {
        if (!path_is_within(binary, check->cache) &&
            !text_starts_with(path_name(binary), "libtine")) {
            finding->staleness = staleness_of(check->settings, binary);
        }
        if (finding->staleness.source) {
            LIST_ADD(lasting, &check->stale, binary);
        }
    }
    return finding;
}

static const char *find_installed(const char *name) {
    const char *const folders[] = {"/usr/local/lib", "/usr/local/lib64", linkage_system_folder()};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *path = path_absolute(folders[i], name);
        if (access(path, F_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

/* A suite that is linked with the project's library, but has no path to it, gets an installed one.
 */
static bool tell_of_installed(const struct check *check, const struct module *suite,
                              const char *name, bool may_be_stale) {
    for (size_t i = 0; i < check->libraries->count; i++) {
        const struct module *own = check->libraries->items[i];
        const char *installed = text_equal(own->soname, name) ? find_installed(name) : NULL;
        if (installed && !files_are_same(installed, own->path, SIZE_MAX)) {
            events_notify(may_be_stale ? TINE_NOTICE_WARNING : TINE_NOTICE_COLLECTION_ERROR,
                          suite->shown,
                          "%s loads %s, and not %s; link it with -Wl,-rpath, or set "
                          "LD_LIBRARY_PATH; if the installed one is meant, --ignore %s",
                          suite->shown, installed, own->shown, own->shown);
            return true;
        }
    }
    return false;
}

static bool is_refused(struct check *check, const struct module *suite, bool may_be_stale) {
    struct linkage linkage = linkage_of(suite);
    string_list binaries = linkage.own;
    bool is_stale = false;
    for (size_t i = 0; i < linkage.system.count; i++) {
        is_stale |= tell_of_installed(check, suite, linkage.system.items[i], may_be_stale);
    }
    for (size_t i = 0; i < binaries.count; i++) {
        struct finding *finding =
            examine(check, path_absolute(check->settings->folder, binaries.items[i]));
        finding->is_needed |= !may_be_stale;
        is_stale |= finding->staleness.source != NULL;
    }
    return is_stale && !may_be_stale;
}

static void report(const struct check *check, const char *binary) {
    const struct finding *finding = map_get(&check->findings, binary);
    const char *shown = path_relative(check->settings->folder, binary);
    events_notify(finding->is_needed ? TINE_NOTICE_COLLECTION_ERROR : TINE_NOTICE_WARNING, shown,
                  "%s is older than %s; rebuild it%s%s",
                  path_relative(check->settings->folder, finding->staleness.built),
                  path_relative(check->settings->folder, finding->staleness.source),
                  text_equal(finding->staleness.built, binary)
                      ? ""
                      : arena_format(lasting, " and link %s again, which holds its code", shown),
                  finding->is_needed ? ", or run it as it is with --allow-stale" : "");
}

static void drop_cases(case_list *cases, const struct map *refused) {
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++) {
        if (!map_get(refused, cases->items[i]->suite)) {
            cases->items[kept++] = cases->items[i];
        }
    }
    cases->count = kept;
}

void stale_check(const struct settings *settings, found_files files,
                 struct collection *collection) {
    struct check check = {.settings = settings,
                          .libraries = &collection->libraries,
                          .cache = cache_path(settings, "")};
    struct map named = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i]->is_named) {
            map_set(lasting, &named, files.items[i]->path, files.items[i]);
        }
    }
    struct map refused = {0};
    for (size_t i = 0; i < collection->suites.count; i++) {
        const struct module *suite = collection->suites.items[i];
        if (is_refused(&check, suite,
                       settings_option("allow-stale") ||
                           map_get(&named, path_absolute(settings->folder, suite->shown)) ||
                           map_get(&named, suite->path))) {
            map_set(lasting, &refused, suite->shown, &check);
        }
    }
    for (size_t i = 0; i < check.stale.count; i++) {
        report(&check, check.stale.items[i]);
    }
    if (refused.count > 0) {
        drop_cases(&collection->cases, &refused);
    }
}
