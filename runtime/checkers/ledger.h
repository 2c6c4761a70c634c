/* The blocks that are allocated now, as a sanitizer's allocator tells of them. */
#ifndef RUNTIME_CHECKERS_LEDGER_H
#define RUNTIME_CHECKERS_LEDGER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct block {
    uintptr_t start;
    size_t size;
    struct block *children[2];

    /* For whoever walks the blocks; zero in a new one. */
    uint64_t mark;
    struct block *next;
};

void tine_ledger_add(uintptr_t start, size_t size);
void tine_ledger_remove(uintptr_t start);

/* Whether it has every block. It is given up for good once a thread has been started, or once it
 * has cost more between two of these calls than the searches for leaks would that it can spare. */
bool ledger_is_complete(void);

size_t ledger_count(void);

/* No block lies outside these addresses. */
void ledger_bounds(uintptr_t *lowest, uintptr_t *end);

/* The block that holds the address, or NULL. */
struct block *ledger_find(uintptr_t address);

/* Whether a block is known to hold the address, and to start before it. */
bool ledger_has_inside(uintptr_t address);

#endif
