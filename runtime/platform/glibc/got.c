#include "runtime/platform/got.h"

#include "runtime/platform/processor.h"
#include "runtime/platform/thunks.h"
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
    /* Those that name no symbol come first, and in a large library they are most. */
    size_t unnamed = table_tag == DT_RELA ? object_number(object, DT_RELACOUNT) : 0;
    for (const Elf64_Rela *entry = table + unnamed; entry < table + count; entry++) {
        enum relocation_kind kind = processor_relocation_kind(ELF64_R_TYPE(entry->r_info));
        if (kind == RELOCATION_OTHER || entry->r_addend != 0) {
            continue;
        }
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(entry->r_info)];
        struct got_slot slot = {object,
                                names + symbol->st_name,
                                symbol,
                                (void **)(object->l_addr + entry->r_offset),
                                table_tag == DT_JMPREL,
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

struct replacing {
    const struct got_change *changes;
    size_t count;
    int written; /* -1 after a failure */
};

/* It still leads to its object's PLT, which lies before the dynamic section. */
static bool awaits_binding(const struct got_slot *slot) {
    uintptr_t target = (uintptr_t)*slot->address;
    return slot->is_in_plt && slot->symbol->st_shndx == SHN_UNDEF &&
           slot->object->l_addr <= target && target < (uintptr_t)slot->object->l_ld;
}

static void replace_slot(const struct got_slot *slot, void *context) {
    struct replacing *replacing = context;
    void **address = slot->address;
    if (slot->is_initialiser) {
        return;
    }
    /* A thunk that only passes calls on stays in the slot. */
    struct thunk *thunk = thunk_find(*address);
    address = thunk && !thunk->calls ? (void **)&thunk->target : address;
    void *target = *address;
    bool is_unbound = awaits_binding(slot);
    for (size_t i = 0; target && i < replacing->count && replacing->written >= 0; i++) {
        const struct got_change *change = &replacing->changes[i];
        if (target == change->from ||
            (is_unbound && change->name && text_equal(slot->name, change->name))) {
            int status = got_write(address, change->to);
            replacing->written = status == 0 ? replacing->written + 1 : -1;
        }
    }
}

int got_replace(const struct link_map *object, const struct got_change *changes, size_t count) {
    struct replacing replacing = {changes, count, 0};
    got_visit(object, NULL, replace_slot, &replacing);
    return replacing.written;
}

static bool is_runtime(const struct link_map *object) {
    const char *name = basename(object_path(object));
    return text_starts_with(name, "libtine.so") || strstr(name, "c++.so");
}

int got_replace_from(const struct link_map *first, const struct got_change *changes, size_t count) {
    int total = 0;
    for (const struct link_map *object = first; object; object = object_next(object)) {
        int written = is_runtime(object) ? 0 : got_replace(object, changes, count);
        if (written < 0) {
            return -1;
        }
        total += written;
    }
    return total;
}
