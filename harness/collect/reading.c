#include "harness/collect/reading.h"

#include "harness/binary/debug_info.h"
#include "harness/collect/companions.h"
#include "harness/collect/debug_facts.h"
#include "harness/collect/definitions.h"
#include "harness/collect/destructors.h"
#include "harness/collect/executables.h"
#include "harness/collect/flavour.h"
#include "harness/collect/ingredients.h"
#include "harness/collect/lost_checks.h"
#include "harness/collect/mains.h"
#include "harness/collect/marks.h"
#include "harness/collect/omissions.h"
#include "harness/collect/plain.h"
#include "harness/collect/preloads.h"
#include "harness/collect/programs.h"
#include "harness/collect/test_sources.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <stdlib.h>

const char *reading_keep_path(struct reading *reading, const char *path) {
    void **kept = map_slot(&reading->scratch, &reading->kept_paths, path, strlen(path));
    if (!*kept) {
        *kept = arena_string(lasting, path);
    }
    return *kept;
}

struct origin reading_origin(struct reading *reading, const struct record *record) {
    const char *file = reading_keep_path(reading, record->file);
    return (struct origin){
        .place = {file, (int)record->header.line},
        .unit = text_equal(file, record->unit) ? file : reading_keep_path(reading, record->unit),
        .sequence = record->header.sequence,
    };
}

static void note_relocation(const struct elf_relocation *relocation, void *context) {
    struct reading *reading = context;
    map_set(&reading->scratch, &reading->relocated, relocation->symbol, reading);
}

bool reading_refers_to(struct reading *reading, const char *symbol) {
    if (reading->relocated.count == 0) {
        elf_file_relocations(&reading->file, note_relocation, reading);
    }
    return map_get(&reading->relocated, symbol) != NULL;
}

struct test *reading_find_test(const struct reading *reading, const char *name) {
    const struct function *function = map_get(&reading->bodies_by_name, name);
    return function && function->test ? function->test
                                      : map_get(&reading->plain_tests_by_name, name);
}

void reading_add_test(struct reading *reading, const struct test *test, struct function *function) {
    if (function ? function->test : reading_find_test(reading, test->name)) {
        module_error(reading->module, test->origin.place, "there are two tests named '%s'",
                     test->name);
        return;
    }
    struct test *kept = ARENA_NEW(lasting, struct test);
    *kept = *test;
    kept->suite = reading->module;
    if (function) {
        function->test = kept;
    } else {
        map_set(&reading->scratch, &reading->plain_tests_by_name, kept->name, kept);
    }
    LIST_ADD(lasting, &reading->module->tests, kept);
}

/* Compilers' runtimes are linked into every file, and are meant to be. */
static bool is_users_variable(const struct elf_symbol *symbol) {
    bool is_of_clang_coverage =
        text_equal(symbol->name, "writeout_fn_list") || text_equal(symbol->name, "reset_fn_list");
    return symbol->is_variable && !text_starts_with(symbol->name, "__") && !is_of_clang_coverage;
}

static void note_symbol(const struct elf_symbol *symbol, void *context) {
    struct reading *reading = context;
    if (symbol->is_defined && symbol->is_function) {
        reading->functions.items[reading->functions.count++].symbol = *symbol;
    } else if (!symbol->is_defined) {
        LIST_ADD(&reading->scratch, &reading->imports, *symbol);
    } else if (is_users_variable(symbol)) {
        LIST_ADD(lasting, &reading->module->variables, arena_string(lasting, symbol->name));
    }
}

static void index_functions(struct reading *reading) {
    size_t bodies = 0;
    for (size_t i = 0; i < reading->functions.count; i++) {
        bodies += text_starts_with(reading->functions.items[i].symbol.name, TINE_TEST_PREFIX);
    }
    map_reserve(&reading->scratch, &reading->bodies_by_name, bodies);
    map_reserve(&reading->scratch, &reading->functions_by_name, reading->functions.count - bodies);
    for (size_t i = 0; i < reading->functions.count; i++) {
        struct function *function = &reading->functions.items[i];
        const char *name = function->symbol.name;
        if (text_starts_with(name, TINE_TEST_PREFIX)) {
            map_set(&reading->scratch, &reading->bodies_by_name, name + strlen(TINE_TEST_PREFIX),
                    function);
        } else {
            map_set(&reading->scratch, &reading->functions_by_name, name, function);
        }
    }
}

