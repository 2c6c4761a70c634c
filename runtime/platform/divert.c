#include "runtime/platform/divert.h"

#include "runtime/platform/near_jump.h"
#include "runtime/platform/objects.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    /* Each try is this far below the last; all lie within any processor's reach. */
    SEARCH_STEP = 1 << 20,
    SEARCH_TRIES = 120
};

static unsigned char *map_near(const void *function) {
    for (uintptr_t i = 1; i <= SEARCH_TRIES; i++) {
        void *wanted = (void *)(((uintptr_t)function & -(uintptr_t)SEARCH_STEP) - i * SEARCH_STEP);
        void *page = mmap(wanted, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        unsigned char jump[DIVERTED_SIZE];
        if (page == MAP_FAILED) {
            return NULL;
        }
        if (near_jump_encode(jump, function, page) > 0) {
            return page;
        }
        (void)munmap(page, PAGE); /* at worst it stays unused */
    }
    errno = ENOMEM;
    return NULL;
}

/* The page holds a far jump to the target, then the instructions that the near jump covers, and a
 * jump back to those that follow them. */
void *divert_entry(void *function, const void *target) {
    unsigned char *page = map_near(function);
    if (!page) {
        return NULL;
    }
    divert_encode_far_jump(page, target);
    unsigned char jump[DIVERTED_SIZE];
    size_t jump_size = near_jump_encode(jump, function, page);
    unsigned char *original = page + FAR_JUMP_SIZE;
    const unsigned char *entry = function;
    size_t moved = 0;
    while (moved < jump_size) {
        size_t size = divert_move_instruction(original + moved, entry + moved);
        if (size == 0) {
            errno = ENOTSUP;
            return NULL;
        }
        moved += size;
    }
    near_jump_encode(original + moved, original + moved, entry + moved);
    __builtin___clear_cache((char *)page, (char *)page + PAGE);
    bool is_made = mprotect(page, PAGE, PROT_READ | PROT_EXEC) == 0 &&
                   object_write(function, jump, jump_size) == 0;
    return is_made ? original : NULL;
}
