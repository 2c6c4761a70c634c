#include "harness/build/build.h"

#include "harness/build/binaries.h"
#include "harness/build/commands.h"
#include "harness/build/compile.h"
#include "harness/build/stale.h"
#include "harness/build/unbuilt.h"
#include "harness/cache/cache.h"
#include "harness/collect/providers.h"
#include "harness/collect/reading.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include "harness/collect/shelf.h"
#include <unistd.h>

struct choosing {
    const struct settings *settings;
    found_files found;
    struct map binaries; /* the found files that are not sources, by path */
    struct map extra;    /* extra_sources, by path */
    struct map dropped;  /* found files that are not to be collected */
    struct map folders;  /* those whose conftest has been seen to */
    product_list products;

    /* Known once the binaries have been read. */
    bool has_read_binaries;
    bool has_built_suites;
    struct map built_sources;

    string_list unbuilt; /* sources that are left to a build system that has not built them */
    string_list built;   /* and those that it has */
};

static bool is_conftest(const char *source) {
    return text_equal(path_name(binary_beside(source)), CONFTEST);
}

static const char *shown(const struct choosing *choosing, const char *path) {
    return path_relative(choosing->settings->folder, path);
}

static struct module *add_unusable(const struct choosing *choosing, const char *path) {
    struct module *module = ARENA_NEW(lasting, struct module);
    *module = (struct module){
        .path = path, .shown = shown(choosing, path), .soname = path_name(path), .is_broken = true};
    shelf_put(path, module);
    return module;
}

static void drop(struct choosing *choosing, const char *path) {
    map_set(lasting, &choosing->dropped, path, choosing);
}

static void read_binaries(struct choosing *choosing) {
    for (size_t i = 0; i < choosing->found.count && !choosing->has_read_binaries; i++) {
        const char *path = choosing->found.items[i]->path;
        if (!path_is_source(path)) {
            struct module *module = shelf_keep(choosing->settings, path);
            choosing->has_built_suites |= module->tests.count > 0 || module->command;
            binary_add_sources(&choosing->built_sources, choosing->settings, module);
        }
    }
    choosing->has_read_binaries = true;
}

static bool has_own_build(const struct choosing *choosing, const char *source) {
    return !commands_are_configured() && source_build_folder(choosing->settings, source);
}

/* Whether the source is to be built although its binary lies beside it. */
static bool replaces_binary(struct choosing *choosing, const char *source) {
    if (commands_are_configured()) {
        return true;
    }
    if (has_own_build(choosing, source) || settings_option("allow-stale")) {
        return false;
    }
    const char *binary = binary_beside(source);
    /* Collection will need it anyway, and reading it tells its sources. */
    shelf_keep(choosing->settings, binary);
    const char *newer = staleness_of(choosing->settings, binary).source;
    /* A source that was linked beside this one would be missing from Tine's build. */
    if (!newer || binary_has_other_sources(binary, source)) {
        return false;
    }
    events_notify(TINE_NOTICE_WARNING, shown(choosing, binary),
                  "%s is older than %s, so %s takes its place, built with the default flags",
                  shown(choosing, binary), shown(choosing, newer), shown(choosing, source));
    return true;
}

/* A project that builds its suites is left to build their conftests. */
static bool is_conftest_wanted(struct choosing *choosing, const char *conftest,
                               const char *binary_suite) {
    if (access(binary_beside(conftest), F_OK) == 0) {
        return replaces_binary(choosing, conftest);
    }
    return !binary_suite || !has_own_build(choosing, binary_suite);
}

/* `binary_suite` is NULL for the conftests of a source. */
static void choose_conftests(struct choosing *choosing, const char *folder,
                             const char *binary_suite) {
    if (map_get(&choosing->folders, folder)) {
        return;
    }
    map_set(lasting, &choosing->folders, folder, choosing);
    const char *source = path_source_beside(path_absolute(folder, CONFTEST));
    if (access(source, F_OK) == 0 && is_conftest_wanted(choosing, source, binary_suite)) {
        LIST_ADD(lasting, &choosing->products, {.source = source});
    }
    if (!path_is_within(choosing->settings->root, folder)) {
        choose_conftests(choosing, path_parent(folder), binary_suite);
    }
}

/* Only for those that are built in place: a build folder has its own conftests. */
static void choose_conftests_of_binaries(struct choosing *choosing) {
    for (size_t i = 0; i < choosing->found.count; i++) {
        const char *path = choosing->found.items[i]->path;
        if (!path_is_source(path) && !map_get(&choosing->folders, path_parent(path)) &&
            access(path_source_beside(path), F_OK) == 0) {
            choose_conftests(choosing, path_parent(path), path);
        }
    }
}

static void take_source(struct choosing *choosing, const char *source) {
    const struct found_file *binary = map_get(&choosing->binaries, binary_beside(source));
    if (binary && binary->ids.count == 0) {
        drop(choosing, binary->path);
    }
    LIST_ADD(lasting, &choosing->products, {.source = source});
    choose_conftests(choosing, path_parent(source), NULL);
}

