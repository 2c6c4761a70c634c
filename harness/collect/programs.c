#include "harness/collect/programs.h"

#include "runtime/support/text.h"

#define STAND_IN "libtine-check.so"
#define NO_MAIN \
    ", but has no main; link the file that defines it, and do not strip it if it is hidden"

struct survey {
    struct module *module;
    uint64_t main;
    bool uses_check;
    bool defines_check;
    bool has_runner;
    bool uses_timers;
    bool imports_adder;
    bool defines_adder; /* Check's archive is linked in */
    bool has_start_test;
    struct map is_noted;
};

static bool is_assertion(const char *name) {
    return text_equal(name, "_mark_point") || text_equal(name, "_ck_assert_failed");
}

/* Others may use these prefixes too; the stand-in replaces only what it has itself. */
static bool may_be_checks(const char *name) {
    static const char *const prefixes[] = {"srunner_", "suite_", "tcase_",
                                           "_tcase_",  "check_", "tr_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (text_starts_with(name, prefixes[i])) {
            return true;
        }
    }
    return is_assertion(name);
}

/* Linking Check's archive for its assertions alone defines srunner_create(), but no runner. */
static bool starts_runner(const struct elf_symbol *symbol) {
    return text_starts_with(symbol->name, "srunner_run") ||
           (!symbol->is_defined && text_equal(symbol->name, "srunner_create"));
}

static void note_symbol(const struct elf_symbol *symbol, void *context) {
    struct survey *survey = context;
    if (symbol->is_defined && symbol->is_function && text_equal(symbol->name, "main")) {
        survey->main = symbol->address;
    }
    survey->uses_timers |= !symbol->is_defined && text_equal(symbol->name, "timer_create");
    survey->has_start_test |= symbol->is_local && text_ends_with(symbol->name, "_ttest");
    if (symbol->is_static || !may_be_checks(symbol->name)) {
        return;
    }
    bool is_adder = text_equal(symbol->name, "_tcase_add_test");
    bool is_checks = is_assertion(symbol->name) || starts_runner(symbol) || is_adder;
    survey->imports_adder |= is_adder && !symbol->is_defined;
    survey->defines_adder |= is_adder && symbol->is_defined;
    survey->uses_check |= is_checks;
    survey->defines_check |= is_checks && symbol->is_defined;
    survey->has_runner |= starts_runner(symbol);
}

static void note_function(const struct elf_symbol *symbol, void *context) {
    struct survey *survey = context;
    if (symbol->is_defined && symbol->is_function && !symbol->is_static &&
        may_be_checks(symbol->name) && !map_get(&survey->is_noted, symbol->name)) {
        const char *name = arena_string(lasting, symbol->name);
        map_set(lasting, &survey->is_noted, name, survey);
        LIST_ADD(lasting, &survey->module->displaced, {name, symbol->address});
    }
}

static bool links_stand_in(const struct module *module) {
    for (size_t i = 0; i < module->libraries.count; i++) {
        if (text_starts_with(module->libraries.items[i], STAND_IN)) {
            return true;
        }
    }
    return false;
}

/* A version script or --exclude-libs hides `main`, or Check's archive, from the dynamic table.
 * The archive's use of timers still shows there. */
static bool may_hide_check(const struct survey *survey) {
    return survey->uses_check ? survey->main == 0 || survey->defines_check
                              : survey->main != 0 || survey->uses_timers;
}

static void make_program(struct module *module, uint64_t main) {
    module->program = ARENA_NEW(lasting, struct program);
    module->program->main = main;
}

void programs_read(struct reading *reading) {
    struct module *module = reading->module;
    struct survey survey = {.module = module};
    elf_file_symbols(&reading->file, SHT_DYNSYM, note_symbol, &survey);
    if (may_hide_check(&survey)) {
        elf_file_symbols(&reading->file, SHT_SYMTAB, note_symbol, &survey);
    }
    if (!survey.uses_check) {
        return;
    }
    if (survey.defines_check || !links_stand_in(module)) {
        module->stand_in = harness_installed("lib/" STAND_IN ".0");
    }
    if (survey.defines_check) {
        elf_file_symbols(&reading->file, SHT_DYNSYM, note_function, &survey);
        elf_file_symbols(&reading->file, SHT_SYMTAB, note_function, &survey);
    }
    reading->check_main = survey.main;
    reading->has_runner = survey.has_runner;
    reading->adds_check_tests =
        survey.imports_adder ||
        (survey.defines_adder &&
         (survey.has_start_test || reading_refers_to(reading, "_tcase_add_test")));
    /* The runner may lie in a library that the suite links. */
    if (survey.main != 0 && (survey.has_runner || reading->adds_check_tests)) {
        make_program(module, survey.main);
    }
}

void programs_read_last(struct reading *reading) {
    struct module *module = reading->module;
    bool has_tests = module->tests.count > 0;
    if (module->program || (has_tests && !reading->adds_check_tests)) {
        return;
    }
    if (reading->check_main != 0) {
        make_program(module, reading->check_main);
    } else if (has_tests) {
        module_error(module, NOWHERE, "%s adds tests of Check's" NO_MAIN, module->shown);
    } else if (reading->has_runner) {
        module_error(module, NOWHERE, "%s starts a runner of Check's" NO_MAIN, module->shown);
    } else if (reading->adds_check_tests) {
        module_error(module, NOWHERE,
                     "%s adds tests of Check's" NO_MAIN "; if another suite loads it, --ignore it",
                     module->shown);
    }
}
