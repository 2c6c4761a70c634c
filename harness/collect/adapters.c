#include "harness/collect/adapters.h"

#include "harness/paths.h"
#include "runtime/support/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <tine/adapter.h>

enum {
    FIELD_COUNT = 1 + SIGN_COUNT + 1
};

struct opening {
    const char *pattern;
    const struct adapter *adapter;
};

/* Every symbol of every suite is looked up, so the signs are sorted by their first letters. */
static LIST(struct opening) openings[UCHAR_MAX + 1];
static LIST(const struct adapter *) adapters;
static bool are_read;

static bool matches(const char *pattern, const char *symbol) {
    if (*pattern == '*') {
        return text_ends_with(symbol, pattern + 1);
    }
    while (*pattern && *pattern == *symbol) {
        pattern++;
        symbol++;
    }
    return *pattern == '*' || *pattern == *symbol;
}

/* An ending alone, which could be anyone's, shows no framework. */
static void index_signs(const struct adapter *adapter) {
    for (enum sign sign = 0; sign < SIGN_NEEDS; sign++) {
        for (size_t i = 0; i < adapter->patterns[sign].count; i++) {
            const char *pattern = adapter->patterns[sign].items[i];
            LIST_ADD(lasting, &openings[(unsigned char)*pattern], {pattern, adapter});
        }
    }
}

static void read_record(const struct elf_section *section, void *path) {
    const char *fields[FIELD_COUNT];
    const char *next = section->bytes;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        fields[i] = next;
        next = memchr(next, '\0', (size_t)(section->bytes + section->size - next));
        if (!next++) {
            harness_exit(TINE_EXIT_USAGE, "the record of the adapter %s is damaged; rebuild it",
                         (const char *)path);
        }
    }
    struct adapter *adapter = ARENA_NEW(lasting, struct adapter);
    adapter->path = path;
    adapter->name = arena_string(lasting, fields[0]);
    for (enum sign sign = 0; sign < SIGN_COUNT; sign++) {
        adapter->patterns[sign] = string_split(fields[1 + sign], " ");
    }
    adapter->texts = string_split(fields[FIELD_COUNT - 1], "|");
    index_signs(adapter);
    LIST_ADD(lasting, &adapters, adapter);
}

/* Returns what is wrong with the file, or NULL. */
static const char *read_file(const char *path) {
    struct elf_file file;
    const char *problem = elf_file_open(&file, path);
    if (!problem) {
        elf_file_sections(&file, TINE_ADAPTER_SECTION, read_record, (void *)path);
        elf_file_close(&file);
    }
    return problem;
}

static int is_library(const struct dirent *entry) {
    return text_ends_with(entry->d_name, ".so");
}

/* Without an adapter, its framework's programs would be passed over in silence. */
static void read_installed(void) {
    const char *folder = harness_installed("lib/tine/adapters");
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_library, alphasort);
    if (count < 0) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot read %s: %s", folder, strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        const char *path = path_absolute(folder, entries[i]->d_name);
        const char *problem = read_file(path);
        if (problem) {
            harness_exit(TINE_EXIT_INTERNAL, "the adapter %s %s", path, problem);
        }
        free(entries[i]);
    }
    free(entries);
}

/* Plugins come first, so that one can take over a framework. */
static void read_all(const struct settings *settings) {
    are_read = true;
    for (size_t i = 0; i < settings->plugins.count; i++) {
        (void)read_file(settings->plugins.items[i].path); /* collection tells what is wrong */
    }
    read_installed();
}

const struct adapter *adapter_shown_by(const struct settings *settings, const char *symbol) {
    if (!are_read) {
        read_all(settings);
    }
    size_t letter = (unsigned char)*symbol;
    for (size_t i = 0; i < openings[letter].count; i++) {
        if (matches(openings[letter].items[i].pattern, symbol)) {
            return openings[letter].items[i].adapter;
        }
    }
    return NULL;
}

static bool holds_all(const struct elf_file *file, const string_list *texts) {
    for (size_t i = 0; i < texts->count; i++) {
        if (!elf_file_section_has(file, ".rodata", texts->items[i])) {
            return false;
        }
    }
    return texts->count > 0;
}

const struct adapter *adapter_mentioned_in(const struct settings *settings,
                                           const struct elf_file *file) {
    if (!are_read) {
        read_all(settings);
    }
    for (size_t i = 0; i < adapters.count; i++) {
        if (holds_all(file, &adapters.items[i]->texts)) {
            return adapters.items[i];
        }
    }
    return NULL;
}

bool adapter_matches(const struct adapter *adapter, enum sign sign, const char *symbol) {
    for (size_t i = 0; i < adapter->patterns[sign].count; i++) {
        if (matches(adapter->patterns[sign].items[i], symbol)) {
            return true;
        }
    }
    return false;
}
