#include "runtime/coverage/counters.h"

#include "runtime/coverage/bank.h"
#include "runtime/coverage/libgcov.h"
#include "runtime/support/text.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file behind a loaded object. The runtimes' symbols are often local, so dlsym() is no help. */
struct image {
    const char *bytes;
    size_t size;
    uintptr_t base;
    struct buffer *clang_arrays; /* to append to, or NULL */
};

static const void *image_at(const struct image *image, size_t offset, size_t size) {
    return offset <= image->size && size <= image->size - offset ? image->bytes + offset : NULL;
}

static void take_symbol(struct counters *out, const struct image *image, const char *name,
                        const Elf64_Sym *symbol) {
    void *address = (void *)(image->base + symbol->st_value);
    if (image->clang_arrays && text_starts_with(name, "__llvm_gcov_ctr")) {
        struct count_array array = {address, symbol->st_size / sizeof *array.values};
        buffer_add(image->clang_arrays, &array, sizeof array);
    } else if (text_equal(name, "__gcov_dump")) {
        out->clang_dump = (routine *)address;
    } else if (text_equal(name, "__gcov_reset")) {
        out->clang_reset = (routine *)address;
    } else if (text_equal(name, "llvm_delete_reset_function_list")) {
        out->clang_exit_handler = (routine *)address;
    } else if (text_equal(name, "__gcov_exit")) {
        out->gcc_exit = (routine *)address;
    } else if (text_equal(name, "__gcov_root")) {
        out->gcc_root = address;
    } else if (text_equal(name, "__gcov_master")) {
        out->gcc_master = address;
    }
}

static void read_table(struct counters *out, const struct image *image, const Elf64_Shdr *table,
                       const Elf64_Shdr *strings) {
    const Elf64_Sym *symbols = image_at(image, table->sh_offset, table->sh_size);
    const char *names = image_at(image, strings->sh_offset, strings->sh_size);
    if (!symbols || !names || strings->sh_size == 0 || names[strings->sh_size - 1] != '\0') {
        return;
    }
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF && symbols[i].st_name < strings->sh_size) {
            take_symbol(out, image, names + symbols[i].st_name, &symbols[i]);
        }
    }
}

/* A file that has been rebuilt since it was loaded would give wrong addresses. */
static bool is_image_of(const struct image *image, const struct link_map *object) {
    const Elf64_Ehdr *loaded = object_header(object);
    if (!loaded) {
        return false;
    }
    size_t size = loaded->e_phoff + loaded->e_phnum * sizeof(Elf64_Phdr);
    return image_at(image, 0, size) && memcmp(image->bytes, loaded, size) == 0;
}

static void read_symbols(struct counters *out, const struct image *image) {
    const Elf64_Ehdr *header = (const void *)image->bytes;
    const Elf64_Shdr *sections =
        image_at(image, header->e_shoff, header->e_shnum * sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum; i++) {
        bool is_table = sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM;
        if (is_table && sections[i].sh_link < header->e_shnum) {
            read_table(out, image, &sections[i], &sections[sections[i].sh_link]);
        }
    }
    /* gcc's routines of the same names are there only if the user's code calls them. */
    if (out->gcc_root || out->gcc_master || !out->clang_reset) {
        out->clang_dump = NULL;
        out->clang_reset = NULL;
    }
}

static void read_file(struct counters *out, const struct link_map *object,
                      struct buffer *clang_arrays) {
    int fd = open(object_path(object), O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return;
    }
    struct stat status;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (bytes == MAP_FAILED) {
        return;
    }
    const struct image image = {bytes, size, (uintptr_t)object_base(object), clang_arrays};
    if (is_image_of(&image, object)) {
        read_symbols(out, &image);
    }
    munmap(bytes, size);
}

bool counters_find(struct counters *out, const struct link_map *object) {
    *out = (struct counters){.object = object};
    /* Both runtimes make folders, which few other files do; the rest are spared all system calls.
     */
    if (object_may_use(object, "mkdir")) {
        read_file(out, object, NULL);
    }
    out->destructors = object_address(object, DT_FINI_ARRAY);
    out->destructor_count = object_number(object, DT_FINI_ARRAYSZ) / sizeof *out->destructors;
    return out->clang_dump || out->gcc_root || out->gcc_master;
}

bool counters_can_reset(const struct counters *counters) {
    return libgcov_is_known(counters->gcc_root) &&
           libgcov_is_known(counters->gcc_master ? counters->gcc_master->roots : NULL);
}

void counters_reset(const struct counters *counters) {
    if (counters->clang_reset) {
        counters->clang_reset();
    }
    libgcov_reset(counters->gcc_root);
    libgcov_reset(counters->gcc_master ? counters->gcc_master->roots : NULL);
}

void counters_write(const struct counters *counters) {
    if (counters->clang_dump) {
        /* Files may share one list, and would then write each other's counts a second time. */
        counters->clang_dump();
        counters->clang_reset();
    } else if (counters->gcc_exit) {
        counters->gcc_exit();
    } else {
        /* In a stripped file, the only way to that routine is through the destructors. */
        for (size_t i = counters->destructor_count; i-- > 0;) {
            counters->destructors[i]();
        }
    }
}

bool counters_list(struct buffer *arrays, const struct counters *counters) {
    if (counters->clang_dump) {
        size_t earlier = arrays->size;
        read_file(&(struct counters){0}, counters->object, arrays);
        return arrays->size > earlier;
    }
    const struct gcov_master *master = counters->gcc_master;
    return libgcov_list(arrays, counters->gcc_root) &&
           (counters->gcc_root || libgcov_list(arrays, master ? master->roots : NULL));
}