static void note_import(const struct elf_symbol *symbol, void *reading) {
    if (!symbol->is_defined) {
        note_symbol(symbol, reading);
    }
}

static void note_global(const struct elf_symbol *symbol, void *reading) {
    if (symbol->is_defined && symbol->is_function && !symbol->is_static) {
        note_symbol(symbol, reading);
    }
}

void reading_visit_symbols(struct reading *reading, elf_symbol_visitor *visit, void *context) {
    for (size_t i = 0; i < reading->imports.count; i++) {
        visit(&reading->imports.items[i], context);
    }
    for (size_t i = 0; i < reading->functions.count; i++) {
        if (!reading->functions.items[i].test) {
            visit(&reading->functions.items[i].symbol, context);
        }
    }
    elf_file_local_symbols(&reading->file, visit, context);
}

/* An executable exports next to nothing, and need not for its functions to be called. */
static void read_symbols(struct reading *reading) {
    struct module *module = reading->module;
    uint32_t table = module->command ? SHT_SYMTAB : SHT_DYNSYM;
    size_t most = elf_file_symbol_count(&reading->file, table);
    reading->functions.items = arena_alloc(&reading->scratch, most * sizeof(struct function));
    if (module->command) {
        elf_file_symbols(&reading->file, SHT_DYNSYM, note_import, reading);
    }
    elf_file_symbols(&reading->file, table, module->command ? note_global : note_symbol, reading);
    index_functions(reading);
    module->libraries = elf_file_dynamic_strings(&reading->file, DT_NEEDED);
    string_list sonames = elf_file_dynamic_strings(&reading->file, DT_SONAME);
    if (sonames.count > 0) {
        module->soname = sonames.items[0];
    }
}

static void read_section(const struct elf_section *section, void *context) {
    struct reading *reading = context;
    const char *problem = records_read(&reading->records, &reading->scratch, section);
    if (problem) {
        module_error(reading->module, NOWHERE, "%s %s", reading->module->shown, problem);
    }
}

/* Without debug info, a source that has an absolute name stands for the place of compiling. */
static struct move find_move(const struct reading *reading, compilation_list compilations) {
    if (compilations.count == 0 && reading->records.count > 0 &&
        reading->records.items[0].unit[0] == '/') {
        const char *source = reading->records.items[0].unit;
        LIST_ADD(lasting, &compilations, {path_parent(source), source});
    }
    return move_find(&compilations, reading->module->path);
}

static void find_source_folders(struct reading *reading) {
    struct module *module = reading->module;
    compilation_list compilations = debug_info_compilations(reading->debug_info);
    module->move = find_move(reading, compilations);
    for (size_t i = 0; i < compilations.count; i++) {
        LIST_ADD(lasting, &module->source_folders,
                 move_apply(module->move, compilations.items[i].folder));
    }
    LIST_ADD(lasting, &module->source_folders, reading->settings->folder);
    LIST_ADD(lasting, &module->source_folders, reading->settings->root);
    LIST_ADD(lasting, &module->source_folders, path_parent(module->path));
    /* -ffile-prefix-map leaves paths that start in some folder above the build's. */
    const char *above = path_parent(module->path);
    while (compilations.count == 0 && !text_equal(above, "/")) {
        above = path_parent(above);
        LIST_ADD(lasting, &module->source_folders, above);
    }
}

static int compare_tests(const void *left, const void *right) {
    const struct test *a = *(struct test *const *)left;
    const struct test *b = *(struct test *const *)right;
    if (a->is_plain != b->is_plain) {
        return a->is_plain ? 1 : -1;
    }
    return a->is_plain ? strcmp(a->name, b->name) : origin_compare(&a->origin, &b->origin);
}

