#include "harness/collect/mains.h"

#include "harness/binary/debug_info.h"
#include "harness/collect/commands.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/outline.h"
#include "harness/collect/plain.h"
#include "harness/collect/routines.h"
#include "harness/collect/symbol_names.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <fnmatch.h>

/* These have no adapter. Each is known by how the name of a function that runs or fails its tests
 * starts. */
static const struct framework {
    const char *name;
    const char *symbol;
} frameworks[] = {
    {"CUnit", "CU_assertImplementation"},
    {"Criterion", "criterion_internal_test_main"},
    {"munit", "munit_suite_main"},
};

struct survey {
    struct reading *reading;
    const char *framework;
    string_list plain_tests;    /* their symbols */
    struct debug_function main; /* its symbol is NULL without debug info */
    bool has_placed_tests;
    bool has_test_beside_main;
};

static bool is_plain_test(struct reading *reading, const char *symbol) {
    struct function_name name;
    return plain_name_read(&name, reading, symbol) && !name.has_parameters;
}

static void note_symbol(const struct elf_symbol *symbol, void *context) {
    struct survey *survey = context;
    if (symbol->is_static) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(frameworks); i++) {
        if (*symbol->name == *frameworks[i].symbol &&
            text_starts_with(symbol->name, frameworks[i].symbol)) {
            survey->framework = frameworks[i].name;
        }
    }
}

static void list_plain_tests(struct survey *survey) {
    struct reading *reading = survey->reading;
    for (size_t i = 0; i < reading->functions.count; i++) {
        const char *symbol = reading->functions.items[i].symbol.name;
        if (is_plain_test(reading, symbol)) {
            LIST_ADD(&reading->scratch, &survey->plain_tests, symbol);
        }
    }
}

static void place_main(const struct debug_function *function, void *context) {
    struct survey *survey = context;
    if (text_equal(function->symbol, "main")) {
        survey->main = *function;
    }
}

/* A test file may include a program's source to reach its statics. A `main` that comes from a
 * header is a harness's. */
static void place_test(const struct debug_function *test, void *context) {
    struct survey *survey = context;
    const struct debug_function *main = &survey->main;
    if (!test->is_external || (!text_starts_with(test->symbol, TINE_TEST_PREFIX) &&
                               !is_plain_test(survey->reading, test->symbol))) {
        return;
    }
    survey->has_placed_tests = true;
    survey->has_test_beside_main |=
        main->symbol && text_equal(test->unit, main->unit) &&
        text_equal(test->folder, main->folder) &&
        (!path_is_source(main->place.file) || text_equal(test->place.file, main->place.file) ||
         text_equal(path_name(main->unit), path_name(main->place.file)));
}

