#include "harness/collect/programs.h"

#include "harness/collect/lost_checks.h"
#include "harness/collect/stand_ins.h"
#include "runtime/support/text.h"

#define NO_MAIN \
    ", but has no main; link the file that defines it, and do not strip it if it is hidden"

/* LTO makes any function of an executable static, and lld those that --exclude-libs hides. */
static bool may_pass_for_static(const struct reading *reading) {
    return reading->module->command || elf_file_section_has(&reading->file, ".comment", " LLD ");
}

static void recognise(const struct elf_symbol *symbol, void *context) {
    struct reading *reading = context;
    if (symbol->is_function && symbol->is_defined && text_equal(symbol->name, "main")) {
        reading->module->main = symbol->address;
    }
    const struct adapter *shown =
        reading->adapter ? NULL : adapter_shown_by(reading->settings, symbol->name);
    if (shown && (!symbol->is_static || may_pass_for_static(reading))) {
        reading->adapter = shown;
    }
}

void programs_recognise(struct reading *reading) {
    reading_visit_symbols(reading, recognise, reading);
}

/* A framework's archive brings in more than is called, so a definition alone shows no use. */
static bool is_used(struct reading *reading, const struct elf_symbol *symbol) {
    return !symbol->is_defined || symbol->is_static || reading_refers_to(reading, symbol->name);
}

static void note_use(const struct elf_symbol *symbol, void *context) {
    struct reading *reading = context;
    const struct adapter *adapter = reading->adapter;
    reading->runs_tests |= !symbol->is_static && adapter_matches(adapter, SIGN_RUNS, symbol->name);
    reading->adds_tests |=
        adapter_matches(adapter, SIGN_ADDS, symbol->name) && is_used(reading, symbol);
}

static bool is_needed(const char *symbol, const void *adapter) {
    return adapter_matches(adapter, SIGN_NEEDS, symbol);
}

static void make_program(struct reading *reading) {
    reading->module->program = ARENA_NEW(lasting, struct program);
    reading->module->program->framework = reading->adapter->name;
    reading->module->program->shows_assertions = reading->adapter->patterns[SIGN_ASSERTS].count > 0;
}

void programs_read(struct reading *reading) {
    struct module *module = reading->module;
    if (!reading->adapter) {
        return;
    }
    stand_in_add(reading, reading->adapter->path, is_needed, reading->adapter);
    elf_file_symbols(&reading->file, SHT_DYNSYM, note_use, reading);
    elf_file_local_symbols(&reading->file, note_use, reading);
    /* What runs the tests may lie in a library that the suite links. */
    if (module->command || (module->main != 0 && (reading->runs_tests || reading->adds_tests))) {
        make_program(reading);
        lost_checks_refuse_in_framework(reading);
    }
}

static void refuse_without_main(struct reading *reading) {
    struct module *module = reading->module;
    const char *framework = reading->adapter->name;
    if (module->tests.count > 0) {
        module_error(module, NOWHERE, "%s adds tests of %s's" NO_MAIN, module->shown, framework);
    } else if (reading->runs_tests) {
        module_error(module, NOWHERE, "%s starts a runner of %s's" NO_MAIN, module->shown,
                     framework);
    } else if (reading->adds_tests) {
        module_error(module, NOWHERE,
                     "%s adds tests of %s's" NO_MAIN "; if another suite loads it, --ignore it",
                     module->shown, framework);
    }
}

void programs_read_last(struct reading *reading) {
    struct module *module = reading->module;
    if (!reading->adapter || module->program) {
        return;
    }
    bool has_tests = module->tests.count > 0;
    bool asserts_anywhere = reading->adapter->patterns[SIGN_ASSERTS].count > 0;
    if (has_tests && asserts_anywhere && !reading->adds_tests) {
        return;
    }
    if (module->main != 0) {
        make_program(reading);
    } else if (asserts_anywhere) {
        refuse_without_main(reading);
    } else if (has_tests) {
        module_error(module, NOWHERE, "%s has tests written for %s" NO_MAIN, module->shown,
                     reading->adapter->name);
    }
}
