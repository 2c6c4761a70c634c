#include "runtime/support/blocks.h"

#include "runtime/support/memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    RESERVE_SIZE = 48 << 10,
#ifdef __SANITIZE_ADDRESS__ /* then it is Tine itself that is being checked */
    LARGEST_FROM_RESERVE = 0
#else
    LARGEST_FROM_RESERVE = RESERVE_SIZE / 2
#endif
};

/* No part of it is used twice. */
static alignas(max_align_t) char reserve[RESERVE_SIZE];
static atomic_size_t reserve_used;

void blocks_close_reserve(void) {
    atomic_store(&reserve_used, RESERVE_SIZE);
}

static bool is_in_reserve(const void *block) {
    return (uintptr_t)block - (uintptr_t)reserve < RESERVE_SIZE;
}

static void *take_from_reserve(size_t size) {
    if (size > LARGEST_FROM_RESERVE || atomic_load(&reserve_used) > RESERVE_SIZE - size) {
        return NULL;
    }
    size_t start = atomic_fetch_add(&reserve_used, roundup(size, alignof(max_align_t)));
    return start + size < RESERVE_SIZE ? reserve + start : NULL;
}

static void *move(void *place, void *block, size_t size) {
    if (block) {
        memcpy(place, block, size);
        block_free(block, size);
    }
    return place;
}

void *block_grow(void *block, size_t size, size_t new_size) {
    if (block && !is_in_reserve(block)) {
        return memory_resize(block, new_size, 1);
    }
    void *place = take_from_reserve(new_size);
    return move(place ? place : memory_resize(NULL, new_size, 1), block, size);
}

void *block_for_free(void *block, size_t size) {
    return is_in_reserve(block) ? move(memory_new(size, 1), block, size) : block;
}

/* A pointer that stayed in the reserve would hide a leak. */
void block_free(void *block, size_t size) {
    if (is_in_reserve(block)) {
        memset(block, 0, size);
    } else {
        free(block);
    }
}
