#include "runtime/checkers/reach.h"

#include "runtime/case/slate.h"
#include "runtime/checkers/ledger.h"
#include "runtime/platform/roots.h"

#include <sys/param.h>

__attribute__((weak, visibility("default"))) int __asan_address_is_poisoned(const void *address);

enum {
    /* A block's rank is the number of bits in its size. */
    RANKS = 64,
    SMALL_RANKS = 12,
    SMALL_ROOT = 2048
};

struct bounds {
    uintptr_t lowest;
    uintptr_t end;
};

/* It holds no block's address, since it lies in a root. */
static struct {
    uint64_t number;
    size_t reached;
    bool is_in_large_root;
    struct block *pending[RANKS];
} walk;

static void reach(const uintptr_t *word) {
    struct block *block = ledger_find(*word);
    if (block && block->mark != walk.number &&
        !(__asan_address_is_poisoned && __asan_address_is_poisoned(word))) {
        block->mark = walk.number;
        struct block **pending = &walk.pending[RANKS - __builtin_clzll(block->size)];
        block->next = *pending;
        *pending = block;
        walk.reached++;
        if (walk.is_in_large_root) {
            slate->holders[slate->holders_noted++ % MOST_HOLDERS] = (uintptr_t)word;
        }
    }
}

static bool is_unfinished(void) {
    return walk.reached < ledger_count();
}

static void scan(uintptr_t start, size_t size, struct bounds all) {
    const uintptr_t *word = (const uintptr_t *)(start + -start % sizeof *word);
    for (; (uintptr_t)(word + 1) <= start + size; word++) {
        if (*word - all.lowest < all.end - all.lowest) {
            reach(word);
        }
    }
}

static struct bounds find_bounds(void) {
    struct bounds all;
    ledger_bounds(&all.lowest, &all.end);
    return all;
}

/* Large blocks mostly hold no pointers, so they come last, and often not at all. */
static void scan_pending(size_t ranks) {
    struct bounds all = find_bounds();
    for (size_t rank = 0; rank < ranks && is_unfinished();) {
        const struct block *block = walk.pending[rank];
        if (block) {
            walk.pending[rank] = block->next;
            scan(block->start, block->size, all);
        }
        rank = block ? 0 : rank + 1;
    }
}

/* Of a large root, only the words that have led to a block before. Whatever the slate holds, no
 * word outside the root is read. */
static bool walk_from_known_words(const void *root, size_t size) {
    struct bounds all = find_bounds();
    if (size <= SMALL_ROOT) {
        scan((uintptr_t)root, size, all);
    }
    for (size_t i = 0; size > SMALL_ROOT && i < MIN(slate->holders_noted, MOST_HOLDERS); i++) {
        uintptr_t word = slate->holders[i];
        if (word - (uintptr_t)root <= size - sizeof word) {
            scan(word, sizeof word, all);
        }
    }
    scan_pending(SMALL_RANKS);
    return is_unfinished();
}

static bool walk_from_large_root(const void *root, size_t size) {
    walk.is_in_large_root = true;
    scan((uintptr_t)root, size > SMALL_ROOT ? size : 0, find_bounds());
    walk.is_in_large_root = false;
    scan_pending(SMALL_RANKS);
    return is_unfinished();
}

__attribute__((noinline)) bool reach_finds_every_block(void) {
    if (!ledger_is_complete()) {
        return false;
    }
    walk.number++;
    walk.reached = 0;
    for (size_t rank = 0; rank < RANKS; rank++) {
        walk.pending[rank] = NULL;
    }
    roots_visit(__builtin_dwarf_cfa(), walk_from_known_words);
    if (is_unfinished()) {
        roots_visit(__builtin_dwarf_cfa(), walk_from_large_root);
    }
    scan_pending(RANKS);
    return !is_unfinished();
}
