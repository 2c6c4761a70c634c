#include "runtime/checkers/reach.h"

#include "runtime/checkers/ledger.h"
#include "runtime/platform/roots.h"

__attribute__((weak, visibility("default"))) int __asan_address_is_poisoned(const void *address);

/* It holds no block's address, since it lies in a root. */
static struct {
    uint64_t number;
    size_t reached;
    struct block *pending;
} walk;

static void reach(const uintptr_t *word) {
    struct block *block = ledger_find(*word);
    if (block && block->mark != walk.number &&
        !(__asan_address_is_poisoned && __asan_address_is_poisoned(word))) {
        block->mark = walk.number;
        block->next = walk.pending;
        walk.pending = block;
        walk.reached++;
    }
}

static void scan(uintptr_t start, size_t size, uintptr_t lowest, uintptr_t end) {
    const uintptr_t *word = (const uintptr_t *)(start + -start % sizeof *word);
    for (; (uintptr_t)(word + 1) <= start + size; word++) {
        if (*word - lowest < end - lowest) {
            reach(word);
        }
    }
}

static bool walk_from(const void *root, size_t size) {
    uintptr_t lowest = 0;
    uintptr_t end = 0;
    ledger_bounds(&lowest, &end);
    scan((uintptr_t)root, size, lowest, end);
    while (walk.pending && walk.reached < ledger_count()) {
        const struct block *block = walk.pending;
        walk.pending = block->next;
        scan(block->start, block->size, lowest, end);
    }
    return walk.reached < ledger_count();
}

__attribute__((noinline)) bool reach_finds_every_block(void) {
    if (!ledger_is_complete()) {
        return false;
    }
    walk.number++;
    walk.reached = 0;
    walk.pending = NULL;
    roots_visit(__builtin_dwarf_cfa(), walk_from);
    return walk.reached == ledger_count();
}
