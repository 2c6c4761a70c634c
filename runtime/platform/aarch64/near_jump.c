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
