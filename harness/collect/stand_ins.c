#include "harness/collect/stand_ins.h"

#include "runtime/platform/processor.h"

#include <sys/param.h>

enum {
    FUNCTION_ALIGNMENT = 16
};

struct search {
    struct reading *reading;
    symbol_filter *is_needed;
    const void *context;
    struct stand_in stand_in;
    struct map is_noted;
    bool has_short_function;
};

/* Of namesakes, one that is not static is the framework's. */
static void note_symbol(const struct elf_symbol *symbol, void *context) {
    struct search *search = context;
    if (!symbol->is_defined || !search->is_needed(symbol->name, search->context)) {
        return;
    }
    struct arena *scratch = &search->reading->scratch;
    struct own_symbol *own = map_get(&search->is_noted, symbol->name);
    if (own && symbol->is_static) {
        return;
    }
    if (!own) {
        own = ARENA_NEW(lasting, struct own_symbol);
        own->name = arena_string(lasting, symbol->name);
        map_set(scratch, &search->is_noted, own->name, own);
        LIST_ADD(lasting, &search->stand_in.symbols, own);
    }
    own->address = symbol->address;
    own->size = symbol->size;
    uint64_t end = roundup(own->address + MAX(own->size, 1), FUNCTION_ALIGNMENT);
    own->room = symbol->is_function ? end - own->address : 0;
    search->has_short_function |= symbol->is_function && symbol->size < LONGEST_JUMP;
}

/* Unoptimised, no padding follows a function. */
static void limit_room(const struct elf_symbol *next, void *context) {
    const struct stand_in *stand_in = context;
    for (size_t i = 0; next->is_function && i < stand_in->symbols.count; i++) {
        struct own_symbol *own = stand_in->symbols.items[i];
        if (next->address > own->address) {
            own->room = MIN(own->room, next->address - own->address);
        }
    }
}

void stand_in_add(struct reading *reading, const char *path, symbol_filter *is_needed,
                  const void *context) {
    struct search search = {reading, is_needed, context, .stand_in.path = path};
    uint32_t table = elf_file_symbol_count(&reading->file, SHT_SYMTAB) ? SHT_SYMTAB : SHT_DYNSYM;
    elf_file_symbols(&reading->file, table, note_symbol, &search);
    if (search.has_short_function) {
        elf_file_symbols(&reading->file, table, limit_room, &search.stand_in);
    }
    LIST_ADD(lasting, &reading->module->stand_ins, search.stand_in);
}
