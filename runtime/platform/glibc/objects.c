#include "runtime/platform/objects.h"

#include "runtime/support/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>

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

struct place_search {
    uintptr_t address;
    struct object_place place;
};

static const char *program_path = "";

static const char *path_of(const char *name) {
    return *name ? name : program_path;
}

/* The debuggers' list, since dl_iterate_phdr() would write to a page for its lock. */
const struct link_map *object_first(void) {
    return _r_debug.r_map;
}

const struct link_map *object_next(const struct link_map *object) {
    return object->l_next;
}

const struct link_map *object_last(void) {
    const struct link_map *object = object_first();
    while (object->l_next) {
        object = object->l_next;
    }
    return object;
}

const struct link_map *object_open(const char *path) {
    for (const struct link_map *known = object_first(); known; known = object_next(known)) {
        if (text_equal(known->l_name, path)) {
            return known;
        }
    }
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    struct link_map *object = NULL;
    return handle && dlinfo(handle, RTLD_DI_LINKMAP, &object) == 0 ? object : NULL;
}

const char *object_path(const struct link_map *object) {
    return path_of(object->l_name);
}

void object_name_program(const char *path) {
    program_path = path;
}

bool object_is_support(const struct link_map *object) {
    static const char *const starts[] = {"libtine.so",  "libtine-",   "libm.so",    "libgcc_s.so",
                                         "libubsan.so", "libc.so",    "ld-linux",   "linux-vdso",
                                         "libasan.so",  "liblsan.so", "libtsan.so", "libclang_rt."};
    const char *name = basename(object->l_name);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (text_starts_with(name, starts[i])) {
            return true;
        }
    }
    return false;
}

char *object_base(const struct link_map *object) {
    return (char *)object->l_addr;
}

const void *object_header(const struct link_map *object) {
    Dl_info info;
    return dladdr(object->l_ld, &info) ? info.dli_fbase : NULL;
}

static int find_place(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    struct place_search *search = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz) {
            search->place = (struct object_place){path_of(object->dlpi_name), object->dlpi_addr,
                                                  (const char *)start, segment->p_memsz};
            return 1;
        }
    }
    return 0;
}

struct object_place object_place_of(uintptr_t address) {
    struct place_search search = {.address = address};
    dl_iterate_phdr(find_place, &search);
    return search.place;
}

static const Elf64_Dyn *find_entry(const struct link_map *object, int64_t tag) {
    for (const Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry;
        }
    }
    return NULL;
}

/* dladdr() would also go through all of the object's symbols. */
const struct link_map *object_at(const void *address) {
    struct object_place place = object_place_of((uintptr_t)address);
    const struct link_map *object = place.path ? object_first() : NULL;
    while (object && object->l_addr != place.base) {
        object = object->l_next;
    }
    return object;
}

uintptr_t object_number(const struct link_map *object, int64_t tag) {
    const Elf64_Dyn *entry = find_entry(object, tag);
    return entry ? entry->d_un.d_val : 0;
}

/* The dynamic linker relocates the entries of its tables, unless they are read-only, but never
 * those of constructors and destructors. These may exceed the base, which under valgrind is a
 * megabyte. */
const void *object_address(const struct link_map *object, int64_t tag) {
    uintptr_t value = object_number(object, tag);
    bool is_relative =
        tag == DT_INIT || tag == DT_INIT_ARRAY || tag == DT_FINI_ARRAY || value < object->l_addr;
    return (const void *)(value != 0 && is_relative ? object->l_addr + value : value);
}

/* The table has a Bloom filter, in which each name sets two bits of one word. Then come the
 * buckets, and each symbol's hash, whose lowest bit marks the end of a bucket. */
static const Elf64_Sym *find_export(const struct link_map *object,
                                    const struct gnu_hash_table *table, const char *name) {
    uint32_t hash = 5381;
    for (const char *next = name; *next; next++) {
        hash = hash * 33 + (unsigned char)*next;
    }
    uint64_t word = table->filter[hash / 64 % table->filter_size];
    if (!(word >> hash % 64 & word >> (hash >> table->filter_shift) % 64 & 1)) {
        return NULL;
    }
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_size);
    const uint32_t *hashes = buckets + table->bucket_count;
    const Elf64_Sym *symbols = object_address(object, DT_SYMTAB);
    const char *names = object_address(object, DT_STRTAB);
    uint32_t index = buckets[hash % table->bucket_count];
    while (index > 0 && !text_equal(names + symbols[index].st_name, name)) {
        index = hashes[index - table->first_symbol] & 1 ? 0 : index + 1;
    }
    return index > 0 ? &symbols[index] : NULL;
}

bool object_may_define(const struct link_map *object, const char *name) {
    const struct gnu_hash_table *table = object_address(object, DT_GNU_HASH);
    return !table || find_export(object, table, name);
}

bool object_may_use(const struct link_map *object, const char *name) {
    const char *names = object_address(object, DT_STRTAB);
    return names && memmem(names, object_number(object, DT_STRSZ), name, strlen(name) + 1);
}

/* A library that came in as a dependency is no handle for dlsym() until it is opened by name. */
static void *ask_linker(const struct link_map *object, const char *name) {
    void *handle = dlopen(*object->l_name ? object->l_name : NULL, RTLD_LAZY | RTLD_NOLOAD);
    void *address = handle ? dlsym(handle, name) : NULL;
    if (!address) {
        (void)dlerror(); /* users' code would find the message */
    }
    return object_at(address) == object ? address : NULL;
}

/* The dynamic linker allocates, so it is asked only what is not plain to see. */
void *object_own_symbol(const struct link_map *object, const char *name) {
    const struct gnu_hash_table *table = object_address(object, DT_GNU_HASH);
    const Elf64_Sym *symbol = table ? find_export(object, table, name) : NULL;
    if (table && !symbol) {
        return NULL;
    }
    bool is_plain = symbol && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
                    symbol->st_shndx != SHN_UNDEF && !find_entry(object, DT_VERDEF);
    return is_plain ? object_base(object) + symbol->st_value : ask_linker(object, name);
}

size_t object_symbol_size(const void *address) {
    Dl_info info;
    void *symbol = NULL;
    return dladdr1(address, &info, &symbol, RTLD_DL_SYMENT) && symbol
               ? ((const Elf64_Sym *)symbol)->st_size
               : 0;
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

/* Code stays executable meanwhile, since the page may hold what is running. */
static int write_in_page(struct page_search *search, char *address, const char *bytes,
                         size_t size) {
    if (!dl_iterate_phdr(find_protection, search)) {
        errno = EFAULT;
        return -1;
    }
    bool is_locked = !(search->protection & PROT_WRITE);
    void *page = (void *)search->page;
    if (is_locked && mprotect(page, search->page_size, search->protection | PROT_WRITE) != 0) {
        return -1;
    }
    memcpy(address, bytes, size);
    if (search->protection & PROT_EXEC) {
        __builtin___clear_cache(address, address + size);
    }
    return is_locked ? mprotect(page, search->page_size, search->protection) : 0;
}

int object_write(void *address, const void *bytes, size_t size) {
    uintptr_t page_size = getauxval(AT_PAGESZ);
    for (size_t done = 0; done < size;) {
        uintptr_t next = (uintptr_t)address + done;
        struct page_search search = {next & ~(page_size - 1), page_size, PROT_NONE};
        size_t part = MIN(size - done, search.page + page_size - next);
        if (write_in_page(&search, (char *)next, (const char *)bytes + done, part) != 0) {
            return -1;
        }
        done += part;
    }
    return 0;
}
