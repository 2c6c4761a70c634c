/* The memory in which rewinding keeps its own state. It is never protected or put back, and no leak
 * checker takes the copies of pages in it for pointers. */
#ifndef RUNTIME_PLATFORM_REWIND_TAPE_H
#define RUNTIME_PLATFORM_REWIND_TAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
    uintptr_t start;
    uintptr_t end;
};

bool tape_open(void);
struct range tape_range(void);

/* Zeroed memory. What is not touched costs nothing. */
__attribute__((returns_nonnull)) void *tape_take(size_t size);

#endif
