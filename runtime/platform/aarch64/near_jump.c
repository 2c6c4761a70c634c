#include "runtime/platform/near_jump.h"

#include <string.h>

enum {
    BRANCH = 0x14000000,
    REACH = 1 << 25 /* in instructions, each way */
};

size_t near_jump_encode(unsigned char code[LONGEST_JUMP], const void *from, const void *target) {
    intptr_t distance = ((intptr_t)target - (intptr_t)from) / (intptr_t)sizeof(uint32_t);
    uint32_t instruction = BRANCH | ((uint32_t)distance & (2 * REACH - 1));
    memcpy(code, &instruction, sizeof instruction);
    return distance >= -REACH && distance < REACH ? sizeof instruction : 0;
}
