/* The suites, conftests and plugins that this process has loaded. */
#ifndef RUNTIME_CASE_MODULES_H
#define RUNTIME_CASE_MODULES_H

#include "runtime/platform/objects.h"
#include "runtime/protocol/wire.h"

struct module {
    uint64_t key;
    const struct link_map *object;
    char *base;
    const char *moved_from; /* the folder that held its project when it was compiled, or "" */
    const char *moved_to;
    struct wire source_folders; /* strings: where its relative source paths may start */
    struct module *earlier;
};

void module_add(struct module *module);

/* NULL if it is not loaded. */
const struct module *module_find(uint64_t key);

/* The same for one that must be. */
const struct module *module_by_key(uint64_t key);

/* The first object of users' code, which all others follow; NULL if there is none yet. */
const struct link_map *module_first_object(void);

/* The module that holds the address, or else the latest. */
const struct module *module_at(const void *address);

#endif
