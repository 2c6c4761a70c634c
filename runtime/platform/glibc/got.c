#include "runtime/platform/got.h"

#include "runtime/support/text.h"

#include <errno.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#if defined(__x86_64__)
enum {
    CALL_SLOT = R_X86_64_JUMP_SLOT,
    DATA_SLOT = R_X86_64_GLOB_DAT,
    POINTER = R_X86_64_64
};
#elif defined(__aarch64__)
enum {
    CALL_SLOT = R_AARCH64_JUMP_SLOT,
    DATA_SLOT = R_AARCH64_GLOB_DAT,
    POINTER = R_AARCH64_ABS64
};
#else
#error "Tine does not know this processor's relocations"
#endif

struct visit {
    const struct link_map *object;
    const char *name;
    got_visitor *visitor;
    void *context;
};

struct gnu_hash_table {
    uint32_t bucket_count;
    uint32_t first_symbol;
    uint32_t filter_size;
    uint32_t filter_shift;
    uint64_t filter[];
};

struct page_search {
    uintptr_t page;
    uintptr_t page_size;
    int protection; /* PROT_NONE until it is found */
};

uintptr_t got_dynamic_number(const struct link_map *object, Elf64_Sxword tag) {
    for (const Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

/* The dynamic linker relocates these entries, unless the section is read-only. */
static const void *dynamic_address(const struct link_map *object, Elf64_Sxword tag) {
    uintptr_t address = got_dynamic_number(object, tag);
    return (const void *)(address < object->l_addr ? object->l_addr + address : address);
}

static void visit_table(const struct visit *visit, Elf64_Sxword table_tag, Elf64_Sxword size_tag) {
    const struct link_map *object = visit->object;
    const Elf64_Rela *table = dynamic_address(object, table_tag);
    const Elf64_Sym *symbols = dynamic_address(object, DT_SYMTAB);
    const char *names = dynamic_address(object, DT_STRTAB);
    size_t count = got_dynamic_number(object, size_tag) / sizeof *table;
    for (const Elf64_Rela *entry = table; entry < table + count; entry++) {
        uint64_t type = ELF64_R_TYPE(entry->r_info);
        if ((type != CALL_SLOT && type != DATA_SLOT && type != POINTER) || entry->r_addend != 0) {
            continue;
        }
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(entry->r_info)];
        struct got_slot slot = {object, names + symbol->st_name, symbol,
                                (void **)(object->l_addr + entry->r_offset), type == POINTER};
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

/* The GNU hash table starts with a Bloom filter, in which each name sets two bits of one word. */
bool got_may_define(const struct link_map *object, const char *name) {
    if (got_dynamic_number(object, DT_GNU_HASH) == 0) {
        return true;
    }
    const struct gnu_hash_table *table = dynamic_address(object, DT_GNU_HASH);
    uint32_t hash = 5381;
    for (; *name; name++) {
        hash = hash * 33 + (unsigned char)*name;
    }
    uint64_t word = table->filter[hash / 64 % table->filter_size];
    return word >> hash % 64 & word >> (hash >> table->filter_shift) % 64 & 1;
}

static int find_protection(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    struct page_search *search = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        uintptr_t end = start + segment->p_memsz;
        if (search->page + search->page_size <= start || search->page >= end) {
            continue;
        }
        /* A last page that it fills only in part stays writable. */
        if (segment->p_type == PT_GNU_RELRO && search->page + search->page_size <= end) {
            search->protection = PROT_READ;
            break;
        }
        if (segment->p_type == PT_LOAD) {
            search->protection = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                                 (segment->p_flags & PF_X ? PROT_EXEC : 0);
        }
    }
    return search->protection != PROT_NONE;
}

int got_write(void **address, void *value) {
    uintptr_t page_size = getauxval(AT_PAGESZ);
    struct page_search search = {(uintptr_t)address & ~(page_size - 1), page_size, PROT_NONE};
    if (!dl_iterate_phdr(find_protection, &search)) {
        errno = EFAULT;
        return -1;
    }
    bool is_locked = !(search.protection & PROT_WRITE);
    void *page = (void *)search.page;
    if (is_locked && mprotect(page, page_size, search.protection | PROT_WRITE) != 0) {
        return -1;
    }
    memcpy((void *)address, (void *)&value, sizeof value);
    return is_locked ? mprotect(page, page_size, search.protection) : 0;
}
