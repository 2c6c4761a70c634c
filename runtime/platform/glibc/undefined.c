/* The loader takes definitions only from files, so one is written, with absolute symbols alone. */
#include "runtime/platform/undefined.h"

#include "runtime/support/arena.h"
#include "runtime/support/buffer.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#define LIBRARY_PREFIX "tine-undefined-"

enum {
    MOST_UNDEFINED = 2048,
    ROOM_FOR_EACH = 16 << 10, /* a variable's members and items lie past its address */
    DYNAMIC_ENTRIES = 6
};

struct library_head {
    Elf64_Ehdr file;
    Elf64_Phdr segments[3];
    Elf64_Dyn dynamic[DYNAMIC_ENTRIES];
    uint32_t bucket_count;
    uint32_t symbol_count;
    uint32_t bucket;
    uint32_t first_chain; /* that of the null symbol; the others' follow */
};

static struct arena memory;
static LIST(const char *) names;
static char *region;

const char *undefined_name_at(const void *address) {
    size_t index = ((uintptr_t)address - (uintptr_t)region) / ROOM_FOR_EACH;
    return index < names.count ? names.items[index] : NULL;
}

bool undefined_are_in(const struct link_map *object) {
    return strstr(object_path(object), "/" LIBRARY_PREFIX) != NULL;
}

static struct library_head head_of(size_t count, size_t symbols_at, size_t names_at, size_t size) {
    size_t dynamic_at = offsetof(struct library_head, dynamic);
    size_t dynamic_size = DYNAMIC_ENTRIES * sizeof(Elf64_Dyn);
    struct library_head head = {
        .file = *(const Elf64_Ehdr *)object_header(object_at((void *)head_of)),
        .segments = {{PT_LOAD, PF_R | PF_W, 0, 0, 0, size, size, getauxval(AT_PAGESZ)},
                     {PT_DYNAMIC, PF_R | PF_W, dynamic_at, dynamic_at, 0, dynamic_size,
                      dynamic_size, sizeof(uint64_t)},
                     {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W}},
        .dynamic = {{DT_HASH, {offsetof(struct library_head, bucket_count)}},
                    {DT_SYMTAB, {symbols_at}},
                    {DT_SYMENT, {sizeof(Elf64_Sym)}},
                    {DT_STRTAB, {names_at}},
                    {DT_STRSZ, {size - names_at}}},
        .bucket_count = 1,
        .symbol_count = (uint32_t)count + 1,
        .bucket = (uint32_t)count,
    };
    head.file.e_phoff = offsetof(struct library_head, segments);
    head.file.e_phnum = COUNT_OF(head.segments);
    head.file.e_shoff = head.file.e_shnum = head.file.e_shstrndx = 0;
    return head;
}

/* Its hash table is one chain, from the last symbol to the first. */
static void write_library(struct buffer *out, size_t first) {
    size_t count = names.count - first;
    buffer_repeat(out, '\0', sizeof(struct library_head));
    for (uint32_t earlier = 0; earlier < count + count % 2; earlier++) {
        buffer_add(out, &earlier, sizeof earlier);
    }
    size_t symbols_at = out->size;
    buffer_repeat(out, '\0', sizeof(Elf64_Sym));
    Elf64_Sym symbol = {1, ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE), .st_shndx = SHN_ABS};
    for (size_t i = first; i < names.count; i++) {
        symbol.st_value = (uintptr_t)region + i * ROOM_FOR_EACH;
        buffer_add(out, &symbol, sizeof symbol);
        symbol.st_name += strlen(names.items[i]) + 1;
    }
    size_t names_at = out->size;
    buffer_add_char(out, '\0');
    for (size_t i = first; i < names.count; i++) {
        buffer_add(out, names.items[i], strlen(names.items[i]) + 1);
    }
    struct library_head head = head_of(count, symbols_at, names_at, out->size);
    memcpy(out->bytes, &head, sizeof head);
}

/* Defines the names from `first` on. Returns a handle, or NULL. */
static void *define_names(size_t first) {
    const char *folder = getenv("TMPDIR");
    char *path =
        arena_format(&memory, "%s/" LIBRARY_PREFIX "XXXXXX", folder && *folder ? folder : "/tmp");
    int fd = mkstemp(path);
    if (fd < 0) {
        return NULL;
    }
    struct buffer bytes = {0};
    write_library(&bytes, first);
    bool is_written = file_write_all(fd, bytes.bytes, bytes.size) == 0;
    buffer_dispose(&bytes);
    void *library = close(fd) == 0 && is_written ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    (void)unlink(path); /* at worst a small file is left */
    return library;
}

/* Without a symbol of Tine's, of a compiler's runtime or of one version, the build is wrong. */
static bool add_name(const char *problem) {
    static const char mark[] = ": undefined symbol: ";
    const char *name = strstr(problem, mark);
    name = name ? name + strlen(mark) : "";
    bool is_reserved = text_starts_with(name, "tine_") || text_starts_with(name, "__");
    bool is_again = names.count > 0 && text_equal(names.items[names.count - 1], name);
    if (!*name || is_reserved || is_again || strchr(name, ',') || names.count == MOST_UNDEFINED) {
        return false;
    }
    if (!region) {
        void *mapped = mmap(NULL, (size_t)MOST_UNDEFINED * ROOM_FOR_EACH, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapped == MAP_FAILED) {
            return false;
        }
        region = mapped;
    }
    LIST_ADD(&memory, &names, name);
    return true;
}

/* The loader names one symbol at each try, and has run no constructor by then. */
void *undefined_open(const char **problem, const char *path, int flags) {
    size_t first = names.count;
    void *definitions = NULL;
    for (;;) {
        void *handle = dlopen(path, flags);
        *problem = handle ? NULL : arena_string(&memory, dlerror());
        if (handle || !add_name(*problem) || (definitions && dlclose(definitions) != 0)) {
            return handle;
        }
        definitions = define_names(first);
        if (!definitions) {
            return NULL;
        }
    }
}
