#include "harness/build/stale.h"

#include "harness/build/binaries.h"
#include "harness/build/edits.h"
#include "harness/build/guesses.h"
#include "harness/build/parts.h"
#include "harness/cache/folder.h"
#include "harness/collect/companions.h"
#include "harness/collect/inventory.h"
#include "harness/collect/linkage.h"
#include "harness/collect/project.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <unistd.h>

static const char *find_newer(const struct settings *settings, string_list paths,
                              const struct ingredients *ingredients) {
    for (size_t i = 0; i < paths.count; i++) {
        if (source_is_edited(settings, paths.items[i], ingredients->binary, ingredients)) {
            return paths.items[i];
        }
    }
    return NULL;
}

struct staleness staleness_of(const struct settings *settings, const char *binary) {
    struct ingredients ingredients = ingredients_of(settings, binary);
    ingredients.guesses = guesses_of(settings, binary, &ingredients);
    const char *newer = find_newer(settings, ingredients.paths, &ingredients);
    if (newer) {
        return (struct staleness){binary, newer, string_list_has(ingredients.doubted, newer)};
    }
    newer = find_newer(settings, ingredients.guesses, &ingredients);
    return newer ? (struct staleness){binary, newer, .is_guess = true}
                 : parts_find_stale(settings, &ingredients);
}

/* What the runner has compiled is current, but `libs` may have brought in old code. */
static struct staleness staleness_of_own_build(const struct settings *settings,
                                               const char *binary) {
    if (settings_words("libs").count == 0) {
        return (struct staleness){0};
    }
    struct ingredients ingredients = ingredients_of(settings, binary);
    return parts_find_stale(settings, &ingredients);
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
        if (path_is_within(binary, check->cache)) {
            finding->staleness = staleness_of_own_build(check->settings, binary);
        } else if (!linkage_is_tines(binary)) {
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

static void tell_of_other_library(const struct module *suite, const char *loaded, const char *own,
                                  const char *cure, bool may_be_stale) {
    events_notify(may_be_stale ? TINE_NOTICE_WARNING : TINE_NOTICE_COLLECTION_ERROR, suite->shown,
                  "%s loads %s, and not %s; %s", suite->shown, loaded, own, cure);
}

/* A suite that is linked with the project's library, but has no path to it, gets an installed one.
 */
static bool tell_of_installed(const struct check *check, const struct module *suite,
                              const char *name, bool may_be_stale) {
    for (size_t i = 0; i < check->libraries->count; i++) {
        const struct module *own = check->libraries->items[i];
        const char *installed = text_equal(own->soname, name) ? find_installed(name) : NULL;
        if (installed && !files_are_same(installed, own->path, SIZE_MAX)) {
            const char *cure = arena_format(lasting,
                                            "link it with -Wl,-rpath, or set LD_LIBRARY_PATH; if "
                                            "the installed one is meant, --ignore %s",
                                            own->shown);
            tell_of_other_library(suite, installed, own->shown, cure, may_be_stale);
            return true;
        }
    }
    return false;
}

/* In a copy of a project, an absolute run path still leads to the original's libraries. */
static bool tell_of_original(const struct check *check, const struct module *suite,
                             const char *library, bool may_be_stale) {
    const char *own = move_apply(suite->move, library);
    if (project_holds(check->settings, library) || text_equal(own, library) ||
        access(own, F_OK) != 0 || files_are_same(own, library, SIZE_MAX)) {
        return false;
    }
    tell_of_other_library(suite, library, path_relative(check->settings->folder, own),
                          "it was built in another folder, so link it again", may_be_stale);
    return true;
}

/* One from elsewhere is as stale as the project's file that has the same bytes. */
static const char *projects_twin(const struct check *check, const char *library) {
    const char *ending = strstr(path_name(library), ".so");
    if (!ending || linkage_is_tines(library) || project_holds(check->settings, library)) {
        return library;
    }
    const char *name = path_name(library);
    name = arena_copy(lasting, name, (size_t)(ending - name) + strlen(".so"));
    string_list namesakes = inventory_programs_named(check->settings, name);
    for (size_t i = 0; i < namesakes.count; i++) {
        if (files_are_same(namesakes.items[i], library, SIZE_MAX)) {
            return namesakes.items[i];
        }
    }
    return library;
}

static bool is_refused(struct check *check, const struct module *suite, bool may_be_stale) {
    struct linkage linkage = linkage_of(suite);
    string_list binaries = linkage.own;
    string_list companions = companions_of(check->settings, suite);
    for (size_t i = 0; i < companions.count; i++) {
        string_list own = linkage_of_companion(suite, companions.items[i]).own;
        LIST_ADD_ALL(lasting, &binaries, &own);
    }
    bool is_stale = false;
    for (size_t i = 0; i < linkage.system.count; i++) {
        is_stale |= tell_of_installed(check, suite, linkage.system.items[i], may_be_stale);
    }
    for (size_t i = 0; i < binaries.count; i++) {
        const char *binary = path_absolute(check->settings->folder, binaries.items[i]);
        is_stale |= tell_of_original(check, suite, binary, may_be_stale);
        struct finding *finding = examine(check, projects_twin(check, binary));
        finding->is_needed |= !may_be_stale;
        is_stale |= finding->staleness.source != NULL;
    }
    return is_stale && !may_be_stale;
}

static const char *further_cure(const struct check *check, struct staleness staleness,
                                const char *binary, const char *shown) {
    if (path_is_within(binary, check->cache)) {
        return "";
    }
    /* A build leaves behind what it made on another branch, or before a file was renamed. */
    const char *lost = binary_lost_tests(check->settings, binary);
    if (lost) {
        return arena_format(lasting, " (or delete %s, if it is a leftover: there is no %s)", shown,
                            lost);
    }
    if (!text_equal(staleness.built, binary)) {
        return arena_format(
            lasting,
            " (or delete it, if it is unused) and link %s again, which seems to hold its code",
            shown);
    }
    return staleness.is_guess ? " (or touch it, if it is not built from that)" : "";
}

static void report(const struct check *check, const char *binary) {
    const struct finding *finding = map_get(&check->findings, binary);
    const char *shown =
        path_relative(check->settings->folder,
                      path_is_within(binary, check->cache) ? finding->staleness.built : binary);
    events_notify(finding->is_needed ? TINE_NOTICE_COLLECTION_ERROR : TINE_NOTICE_WARNING, shown,
                  "%s is older than %s; rebuild it%s%s",
                  path_relative(check->settings->folder, finding->staleness.built),
                  path_relative(check->settings->folder, finding->staleness.source),
                  further_cure(check, finding->staleness, binary, shown),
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
