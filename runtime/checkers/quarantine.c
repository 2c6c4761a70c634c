#include "runtime/checkers/quarantine.h"
#include "runtime/support/memory.h"

#include <stdatomic.h>
#include <sys/mman.h>

/* A block of rank n has at most 2^n bytes. Each rank has a ring of its own, with room for one block
 * of the highest. */
enum {
    LOWEST_RANK = 6,
    HIGHEST_RANK = 22,
    LONGEST_RING = 1 << (HIGHEST_RANK - LOWEST_RANK)
};

/* It has a mapping of its own, where no leak checker looks. */
static struct rings {
    atomic_size_t turns[HIGHEST_RANK + 1];
    _Atomic(void *) blocks[2 * LONGEST_RING]; /* the ring of length n starts at n */
} * rings;

int quarantine_open(void) {
    rings = memory_map(sizeof *rings, MAP_PRIVATE | MAP_NORESERVE);
    return rings ? 0 : -1;
}

bool quarantine_takes(size_t size) {
    return size <= (size_t)1 << HIGHEST_RANK;
}

void *quarantine_exchange(void *block, size_t size) {
    int rank = LOWEST_RANK;
    while (size > (size_t)1 << rank) {
        rank++;
    }
    size_t length = (size_t)1 << (HIGHEST_RANK - rank);
    size_t turn = atomic_fetch_add(&rings->turns[rank], 1);
    return atomic_exchange(&rings->blocks[length + turn % length], block);
}
