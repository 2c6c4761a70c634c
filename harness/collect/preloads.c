#include "harness/collect/preloads.h"

#include "harness/collect/linkage.h"
#include "harness/paths.h"
#include "runtime/platform/got.h"
#include "runtime/support/text.h"

#include <unistd.h>

enum {
    /* A program that has started has about 1.5 KB of such room left, for all that it loads. */
    LARGEST_LATE_TLS = 512
};

/* Names with an underscore first are the toolchain's own. */
static void note_slot(const struct got_slot *slot, void *names) {
    if (*slot->name && *slot->name != '_') {
        map_set(lasting, names, slot->name, names);
    }
}

/* The runner's libc is the host's, and what it lets a program replace, it reaches through a slot.
 */
static bool is_seen_by_libc(const char *name) {
    static struct map names;
    if (names.count == 0) {
        got_visit(object_at((void *)getpid), NULL, note_slot, &names);
    }
    return map_get(&names, name) != NULL;
}

static void note_symbol(const struct elf_symbol *symbol, void *is_needed) {
    *(bool *)is_needed |= symbol->is_defined && is_seen_by_libc(symbol->name);
}

static bool library_must_come_first(const char *path) {
    static struct map known;
    bool *is_needed = NULL;
    struct elf_file file;
    if (MAP_MAKE(&is_needed, lasting, &known, path)) {
        if (!linkage_is_in_host(path_name(path)) && !elf_file_open(&file, path)) {
            *is_needed = elf_file_static_tls(&file) > LARGEST_LATE_TLS;
            elf_file_symbols(&file, SHT_DYNSYM, note_symbol, is_needed);
            elf_file_close(&file);
        }
    }
    return *is_needed;
}

static bool must_come_first(const struct reading *reading) {
    bool is_needed = elf_file_static_tls(&reading->file) > LARGEST_LATE_TLS;
    for (size_t i = 0; i < reading->functions.count; i++) {
        is_needed |= !reading->functions.items[i].test &&
                     is_seen_by_libc(reading->functions.items[i].symbol.name);
    }
    for (size_t i = 0; i < reading->module->variables.count; i++) {
        is_needed |= is_seen_by_libc(reading->module->variables.items[i]);
    }
    return is_needed;
}

/* Installed libraries are not read, so these are known by name. */
static bool is_allocator(const char *name) {
    return TEXT_MATCHES_ANY(text_starts_with, name, "libjemalloc.so", "libtcmalloc", "libmimalloc");
}

void preloads_read(struct reading *reading) {
    struct module *module = reading->module;
    bool is_needed = must_come_first(reading);
    for (size_t i = 0; i < reading->linkage.own.count; i++) {
        if (library_must_come_first(reading->linkage.own.items[i])) {
            LIST_ADD(lasting, &module->preloaded, reading->linkage.own.items[i]);
        }
    }
    for (size_t i = 0; i < reading->linkage.system.count; i++) {
        if (is_allocator(reading->linkage.system.items[i])) {
            LIST_ADD(lasting, &module->preloaded, reading->linkage.system.items[i]);
        }
    }
    if (is_needed) {
        LIST_ADD(lasting, &module->preloaded, module->path);
    }
}
