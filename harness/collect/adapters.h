/* The adapters that are installed or given as plugins, and the signs by which each knows its
 * framework. <tine/adapter.h> says what the signs mean. */
#ifndef HARNESS_COLLECT_ADAPTERS_H
#define HARNESS_COLLECT_ADAPTERS_H

#include "harness/binary/elf.h"
#include "harness/settings/settings.h"

enum sign {
    SIGN_RUNS,
    SIGN_ADDS,
    SIGN_ASSERTS,
    SIGN_NEEDS,
    SIGN_COUNT
};

struct adapter {
    const char *path;
    const char *name;
    string_list patterns[SIGN_COUNT];
    string_list texts;
};

/* The adapter to which the symbol shows that its framework is there, or NULL. */
const struct adapter *adapter_shown_by(const struct settings *settings, const char *symbol);

/* The one whose texts a file holds, or NULL. */
const struct adapter *adapter_mentioned_in(const struct settings *settings,
                                           const struct elf_file *file);

bool adapter_matches(const struct adapter *adapter, enum sign sign, const char *symbol);

#endif
