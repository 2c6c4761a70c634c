#include "runtime/platform/near_jump.h"

#include <stdint.h>
#include <string.h>

enum {
    JUMP = 0xe9,
    JUMP_SIZE = 5,
    REACH = 1 << 30
};

size_t near_jump_encode(unsigned char *code, const void *from, const void *target) {
    intptr_t distance = (intptr_t)target - ((intptr_t)from + JUMP_SIZE);
    int32_t operand = (int32_t)distance;
    code[0] = JUMP;
    memcpy(code + 1, &operand, sizeof operand);
    return distance > -REACH && distance < REACH ? JUMP_SIZE : 0;
}
