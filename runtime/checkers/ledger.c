#include "runtime/checkers/ledger.h"

#include "runtime/platform/roots.h"
#include "runtime/support/memory.h"

#include <sys/mman.h>

enum {
    MOST_BLOCKS = 1 << 17,
    MOST_CHANGES = 1 << 22
};

/* A treap, ordered by address. It has a mapping of its own, where no leak checker looks. */
static struct ledger {
    struct block *root;
    struct block *unused;
    size_t count;
    size_t changes;
    struct block blocks[MOST_BLOCKS];
} * ledger;

static bool is_given_up;

static uint64_t priority(const struct block *block) {
    uint64_t mixed = block->start * UINT64_C(0x9e3779b97f4a7c15);
    return (mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

static bool may_change(void) {
    if (!ledger && !is_given_up) {
        ledger = memory_map(sizeof *ledger, MAP_PRIVATE | MAP_NORESERVE);
    }
    if (!is_given_up && (!ledger || roots_may_be_in_threads() || ledger->count == MOST_BLOCKS ||
                         ledger->changes++ == MOST_CHANGES)) {
        is_given_up = true;
    }
    return !is_given_up;
}

static struct block *take_block(void) {
    struct block *block = ledger->unused;
    if (block) {
        ledger->unused = block->next;
    } else {
        block = &ledger->blocks[ledger->count];
    }
    ledger->count++;
    return block;
}

void tine_ledger_add(uintptr_t start, size_t size) {
    if (!may_change()) {
        return;
    }
    struct block *block = take_block();
    *block = (struct block){.start = start, .size = size};
    struct block **place = &ledger->root;
    while (*place && priority(*place) > priority(block)) {
        place = &(*place)->children[start > (*place)->start];
    }
    /* What was there is split into the blocks below the new one and those above. */
    struct block **ends[] = {&block->children[0], &block->children[1]};
    for (struct block *rest = *place; rest;) {
        bool is_above = rest->start > start;
        *ends[is_above] = rest;
        ends[is_above] = &rest->children[!is_above];
        rest = *ends[is_above];
    }
    *ends[0] = NULL;
    *ends[1] = NULL;
    *place = block;
}

void tine_ledger_remove(uintptr_t start) {
    if (!may_change()) {
        return;
    }
    struct block **place = &ledger->root;
    while (*place && (*place)->start != start) {
        place = &(*place)->children[start > (*place)->start];
    }
    struct block *block = *place;
    if (!block) {
        return; /* the sanitizer is about to report a bad free() */
    }
    /* Its two subtrees are merged in its place. */
    struct block **sides = block->children;
    while (sides[0] && sides[1]) {
        bool is_above = priority(sides[1]) > priority(sides[0]);
        *place = sides[is_above];
        place = &sides[is_above]->children[!is_above];
        sides[is_above] = *place;
    }
    *place = sides[0] ? sides[0] : sides[1];
    block->next = ledger->unused;
    ledger->unused = block;
    ledger->count--;
}

bool ledger_is_complete(void) {
    if (!ledger || is_given_up || roots_may_be_in_threads()) {
        return false;
    }
    ledger->changes = 0;
    return true;
}

size_t ledger_count(void) {
    return ledger->count;
}

static const struct block *outermost(bool is_above) {
    const struct block *block = ledger->root;
    while (block->children[is_above]) {
        block = block->children[is_above];
    }
    return block;
}

void ledger_bounds(uintptr_t *lowest, uintptr_t *end) {
    *lowest = ledger->root ? outermost(false)->start : 0;
    *end = ledger->root ? outermost(true)->start + outermost(true)->size : 0;
}

struct block *ledger_find(uintptr_t address) {
    struct block *block = ledger->root;
    while (block && address - block->start >= block->size) {
        block = block->children[address > block->start];
    }
    return block;
}

bool ledger_has_inside(uintptr_t address) {
    bool is_kept = ledger && !is_given_up && !roots_may_be_in_threads();
    const struct block *block = is_kept ? ledger_find(address) : NULL;
    return block && block->start != address;
}