bool mains_is_named_for_tests(const char *file) {
    static const char *const patterns[] = {"test[_s.]*", "*[_-]test.*", "*[_-]tests.*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], path_name(file), FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_source_of_driver(struct survey *survey, const char *file) {
    struct outline outline = outline_of(survey->reading, file);
    bool names_test = false;
    for (size_t i = 0; i < outline.mentions.count; i++) {
        const char *name = outline.mentions.items[i]->name;
        names_test |= map_get(&survey->reading->functions_by_name, name) &&
                      is_plain_test(survey->reading, name);
    }
    return names_test || mains_is_named_for_tests(file);
}

static bool holds_tests(const struct module *module, const char *name) {
    for (size_t i = 0; i < module->tests.count; i++) {
        if (text_equal(path_name(module->tests.items[i]->origin.unit), path_name(name))) {
            return true;
        }
    }
    return false;
}

/* Without debug info, only a source that has `main` and no tests shows that they are apart. */
static bool has_harmless_source(struct survey *survey) {
    struct reading *reading = survey->reading;
    string_list units = elf_file_units(&reading->file);
    for (size_t i = 0; i < units.count; i++) {
        if (outline_of(reading, units.items[i]).defines_main) {
            return !holds_tests(reading->module, units.items[i]) &&
                   !is_source_of_driver(survey, units.items[i]);
        }
    }
    return false;
}

/* Nor is it a driver if it surely comes with a source that the tests include for its statics. */
static bool has_harmless_inclusion(struct survey *survey) {
    source_list units = outline_read_units(survey->reading);
    for (size_t i = 0; i < units.count; i++) {
        string_list paths = {0};
        ingredients_add_included(&paths, survey->reading->settings, units.items[i].path);
        for (size_t j = 0; j < paths.count; j++) {
            const char *path = paths.items[j];
            if (strstr(routines_text(path), "define main")) {
                break;
            }
            const struct routine *main = routine_find(path, "main");
            if (j > 0 && main && !main->is_conditional) {
                return path_is_source(path) && !routine_find(path, "TEST") &&
                       !is_source_of_driver(survey, path);
            }
        }
    }
    return false;
}

static bool is_any_test_called(struct survey *survey) {
    for (size_t i = 0; i < survey->plain_tests.count; i++) {
        if (reading_refers_to(survey->reading, survey->plain_tests.items[i])) {
            return true;
        }
    }
    return false;
}

static bool main_drives_tests(struct survey *survey) {
    struct Dwarf *debug_info = survey->reading->debug_info;
    debug_info_functions(debug_info, PLAIN_PREFIX, place_test, survey);
    debug_info_functions(debug_info, TINE_TEST_PREFIX, place_test, survey);
    if (survey->has_test_beside_main || is_any_test_called(survey)) {
        return true;
    }
    if (survey->main.symbol) {
        return is_source_of_driver(survey, survey->main.place.file);
    }
    return !survey->has_placed_tests && !has_harmless_source(survey) &&
           !has_harmless_inclusion(survey);
}

/* In a file that has no tests, `main` may still be that of a program which was to be tested. */
static bool main_is_test(struct survey *survey) {
    const struct debug_function *main = &survey->main;
    if (!main->symbol) {
        return !has_harmless_source(survey);
    }
    const char *source = path_with_ending(path_name(main->place.file), ".so");
    return mains_is_named_for_tests(main->place.file) ||
           text_equal(source, path_name(survey->reading->module->path));
}

static void read_main(struct survey *survey, bool has_tests) {
    struct reading *reading = survey->reading;
    debug_info_functions(reading->debug_info, "main", place_main, survey);
    if (!has_tests) {
        reading->module->is_main_a_test = main_is_test(survey);
    } else if (main_drives_tests(survey)) {
        reading->is_driven = true;
        reading->has_own_driver = is_any_test_called(survey);
        reading->module->is_main_doubted = !reading->has_own_driver && !survey->main.symbol;
        command_add_case(reading->module, NULL);
    }
}

bool mains_read(struct reading *reading) {
    struct module *module = reading->module;
    struct survey survey = {.reading = reading, .main.place = NOWHERE};
    reading->is_driven = module->program != NULL;
    reading_visit_symbols(reading, note_symbol, &survey);
    if (module->program || (!survey.framework && module->main == 0)) {
        return true;
    }
    list_plain_tests(&survey);
    bool has_tests = module->tests.count > 0 || survey.plain_tests.count > 0;
    if (survey.framework && (has_tests || module->main != 0)) {
        module_error(module, NOWHERE,
                     "%s has tests written for %s, whose verdicts Tine cannot read; link those as "
                     "an executable and name it, and keep Tine's tests in a file of their own",
                     module->shown, survey.framework);
        return false;
    }
    if (module->main != 0 && !plain_is_helper(reading->settings, "main")) {
        read_main(&survey, has_tests);
    }
    return true;
}

void mains_refuse_uncalled(struct reading *reading) {
    struct module *module = reading->module;
    bool needs_main = reading->has_own_driver ||
                      (module->program && reading->adapter->patterns[SIGN_ASSERTS].count == 0);
    for (size_t i = 0; needs_main && i < module->tests.count; i++) {
        const struct test *test = module->tests.items[i];
        if (test->is_plain) {
            module_error(module, test->origin.place,
                         "the main of %s runs its tests, but not '%s'; add it there, or write it "
                         "with TEST; " NOT_TESTS_HINT,
                         module->shown, test->name);
        }
    }
}
