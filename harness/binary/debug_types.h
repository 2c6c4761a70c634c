/* What DWARF tells of types. */
#ifndef HARNESS_BINARY_DEBUG_TYPES_H
#define HARNESS_BINARY_DEBUG_TYPES_H

#include "harness/binary/debug_info.h"
#include "runtime/protocol/types.h"

/* A static pointer that a macro declares only so that its type is in the debug info. */
struct type_probe {
    uint64_t address;
    const struct data_type *type; /* that it points to */
};

struct probed_types {
    type_list types;
    LIST(struct type_probe) probes;
};

/* Finds the probes of that name. All lasts for the run. */
struct probed_types debug_types_probe(struct Dwarf *debug_info, const char *name);

#endif
