#include "runtime/platform/got.h"

#include "runtime/platform/processor.h"
#include "runtime/support/text.h"

struct visit {
    const struct link_map *object;
    const char *name;
    got_visitor *visitor;
    void *context;
};

static void visit_table(const struct visit *visit, Elf64_Sxword table_tag, Elf64_Sxword size_tag) {
    const struct link_map *object = visit->object;
    const Elf64_Rela *table = object_address(object, table_tag);
    const Elf64_Sym *symbols = object_address(object, DT_SYMTAB);
    const char *names = object_address(object, DT_STRTAB);
    size_t count = object_number(object, size_tag) / sizeof *table;
    for (const Elf64_Rela *entry = table; entry < table + count; entry++) {
        enum relocation_kind kind = processor_relocation_kind(ELF64_R_TYPE(entry->r_info));
        if (kind == RELOCATION_OTHER || entry->r_addend != 0) {
            continue;
        }
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(entry->r_info)];
        struct got_slot slot = {object, names + symbol->st_name, symbol,
                                (void **)(object->l_addr + entry->r_offset),
                                kind == RELOCATION_POINTER};
        if (!visit->name || text_equal(slot.name, visit->name)) {
            visit->visitor(&slot, visit->context);
        }
    }
}

void got_visit(const struct link_map *object, const char *name, got_visitor *visitor,
               void *context) {
    struct visit visit = {object, name, visitor, context};
    visit_table(&visit, DT_RELA, DT_RELASZ);
    visit_table(&visit, DT_JMPREL, DT_PLTRELSZ);
}

static void note_slot(const struct got_slot *slot, void *is_found) {
    (void)slot;
    *(bool *)is_found = true;
}

bool got_has_slot(const struct link_map *object, const char *name) {
    bool is_found = false;
    if (object_may_use(object, name)) {
        got_visit(object, name, note_slot, &is_found);
    }
    return is_found;
}

int got_write(void **address, void *value) {
    return object_write((void *)address, (void *)&value, sizeof value);
}
