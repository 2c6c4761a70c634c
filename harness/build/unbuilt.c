#include "harness/build/unbuilt.h"

#include "harness/binary/objects.h"
#include "harness/build/binaries.h"
#include "harness/collect/directives.h"
#include "harness/collect/inventory.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

struct search {
    const struct settings *settings;
    const char *archive;
    const module_list *modules;
    struct map symbols;   /* of their TESTs, once those are needed */
    bool has_all_symbols; /* those of the suites that the run leaves out, too */
    const char *lost;
};

static bool may_check(const char *source) {
    const char *text = routines_text(source);
    bool may = strstr(text, "abort") || strstr(text, "exit") || strstr(text, "throw");
    const struct routines *routines = routines_of(source);
    for (size_t i = 0; i < routines->all.count && !may; i++) {
        const struct routine *routine = routines->all.items[i];
        for (size_t j = 0; j < routine->calls.count; j++) {
            may |= routines_is_named_for_checks(routine->calls.items[j].name);
        }
    }
    return may;
}

/* One with a `main` is a program, which the runner might not start even if it were built. */
static bool has_tests(const struct settings *settings, const char *source) {
    const struct routines *routines = routines_of(source);
    bool has_tine = directives_of(source)->includes_tine;
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        const char *name = routine->name;
        bool is_plain = text_starts_with(name, PLAIN_PREFIX) && !routine->is_static &&
                        !routine->has_parameters && !plain_is_helper(settings, name) &&
                        !routine_find(source, "main");
        bool is_macros =
            has_tine && (text_ends_with(name, "TEST") || text_ends_with(name, "PROPERTY"));
        if (!routine->is_macro && !routine->is_conditional && (is_plain || is_macros)) {
            return true;
        }
    }
    return false;
}

/* The folder of other people's code that holds the path, or else `top`. */
static const char *find_owner(const char *top, const char *path) {
    static const char *const names[] = {"vendor",     "vendored", "third_party", "third-party",
                                        "thirdparty", "3rdparty", "external",    "extern",
                                        "deps",       "contrib",  "subprojects", "node_modules"};
    for (path = path_parent(path); !path_is_within(top, path); path = path_parent(path)) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (strcasecmp(path_name(path), names[i]) == 0) {
                return path;
            }
        }
    }
    return top;
}

/* Away from the tests, a file that checks nothing may be the product's, as test_mode.c is. */
static bool is_forgotten(const struct settings *settings, const char *source,
                         const string_list *built) {
    const char *folder = source_build_folder(settings, source);
    const char *owner = find_owner(folder, source);
    bool builds_suites = false;
    bool is_among_tests = strcasestr(path_relative(folder, path_parent(source)), "test");
    for (size_t i = 0; i < built->count && !(builds_suites && is_among_tests); i++) {
        const char *other = built->items[i];
        builds_suites |=
            source_build_folder(settings, other) == folder && path_is_within(other, owner);
        is_among_tests |= text_equal(path_parent(other), path_parent(source));
    }
    return builds_suites && has_tests(settings, source) &&
           (is_among_tests || directives_of(source)->includes_tine || may_check(source)) &&
           !source_is_named_by_build(settings, source);
}

void unbuilt_tell_of_sources(const struct settings *settings, const string_list *unbuilt,
                             const string_list *built) {
    string_list left = {0};
    for (size_t i = 0; i < unbuilt->count; i++) {
        const char *shown = path_relative(settings->folder, unbuilt->items[i]);
        if (is_forgotten(settings, unbuilt->items[i], built)) {
            events_notify(
                TINE_NOTICE_COLLECTION_ERROR, shown,
                "%s has tests, but is in no suite; build it, adding it to the build if no wildcard "
                "finds it, or leave it out with --ignore",
                shown);
        } else {
            LIST_ADD(lasting, &left, shown);
        }
    }
    if (left.count > 0) {
        events_notify(TINE_NOTICE_INFO, "",
                      "left to the project's own build: %s%s; to have Tine build sources, name "
                      "them or set `cc` in tine.ini",
                      left.items[0],
                      left.count > 1 ? arena_format(lasting, " and %zu more", left.count - 1) : "");
    }
}

static void list_symbols(struct search *search) {
    for (size_t i = 0; i < search->modules->count; i++) {
        const struct module *module = search->modules->items[i];
        for (size_t j = 0; j < module->tests.count; j++) {
            const struct test *test = module->tests.items[j];
            map_set(lasting, &search->symbols,
                    arena_format(lasting, "%s%s", test->name, test->suffix ? test->suffix : ""),
                    search);
        }
    }
}

static void note_test(const struct elf_symbol *symbol, void *context) {
    struct search *search = context;
    if (symbol->is_defined && text_starts_with(symbol->name, TINE_TEST_PREFIX)) {
        map_set(lasting, &search->symbols,
                arena_string(lasting, symbol->name + strlen(TINE_TEST_PREFIX)), search);
    }
}

/* A test whose suite is ignored, or lies in a folder that was not given, is not lost. */
static void list_other_symbols(struct search *search) {
    search->has_all_symbols = true;
    string_list libraries = inventory_of(search->settings)->libraries;
    for (size_t i = 0; i < libraries.count; i++) {
        struct elf_file file;
        if (!inventory_is_of_other_build(libraries.items[i], search->archive) &&
            !elf_file_open(&file, libraries.items[i])) {
            elf_file_symbols(&file, SHT_DYNSYM, note_test, search);
            elf_file_close(&file);
        }
    }
}

static void find_lost(const char *symbol, void *context) {
    struct search *search = context;
    if (search->lost || !text_starts_with(symbol, TINE_TEST_PREFIX)) {
        return;
    }
    if (search->symbols.count == 0) {
        list_symbols(search);
    }
    const char *name = symbol + strlen(TINE_TEST_PREFIX);
    if (!map_get(&search->symbols, name) && !search->has_all_symbols) {
        list_other_symbols(search);
    }
    if (!map_get(&search->symbols, name)) {
        const char *suffix = strstr(name, TINE_TEST_SUFFIX);
        search->lost = arena_copy(lasting, name, suffix ? (size_t)(suffix - name) : strlen(name));
    }
}

void unbuilt_refuse_archives(const struct settings *settings, const string_list *archives,
                             const module_list *modules) {
    struct search search = {.settings = settings, .modules = modules};
    for (size_t i = 0; i < archives->count; i++) {
        search.archive = archives->items[i];
        search.has_all_symbols = false;
        search.lost = NULL;
        archive_symbols(archives->items[i], find_lost, &search);
        if (search.lost) {
            const char *shown = path_relative(settings->folder, archives->items[i]);
            events_notify(TINE_NOTICE_COLLECTION_ERROR, shown,
                          "%s holds the test '%s', which is in no suite; link it with "
                          "-Wl,--whole-archive, or leave it out with --ignore",
                          shown, search.lost);
        }
    }
}
