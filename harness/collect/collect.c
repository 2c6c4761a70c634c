#include "harness/collect/collect.h"

#include "harness/collect/commands.h"
#include "harness/collect/debug_facts.h"
#include "harness/collect/flavour.h"
#include "harness/collect/ids.h"
#include "harness/collect/plain.h"
#include "harness/collect/reading.h"
#include "harness/collect/recipes.h"
#include "harness/collect/shelf.h"
#include "harness/collect/sweeps.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

struct candidate {
    struct found_file *file;
    struct module *module;
};

struct collecting {
    const struct settings *settings;
    table_lister *list_table;
    module_list programs;
    struct providers providers;
    LIST(struct candidate) candidates;
    struct map libraries; /* the names that suites and providers link against */
    struct collection collection;
};

static void note_libraries(struct collecting *collecting, struct module *module) {
    for (size_t i = 0; i < module->libraries.count; i++) {
        map_set(lasting, &collecting->libraries, path_name(module->libraries.items[i]), module);
    }
}

static bool is_plugin(const struct settings *settings, const char *path) {
    for (size_t i = 0; i < settings->plugins.count; i++) {
        if (text_equal(settings->plugins.items[i].path, path)) {
            return true;
        }
    }
    return false;
}

static void read_file(struct collecting *collecting, struct found_file *file) {
    if (text_equal(path_name(file->path), CONFTEST)) {
        providers_for(&collecting->providers, path_parent(file->path));
    } else if (!is_plugin(collecting->settings, file->path)) {
        struct module *module = shelf_read(collecting->settings, file->path);
        note_libraries(collecting, module);
        if (!module->command || module->has_records) {
            providers_nest(module, providers_for(&collecting->providers, path_parent(file->path)));
        }
        LIST_ADD(lasting, &collecting->candidates, {file, module});
    }
}

/* Tests written with TEST are never taken for a library's helpers. */
static bool is_library(const struct collecting *collecting, const struct candidate *candidate) {
    const struct module *module = candidate->module;
    bool is_linked = map_get(&collecting->libraries, module->soname) ||
                     map_get(&collecting->libraries, path_name(module->path));
    bool has_own_tests = module->tests.count > 0 && !module->tests.items[0]->is_plain;
    return is_linked && !has_own_tests && !module->command && !candidate->file->is_named;
}

static bool has_tests(const struct module *module) {
    return module->tests.count > 0 || module->commands.count > 0 || module->program;
}

static void require_tests(const struct candidate *candidate) {
    struct module *module = candidate->module;
    bool is_meant = candidate->file->is_named || candidate->file->is_declared ||
                    text_starts_with(path_name(module->path), "test_");
    if (!is_meant || has_tests(module) || module->is_broken) {
        return;
    }
    if (module->is_main_a_test) {
        command_add_case(module, NULL);
    } else {
        module_error(module, NOWHERE,
                     "%s has no tests: it exports no test_* function and uses no TEST; are they "
                     "static, hidden by -fvisibility=hidden, or listed under not_tests?",
                     module->shown);
    }
}

static bool is_sound(const struct module *module) {
    return !module || (!module->is_broken && is_sound(module->outer));
}

static void expand_tests(struct collecting *collecting, struct module *suite) {
    for (size_t i = 0; i < suite->tests.count && is_sound(suite); i++) {
        const struct test *test = suite->tests.items[i];
        for (size_t j = 0; j < test->recipe->tables.count; j++) {
            if (!test->recipe->tables.items[j]->is_listed) {
                collecting->list_table(collecting->settings, test->recipe->tables.items[j]);
            }
        }
        if (is_sound(suite)) {
            cases_expand(&collecting->collection.cases, test);
        }
    }
}

static const char *tail_of(const struct tine_case *test) {
    return test->id + strlen(test->suite);
}

static bool is_requested(struct found_file *file, const struct tine_case *test) {
    bool is_wanted = file->is_whole;
    for (size_t i = 0; i < file->ids.count; i++) {
        if (id_has_prefix(tail_of(test), file->ids.items[i].tail)) {
            file->ids.items[i].was_found = true;
            is_wanted = true;
        }
    }
    return is_wanted;
}

