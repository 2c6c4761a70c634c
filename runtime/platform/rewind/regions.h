/* The mappings that the process had before its first case. */
#ifndef RUNTIME_PLATFORM_REWIND_REGIONS_H
#define RUNTIME_PLATFORM_REWIND_REGIONS_H

#include "runtime/platform/rewind/tape.h"

struct region {
    struct range range;
    int protection;
    bool is_private;
    bool is_anonymous;
    bool is_stack; /* it grows downwards */
};

bool regions_read(void);

/* In the order of their addresses. */
const struct region *regions_begin(void);
const struct region *regions_end(void);

/* The first that overlaps the range, or NULL. */
const struct region *regions_overlapping(struct range range);

/* The one that holds all of the range, or NULL. */
const struct region *regions_holding(struct range range);

/* Even in a readable region a page may fault: past the end of a file, or under a protection key. */
bool regions_can_read(uintptr_t address);

/* Copies what an argument of a system call points to. Returns false if that might fault. */
bool regions_peek(void *out, uintptr_t address, size_t size);

/* Whether there is a sanitizer's address space, or a fixture's of like size, to fork. */
bool regions_are_vast(void);

#endif
