#include "runtime/platform/branches.h"

#include <string.h>

enum {
    CALL = 0xe8,
    JUMP = 0xe9,
    BRANCH_SIZE = 5
};

const bool gcc_keeps_addresses = false;

size_t branches_to(const unsigned char *code, size_t size, uint64_t address, uint64_t target) {
    size_t count = 0;
    for (size_t i = 0; i + BRANCH_SIZE <= size; i++) {
        if (code[i] == CALL || code[i] == JUMP) {
            int32_t distance = 0;
            memcpy(&distance, code + i + 1, sizeof distance);
            if (address + i + BRANCH_SIZE + (uint64_t)distance == target) {
                count++;
            }
        }
    }
    return count;
}
