#include "harness/collect/tested_code.h"

#include "harness/collect/ingredients.h"
#include "harness/collect/routines.h"
#include "harness/collect/symbol_names.h"
#include "harness/paths.h"

#include <limits.h>

/* Of one binary. */
struct contents {
    struct arena scratch;
    struct move move;
    string_list sources;
    struct map source_set;
    struct map definers; /* by function: the source that defines it, or "" if several do */
    struct map used;     /* the sources that a function in the binary must come from */
};

static void add_source(struct contents *contents, const char *path) {
    char real[PATH_MAX];
    if (!path_is_source(path) || !realpath(path, real) || map_get(&contents->source_set, real)) {
        return;
    }
    const char *source = arena_string(lasting, real);
    map_set(&contents->scratch, &contents->source_set, source, contents);
    LIST_ADD(&contents->scratch, &contents->sources, source);
    const struct routines *routines = routines_of(source);
    for (size_t i = 0; i < routines->all.count; i++) {
        const struct routine *routine = routines->all.items[i];
        const char *other = map_get(&contents->definers, routine->name);
        if (!routine->is_macro && other != source) {
            map_set(&contents->scratch, &contents->definers, routine->name,
                    (void *)(other ? "" : source));
        }
    }
}

static void add_named(const char *folder, const char *name, void *context) {
    struct contents *contents = context;
    if (path_is_source(name) && (*name == '/' || *folder == '/')) {
        add_source(contents, move_apply(contents->move, path_absolute(folder, name)));
    }
}

static void note_function(const struct elf_symbol *symbol, void *context) {
    struct contents *contents = context;
    struct function_name name;
    if (symbol->is_defined && symbol->is_function &&
        function_name_read(&name, &contents->scratch, symbol->name)) {
        const char *source = map_get(&contents->definers, name.own);
        map_set(&contents->scratch, &contents->used, source ? source : "", contents);
    }
}

/* Its ingredients end at the root; debug info also names sources outside it. */
static void read_contents(struct contents *contents, const struct settings *settings,
                          const char *binary) {
    struct elf_file file;
    if (elf_file_open(&file, binary)) {
        return;
    }
    struct ingredients ingredients = ingredients_of(settings, binary);
    contents->move = ingredients.move;
    for (size_t i = 0; i < ingredients.paths.count; i++) {
        add_source(contents, ingredients.paths.items[i]);
    }
    struct Dwarf *debug_info = debug_info_open(&file);
    debug_info_files(debug_info, add_named, contents);
    debug_info_close(debug_info);
    elf_file_symbols(&file, SHT_SYMTAB, note_function, contents);
    elf_file_symbols(&file, SHT_DYNSYM, note_function, contents);
    elf_file_close(&file);
}

static bool holds_tests(const struct module *suite, const char *source) {
    bool is_program = suite->command || suite->program;
    return routine_find(source, "TEST") || (is_program && routine_find(source, "main"));
}

/* A source of data alone, or one whose functions an #if has taken out, has nothing to count. */
void tested_code_add(struct tested_code *code, const struct settings *settings,
                     const struct module *suite, const char *binary) {
    if (map_get(&code->seen, binary)) {
        return;
    }
    map_set(lasting, &code->seen, binary, code);
    struct contents contents = {0};
    read_contents(&contents, settings, binary);
    for (size_t i = 0; i < contents.sources.count; i++) {
        const char *source = contents.sources.items[i];
        if (map_get(&contents.used, source) && !map_get(&code->seen, source) &&
            !holds_tests(suite, source)) {
            map_set(lasting, &code->seen, source, code);
            LIST_ADD(lasting, &code->sources, source);
        }
    }
    arena_dispose(&contents.scratch);
}
