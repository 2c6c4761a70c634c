#ifndef RUNTIME_PLATFORM_PEEK_H
#define RUNTIME_PLATFORM_PEEK_H

#include <stddef.h>

/* Copies as much as can be read from an address that may be bad, and returns how much that is. No
 * sanitizer sees it read, so it may run past the end of a block. */
size_t peek_memory(void *out, const void *address, size_t size);

#endif