static void check_request(const struct id_request *request, const struct tine_case **cases,
                          size_t count) {
    struct nearest_name nearest = {.typed = request->tail};
    for (size_t i = 0; !request->was_found && i < count; i++) {
        nearest_name_offer(&nearest, tail_of(cases[i]));
    }
    if (nearest.best) {
        harness_exit(TINE_EXIT_USAGE, "no test is named '%s'; did you mean '%s%s'?", request->typed,
                     cases[0]->suite, nearest.best);
    }
}

/* Returns how many of a suite's cases are left. */
static size_t keep_requested(struct found_file *file, const struct tine_case **cases,
                             size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_requested(file, cases[i])) {
            /* Swapped, so that the others are still there to suggest. */
            const struct tine_case *wanted = cases[i];
            cases[i] = cases[kept];
            cases[kept++] = wanted;
        }
    }
    for (size_t i = 0; i < file->ids.count; i++) {
        check_request(&file->ids.items[i], cases, count);
    }
    return kept;
}

static void prepare_suite(struct collecting *collecting, const struct candidate *candidate) {
    struct module *suite = candidate->module;
    require_tests(candidate);
    if (suite->commands.count > 0 && !suite->has_framework) {
        module_read_whole_program(collecting->settings, suite);
    }
    if (!has_tests(suite) || !is_sound(suite)) {
        return;
    }
    providers_check_globals(suite);
    recipes_resolve(suite);
    debug_facts_share_mocked(suite);
    if (sweeps_need_wrappers(collecting->settings, suite)) {
        suite->flavour |= FLAVOUR_WRAPS_CALLS;
    }
    LIST_ADD(lasting, &collecting->collection.suites, suite);
    if (suite->program && is_sound(suite)) {
        LIST_ADD(lasting, &collecting->programs, suite);
    }
}

static void add_suite(struct collecting *collecting, const struct candidate *candidate) {
    struct module *suite = candidate->module;
    case_list *cases = &collecting->collection.cases;
    size_t first = cases->count;
    LIST_ADD_ALL(lasting, &suite->tests, &suite->commands);
    expand_tests(collecting, suite);
    suite->case_count = cases->count - first;
    if (!is_sound(suite)) {
        cases->count = first;
    } else if (cases->count > first) {
        cases->count =
            first + keep_requested(candidate->file, cases->items + first, cases->count - first);
    }
}

static void publish_notices(const struct module *module) {
    for (size_t i = 0; i < module->notices.count; i++) {
        events_notice(&module->notices.items[i]);
    }
}

struct collection collect(const struct settings *settings, found_files files,
                          table_lister *list_table, program_lister *list_programs) {
    struct collecting collecting = {.settings = settings, .list_table = list_table};
    providers_init(&collecting.providers, settings);
    for (size_t i = 0; i < files.count; i++) {
        read_file(&collecting, files.items[i]);
    }
    const module_list *providers = &collecting.providers.all;
    for (size_t i = 0; i < providers->count; i++) {
        note_libraries(&collecting, providers->items[i]);
    }
    for (size_t i = 0; i < collecting.candidates.count; i++) {
        if (!is_library(&collecting, &collecting.candidates.items[i])) {
            prepare_suite(&collecting, &collecting.candidates.items[i]);
        } else {
            LIST_ADD(lasting, &collecting.collection.libraries,
                     collecting.candidates.items[i].module);
        }
    }
    list_programs(settings, &collecting.programs);
    for (size_t i = 0; i < collecting.candidates.count; i++) {
        const struct candidate *candidate = &collecting.candidates.items[i];
        if (!is_library(&collecting, candidate)) {
            add_suite(&collecting, candidate);
            publish_notices(candidate->module);
        }
    }
    for (size_t i = 0; i < providers->count; i++) {
        publish_notices(providers->items[i]);
    }
    collecting.collection.providers = *providers;
    return collecting.collection;
}
