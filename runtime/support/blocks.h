/* The memory of buffers and arenas. The first few blocks do not come from malloc(), since under a
 * sanitizer the first use of each size costs more than a small test, and makes each fork dearer. */
#ifndef RUNTIME_SUPPORT_BLOCKS_H
#define RUNTIME_SUPPORT_BLOCKS_H

#include <stddef.h>

/* As realloc(), with the block's present size. It cannot fail. */
__attribute__((returns_nonnull)) void *block_grow(void *block, size_t size, size_t new_size);

/* Returns the block, or a copy in its place, for free(). */
__attribute__((returns_nonnull)) void *block_for_free(void *block, size_t size);

/* From now on, every new block comes from malloc(). */
void blocks_close_reserve(void);

void block_free(void *block, size_t size);

#endif