/* A binary that is asked for by name runs as it is, and one that --ignore names takes its source
 * along. */
static bool is_wanted_beside_binary(struct choosing *choosing, const char *source) {
    const struct found_file *binary = map_get(&choosing->binaries, binary_beside(source));
    if (binary) {
        LIST_ADD(lasting, &choosing->built, source);
    }
    return binary && !binary->is_named && replaces_binary(choosing, source);
}

/* A folder that is named and holds nothing built can be meant only for its sources. */
static bool is_wanted_alone(struct choosing *choosing, const char *source) {
    read_binaries(choosing);
    if (source_is_among(source, &choosing->built_sources)) {
        LIST_ADD(lasting, &choosing->built, source);
        return false;
    }
    bool is_asked_for = choosing->settings->has_named_targets && !choosing->has_built_suites;
    if (!is_asked_for && has_own_build(choosing, source)) {
        LIST_ADD(lasting, &choosing->unbuilt, source);
        return false;
    }
    return true;
}

static bool is_wanted(struct choosing *choosing, const struct found_file *file) {
    if (is_conftest(file->path) || map_get(&choosing->extra, file->path)) {
        return false;
    }
    if (file->is_named) {
        return true;
    }
    return access(binary_beside(file->path), F_OK) == 0
               ? is_wanted_beside_binary(choosing, file->path)
               : is_wanted_alone(choosing, file->path);
}

static void read_product(const struct choosing *choosing, const struct product *product) {
    if (product->binary) {
        shelf_put(product->source,
                  module_read_as(choosing->settings, product->binary, product->source));
        return;
    }
    struct module *module = add_unusable(choosing, product->source);
    if (product->problem) {
        module_error(module, NOWHERE, "%s", product->problem);
    } else {
        cache_note_file(product->source, true);
    }
}

/* A pattern such as *.c also matches the suites, but a test_*.c that is spelled out is a helper. */
static string_list choose_extra_sources(struct choosing *choosing) {
    string_list matches = commands_extra_sources(choosing->settings);
    string_list words = settings_words("extra_sources");
    struct map spelled = {0};
    for (size_t i = 0; i < words.count; i++) {
        map_set(lasting, &spelled, path_absolute(choosing->settings->root, words.items[i]), &words);
    }
    string_list extra = {0};
    for (size_t i = 0; i < matches.count; i++) {
        const char *path = matches.items[i];
        const char *name = path_name(path);
        if (map_get(&spelled, path) || !(text_starts_with(name, "test_") || is_conftest(path))) {
            map_set(lasting, &choosing->extra, path, choosing);
            LIST_ADD(lasting, &extra, path);
        }
    }
    return extra;
}

static found_files files_kept(const struct choosing *choosing) {
    found_files kept = {0};
    for (size_t i = 0; i < choosing->found.count; i++) {
        if (!map_get(&choosing->dropped, choosing->found.items[i]->path)) {
            LIST_ADD(lasting, &kept, choosing->found.items[i]);
        }
    }
    return kept;
}

static string_list take_archives(found_files *files) {
    string_list archives = {0};
    found_files others = {0};
    for (size_t i = 0; i < files->count; i++) {
        struct found_file *file = files->items[i];
        if (!file->is_named && text_ends_with(file->path, ".a")) {
            LIST_ADD(lasting, &archives, file->path);
        } else {
            LIST_ADD(lasting, &others, file);
        }
    }
    *files = others;
    return archives;
}

static module_list read_all(const struct settings *settings, found_files files) {
    module_list modules = {0};
    for (size_t i = 0; i < files.count; i++) {
        struct module *module = shelf_keep(settings, files.items[i]->path);
        LIST_ADD(lasting, &modules, module);
    }
    return modules;
}

found_files build_sources(const struct settings *settings, found_files found) {
    string_list archives = take_archives(&found);
    struct choosing choosing = {.settings = settings, .found = found};
    for (size_t i = 0; i < found.count; i++) {
        if (!path_is_source(found.items[i]->path)) {
            map_set(lasting, &choosing.binaries, found.items[i]->path, found.items[i]);
        }
    }
    string_list extra = choose_extra_sources(&choosing);
    for (size_t i = 0; i < found.count; i++) {
        const struct found_file *file = found.items[i];
        if (path_is_source(file->path) && is_wanted(&choosing, file)) {
            take_source(&choosing, file->path);
        } else if (path_is_source(file->path)) {
            drop(&choosing, file->path);
        }
    }
    choose_conftests_of_binaries(&choosing);
    unbuilt_tell_of_sources(settings, &choosing.unbuilt, &choosing.built);
    if (choosing.products.count > 0) {
        compile_products(settings, &choosing.products, &extra);
    }
    for (size_t i = 0; i < choosing.products.count; i++) {
        read_product(&choosing, &choosing.products.items[i]);
    }
    found_files kept = files_kept(&choosing);
    if (archives.count > 0) {
        module_list modules = read_all(settings, kept);
        unbuilt_refuse_archives(settings, &archives, &modules);
    }
    return kept;
}
