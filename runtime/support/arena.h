/* Many allocations with one lifetime. A zeroed arena is empty and ready. */
#ifndef RUNTIME_SUPPORT_ARENA_H
#define RUNTIME_SUPPORT_ARENA_H

#include "runtime/support/buffer.h"

#include <stdarg.h>
#include <stdlib.h>

struct arena {
    struct arena_block *newest;
    char *next;
    size_t room;
    size_t total;
};

/* Zeroed and aligned for any standard type. */
__attribute__((returns_nonnull)) void *arena_alloc(struct arena *arena, size_t size);
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))

/* A copy with a NUL after it. */
char *arena_copy(struct arena *arena, const void *bytes, size_t size);
char *arena_string(struct arena *arena, const char *text);
PRINTF_LIKE(2, 3) char *arena_format(struct arena *arena, const char *format, ...);
PRINTF_LIKE(2, 0) char *arena_vformat(struct arena *arena, const char *format, va_list arguments);

/* The buffer's contents as such a copy. The buffer is disposed of. */
char *arena_take(struct arena *arena, struct buffer *buffer);

void arena_dispose(struct arena *arena);

/* A growing array in an arena; zeroed, it is empty. Growth moves the items. */
#define LIST(type)    \
    struct {          \
        type *items;  \
        size_t count; \
    }

/* Appends an item. `list` is a pointer, and is evaluated more than once. */
#define LIST_ADD(arena, list, ...)                                                              \
    do {                                                                                        \
        __typeof__(*(list)->items) list_item = __VA_ARGS__;                                     \
        (list)->items = arena_grow(arena, (list)->items, (list)->count, sizeof *(list)->items); \
        (list)->items[(list)->count++] = list_item;                                             \
    } while (0)

#define LIST_ADD_ALL(arena, list, more)                                         \
    do {                                                                        \
        for (size_t list_index = 0; list_index < (more)->count; list_index++) { \
            LIST_ADD(arena, list, (more)->items[list_index]);                   \
        }                                                                       \
    } while (0)

/* An empty list has no array, and qsort() must not be given NULL. */
#define LIST_SORT(list, compare)                                                       \
    ((list)->count > 1                                                                 \
         ? qsort((void *)(list)->items, (list)->count, sizeof *(list)->items, compare) \
         : (void)0)

/* Returns an array with the same `count` items and room for one more. */
__attribute__((returns_nonnull)) void *arena_grow(struct arena *arena, void *items, size_t count,
                                                  size_t item_size);

#endif
