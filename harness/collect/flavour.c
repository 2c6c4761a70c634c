#include "harness/collect/flavour.h"

#include "harness/paths.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"
#include <stdlib.h>
#include <sys/param.h>

enum {
    FIRST_RUNTIME_BIT = SANITIZER_COUNT + 2,
    MOST_RUNTIMES = 32 - FIRST_RUNTIME_BIT
};

/* Either a library that a file links, or whatever comes with a version of clang. */
struct runtime {
    enum sanitizer sanitizer;
    const char *library;
    int clang_version;
};

static const struct {
    const char *name;
    const char *symbol_prefix;
    const char *gcc_library;
    const char *clang_library;
} sanitizers[SANITIZER_COUNT] = {
    [SANITIZER_ADDRESS] = {"asan", "__asan_", "libasan.so", "libclang_rt.asan"},
    [SANITIZER_THREAD] = {"tsan", "__tsan_", "libtsan.so", "libclang_rt.tsan"},
    [SANITIZER_LEAK] = {"lsan", "__lsan_", "liblsan.so", "libclang_rt.lsan"},
    [SANITIZER_MEMORY] = {"msan", "__msan_", "libmsan.so", "libclang_rt.msan"},
    [SANITIZER_UNDEFINED] = {"ubsan", "__ubsan_", "libubsan.so", "libclang_rt.ubsan"},
};

/* Each has a bit of the mask, after the fixed ones. */
static LIST(struct runtime) runtimes;
static struct map flavours_by_library;

const char *sanitizer_name(enum sanitizer sanitizer) {
    return sanitizers[sanitizer].name;
}

const char *flavour_runtime(uint32_t flavour, enum sanitizer sanitizer) {
    for (size_t i = 0; i < runtimes.count; i++) {
        if (flavour >> (FIRST_RUNTIME_BIT + i) & 1 && runtimes.items[i].sanitizer == sanitizer) {
            return runtimes.items[i].library;
        }
    }
    return NULL;
}

int flavour_clang_version(uint32_t flavour) {
    int newest = 0;
    for (size_t i = 0; i < runtimes.count; i++) {
        if (flavour >> (FIRST_RUNTIME_BIT + i) & 1) {
            newest = MAX(newest, runtimes.items[i].clang_version);
        }
    }
    return newest;
}

static bool is_same_runtime(struct runtime left, struct runtime right) {
    return left.clang_version == right.clang_version && text_equal(left.library, right.library);
}

static uint32_t flavour_of_runtime(struct runtime runtime) {
    size_t index = 0;
    while (index < runtimes.count && !is_same_runtime(runtimes.items[index], runtime)) {
        index++;
    }
    if (index == MOST_RUNTIMES) {
        harness_exit(TINE_EXIT_USAGE, "the suites link more than %d different sanitizer runtimes",
                     MOST_RUNTIMES);
    }
    if (index == runtimes.count) {
        LIST_ADD(lasting, &runtimes, runtime);
    }
    return 1U << (FIRST_RUNTIME_BIT + index);
}

/* A weak reference only asks whether a sanitizer happens to be there. */
static void note_symbol(const struct elf_symbol *symbol, void *context) {
    uint32_t *flavour = context;
    for (size_t i = 0; !symbol->is_defined && !symbol->is_weak && i < SANITIZER_COUNT; i++) {
        *flavour |= (uint32_t)text_starts_with(symbol->name, sanitizers[i].symbol_prefix) << i;
    }
}

uint32_t flavour_of_file(const char *path) {
    uint32_t *flavour = NULL;
    if (MAP_MAKE(&flavour, lasting, &flavours_by_library, path)) {
        struct elf_file file;
        if (!elf_file_open(&file, path)) {
            struct linkage linkage = linkage_of_file(&file, path, NULL);
            *flavour = flavour_read(&file, &linkage);
            elf_file_close(&file);
        }
    }
    return *flavour;
}

/* `library` is a path, or the bare name of one of the system's. */
static uint32_t flavour_of_library(const char *library) {
    const char *name = path_name(library);
    for (enum sanitizer i = 0; i < SANITIZER_COUNT; i++) {
        if (text_starts_with(name, sanitizers[i].gcc_library) ||
            text_starts_with(name, sanitizers[i].clang_library)) {
            return 1U << i | flavour_of_runtime((struct runtime){i, library, 0});
        }
    }
    return name == library || linkage_is_in_host(name) ? 0 : flavour_of_file(library);
}

uint32_t flavour_linked_into(const struct elf_file *file) {
    for (enum sanitizer i = 0; i < SANITIZER_UNDEFINED; i++) {
        if (elf_file_exports(file, arena_format(lasting, "%sinit", sanitizers[i].symbol_prefix))) {
            return 1U << i;
        }
    }
    return 1U << SANITIZER_UNDEFINED;
}

/* The section holds the name of each compiler that had a part in the file. */
static void note_clang_versions(const struct elf_section *section, void *context) {
    static const char mark[] = "clang version ";
    uint32_t *flavour = context;
    const char *names = arena_copy(lasting, section->bytes, section->size);
    for (const char *name = names; name < names + section->size; name += strlen(name) + 1) {
        const char *found = strstr(name, mark);
        int version = found ? (int)strtol(found + strlen(mark), NULL, 10) : 0;
        if (version > 0) {
            *flavour |= flavour_of_runtime((struct runtime){SANITIZER_COUNT, "", version});
        }
    }
}

uint32_t flavour_read(const struct elf_file *file, const struct linkage *linkage) {
    uint32_t flavour = 0;
    elf_file_symbols(file, SHT_DYNSYM, note_symbol, &flavour);
    if (flavour != 0) {
        elf_file_sections(file, ".comment", note_clang_versions, &flavour);
    }
    flavour |= elf_file_needs_executable_stack(file) ? FLAVOUR_EXECUTABLE_STACK : 0;
    for (size_t i = 0; i < linkage->own.count; i++) {
        flavour |= flavour_of_library(linkage->own.items[i]);
    }
    for (size_t i = 0; i < linkage->system.count; i++) {
        flavour |= flavour_of_library(linkage->system.items[i]);
    }
    return flavour;
}
