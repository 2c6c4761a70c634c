/* Allocation that cannot fail: a process that is out of memory says so and exits with status 3. */
#ifndef RUNTIME_SUPPORT_MEMORY_H
#define RUNTIME_SUPPORT_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* -1, 0 or 1, as qsort() wants it. */
#define ORDER_OF(left, right) (((left) > (right)) - ((left) < (right)))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

_Noreturn void memory_exhausted(void);

/* Zeroed memory, for free(). */
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *memory, size_t count, size_t size);

/* Zeroed pages of their own, where no leak checker looks. `flags` has MAP_PRIVATE or MAP_SHARED.
 * Unlike the others this may fail, with NULL and errno. */
void *memory_map(size_t size, int flags);

#endif
