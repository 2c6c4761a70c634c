#include "runtime/support/arena.h"

#include "runtime/support/blocks.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    SMALLEST_BLOCK = 512,
    LARGEST_SMALL_BLOCK = 768 << 10,
    HUGE_PAGE = 2 << 20
};

struct arena_block {
    struct arena_block *older;
    size_t whole_size;
    alignas(max_align_t) char bytes[];
};

/* Page faults are most of what a large arena costs, so it asks for huge pages. One of those can
 * take milliseconds to clear, which a smaller arena does not make up for. */
static void *new_huge_block(size_t size) {
    void *block = NULL;
    if (posix_memalign(&block, HUGE_PAGE, size) != 0) {
        memory_exhausted();
    }
#ifdef MADV_HUGEPAGE
    (void)madvise(block, size, MADV_HUGEPAGE); /* only advice */
#endif
    return block;
}

static void add_block(struct arena *arena, size_t needed) {
    size_t whole =
        sizeof(struct arena_block) + MAX(needed, MIN(arena->total + SMALLEST_BLOCK, HUGE_PAGE / 2));
    if (needed > SIZE_MAX / 2) {
        memory_exhausted();
    }
    bool is_huge = whole > LARGEST_SMALL_BLOCK;
    whole = is_huge ? roundup(whole, HUGE_PAGE) : whole;
    struct arena_block *block = is_huge ? new_huge_block(whole) : block_grow(NULL, 0, whole);
    size_t size = whole - sizeof *block;
    *block = (struct arena_block){.older = arena->newest, .whole_size = whole};
    arena->newest = block;
    arena->next = block->bytes;
    arena->room = size;
    arena->total += size;
}

void *arena_alloc(struct arena *arena, size_t size) {
    size_t rounded = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (rounded < size) {
        memory_exhausted();
    }
    if (!arena->next || rounded > arena->room) {
        add_block(arena, rounded);
    }
    void *memory = arena->next;
    arena->next += rounded;
    arena->room -= rounded;
    /* A huge block is cleared piece by piece, so that its unused end costs nothing. */
    return memset(memory, 0, rounded);
}

char *arena_copy(struct arena *arena, const void *bytes, size_t size) {
    char *copy = arena_alloc(arena, size + 1);
    if (size > 0) {
        memcpy(copy, bytes, size);
    }
    return copy;
}

char *arena_string(struct arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text));
}

char *arena_take(struct arena *arena, struct buffer *buffer) {
    char *text = arena_copy(arena, buffer_string(buffer), buffer->size);
    buffer_dispose(buffer);
    return text;
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments) {
    struct buffer text = {0};
    buffer_vformat(&text, format, arguments);
    return arena_take(arena, &text);
}

char *arena_format(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_dispose(struct arena *arena) {
    struct arena_block *block = arena->newest;
    *arena = (struct arena){0};
    while (block) {
        struct arena_block *older = block->older;
        block_free(block, block->whole_size);
        block = older;
    }
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t item_size) {
    /* Capacity is the next power of two, so a list need not store it. */
    if (count == 0) {
        return arena_alloc(arena, item_size);
    }
    if ((count & (count - 1)) != 0) {
        return items;
    }
    return memcpy(arena_alloc(arena, 2 * count * item_size), items, count * item_size);
}
