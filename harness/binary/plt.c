#include "harness/binary/plt.h"

#include "runtime/platform/branches.h"
#include "runtime/platform/processor.h"
#include "runtime/support/text.h"

#include <sys/param.h>

enum {
    ENTRY_SIZE = 16,
    LARGEST_HEADER = 32,
    SHORT_ENTRY_SIZE = 8,
    JUMP_IN_ENTRY_END = 11 /* no further from its start */
};

struct search {
    const char *caller;
    const char *callee;
    size_t entries;
    size_t position; /* of the callee's among them, from 1 */
    uint64_t slot;   /* that also gives out its address, or 0 */
    uint64_t target;
    struct elf_symbol code;
    size_t count;
};

static void note_entry(const struct elf_relocation *relocation, void *context) {
    struct search *search = context;
    if (processor_relocation_kind(relocation->type) != RELOCATION_SLOT) {
        return;
    }
    search->entries += relocation->is_in_plt;
    if (text_equal(relocation->symbol, search->callee) && relocation->is_in_plt) {
        search->position = search->entries;
    } else if (text_equal(relocation->symbol, search->callee)) {
        search->slot = relocation->address;
    }
}

/* Where a function's address is taken too, some linkers give it an entry of another kind. */
static void find_short_entry(const struct elf_section *table, void *context) {
    struct search *search = context;
    for (size_t at = 0; search->slot != 0 && at < table->size; at += SHORT_ENTRY_SIZE) {
        if (branches_through((const unsigned char *)table->bytes + at,
                             MIN(table->size - at, JUMP_IN_ENTRY_END), table->address + at,
                             search->slot) > 0) {
            search->target = table->address + at;
        }
    }
}

/* The entries follow a header, in the order of their relocations. */
static void find_target(const struct elf_section *table, void *context) {
    struct search *search = context;
    size_t size = search->entries * ENTRY_SIZE;
    if (search->position > 0 && size <= table->size && table->size - size <= LARGEST_HEADER) {
        search->target = table->address + table->size - size + (search->position - 1) * ENTRY_SIZE;
    }
}

static void find_caller(const struct elf_symbol *symbol, void *context) {
    struct search *search = context;
    if (symbol->is_defined && symbol->is_function && text_equal(symbol->name, search->caller)) {
        search->code = *symbol;
    }
}

static void count_branches(const struct elf_section *text, void *context) {
    struct search *search = context;
    uint64_t start = search->code.address - text->address;
    if (start > text->size || search->code.size > text->size - start) {
        return;
    }
    const unsigned char *code = (const unsigned char *)text->bytes + start;
    if (search->target != 0) {
        search->count += branches_to(code, search->code.size, search->code.address, search->target);
    } else if (search->slot != 0) {
        search->count +=
            branches_through(code, search->code.size, search->code.address, search->slot);
    }
}

size_t plt_count_calls(const struct elf_file *file, const char *caller, const char *callee) {
    struct search search = {.caller = caller, .callee = callee};
    elf_file_relocations(file, note_entry, &search);
    elf_file_sections(file, ".plt", find_target, &search);
    elf_file_sections(file, ".plt.sec", find_target, &search); /* calls go here, if it is there */
    elf_file_sections(file, ".plt.got", find_short_entry, &search);
    elf_file_local_symbols(file, find_caller, &search);
    elf_file_symbols(file, SHT_DYNSYM, find_caller, &search);
    elf_file_sections(file, ".text", count_branches, &search);
    return search.count;
}