/* Unoptimised, a file's records are in order already. */
static void sort_tests(struct module *module) {
    struct test **tests = module->tests.items;
    for (size_t i = 1; i < module->tests.count; i++) {
        if (compare_tests(&tests[i - 1], &tests[i]) > 0) {
            qsort(tests, module->tests.count, sizeof *tests, compare_tests);
            return;
        }
    }
}

static void refuse_what_would_not_run(struct reading *reading) {
    if (reading->module->tests.count > 0) {
        source_list sources = test_sources_of(reading);
        omissions_refuse(reading, &sources);
        lost_checks_refuse(reading, &sources);
    }
}

static void read_tests(struct reading *reading) {
    definitions_read(reading);
    debug_facts_read(reading);
    programs_read(reading);
    if (reading->module->command) {
        marks_apply(reading);
    } else if (mains_read(reading)) {
        preloads_read(reading);
        plain_tests_read(reading);
        mains_refuse_uncalled(reading);
        refuse_what_would_not_run(reading);
        programs_read_last(reading);
        reading->module->checks_at_exit =
            !reading->module->program && destructors_can_fail(reading);
        marks_apply(reading);
    }
    sort_tests(reading->module);
}

static void read_contents(struct reading *reading) {
    struct module *module = reading->module;
    module->identity = file_identity(&reading->file.status);
    module->inode = reading->file.status.st_ino;
    reading->linkage = linkage_of_file(&reading->file, module->path, module->command);
    module->flavour = flavour_read(&reading->file, &reading->linkage);
    read_symbols(reading);
    companions_note(reading);
    elf_file_sections(&reading->file, TINE_RECORD_SECTION, read_section, reading);
    module->has_records = reading->records.count > 0;
    programs_recognise(reading);
    if (module->is_broken || (module->command && !executable_is_hosted(reading))) {
        return;
    }
    reading->debug_info = debug_info_open(&reading->file);
    find_source_folders(reading);
    ingredients_note(reading->settings, module->path, &reading->file, reading->debug_info,
                     &reading->records);
    read_tests(reading);
    debug_info_close(reading->debug_info);
}

static struct module *new_module(const struct settings *settings, const char *path,
                                 const char *name) {
    struct module *module = ARENA_NEW(lasting, struct module);
    module->path = path;
    module->shown = path_relative(settings->folder, name);
    module->soname = path_name(path);
    module->empty_recipe = ARENA_NEW(lasting, struct recipe);
    return module;
}

static void close_reading(struct reading *reading) {
    for (size_t i = 0; i < reading->source_texts.count; i++) {
        buffer_dispose(&reading->source_texts.items[i]);
    }
    arena_dispose(&reading->scratch);
    elf_file_close(&reading->file);
}

static void read_and_close(struct reading *reading) {
    read_contents(reading);
    close_reading(reading);
}

void module_read_whole_program(const struct settings *settings, struct module *module) {
    struct reading reading = {.settings = settings, .module = module};
    if (elf_file_open(&reading.file, module->path)) {
        return;
    }
    if (module->source_folders.count == 0) {
        reading.debug_info = debug_info_open(&reading.file);
        find_source_folders(&reading);
        debug_info_close(reading.debug_info);
    }
    lost_checks_refuse_in_program(&reading);
    close_reading(&reading);
}

struct module *module_read(const struct settings *settings, const char *path) {
    return module_read_as(settings, path, path);
}

struct module *module_read_as(const struct settings *settings, const char *path, const char *name) {
    struct reading reading = {.settings = settings, .module = new_module(settings, path, name)};
    const char *problem = elf_file_open_shared(&reading.file, path);
    if (problem) {
        module_error(reading.module, NOWHERE, "%s %s", reading.module->shown, problem);
    } else {
        read_and_close(&reading);
    }
    return reading.module;
}

/* Whatever is no ELF file for this machine is for the kernel to start or to refuse. */
struct module *module_read_executable(const struct settings *settings, const char *name,
                                      const struct command *command, bool may_be_split) {
    const char *path = command->words.items[0];
    struct reading reading = {.settings = settings, .module = new_module(settings, path, name)};
    reading.module->command = command;
    if (may_be_split && !elf_file_open(&reading.file, path)) {
        read_and_close(&reading);
    }
    return reading.module;
}
