#include "runtime/platform/near_jump.h"

#include <stdint.h>
#include <string.h>

enum {
    BRANCH = 0x14000000,
    DISTANCE_MASK = (1 << 26) - 1,
    REACH = (1 << 25) - (2 << 10) /* in instructions, each way */
};

size_t near_jump_encode(unsigned char *code, const void *from, const void *target) {
    intptr_t distance = ((intptr_t)target - (intptr_t)from) / (intptr_t)sizeof(uint32_t);
    uint32_t instruction = BRANCH | ((uint32_t)distance & DISTANCE_MASK);
    memcpy(code, &instruction, sizeof instruction);
    return distance > -REACH && distance < REACH ? sizeof instruction : 0;
}

/* A call is a branch with the highest bit set. */
const char *near_jump_find(const char *start, const char *end, const void *target) {
    const char *at = start + (-(uintptr_t)start % sizeof(uint32_t));
    for (; end - at >= (ptrdiff_t)sizeof(uint32_t); at += sizeof(uint32_t)) {
        uint32_t instruction = 0;
        uint32_t branch = 0;
        memcpy(&instruction, at, sizeof instruction);
        if (near_jump_encode((unsigned char *)&branch, at, target) > 0 &&
            (instruction & INT32_MAX) == branch) {
            return at;
        }
    }
    return NULL;
}
