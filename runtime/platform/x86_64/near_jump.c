#include "runtime/platform/near_jump.h"

#include <stdint.h>
#include <string.h>

enum {
    CALL = 0xe8,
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

const char *near_jump_find(const char *start, const char *end, const void *target) {
    for (const char *at = start; end - at >= JUMP_SIZE; at++) {
        int32_t operand = 0;
        memcpy(&operand, at + 1, sizeof operand);
        if ((intptr_t)at + JUMP_SIZE + operand == (intptr_t)target &&
            ((unsigned char)*at == CALL || (unsigned char)*at == JUMP)) {
            return at;
        }
    }
    return NULL;
}
