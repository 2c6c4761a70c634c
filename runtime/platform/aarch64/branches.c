#include "runtime/platform/branches.h"

#include <string.h>

enum {
    BRANCH = 0x14000000,
    WITHOUT_LINK = 0x7fffffff, /* a call differs from a branch in the top bit */
    DISTANCE_MASK = (1 << 26) - 1
};

const bool gcc_keeps_addresses = true;

size_t branches_to(const unsigned char *code, size_t size, uint64_t address, uint64_t target) {
    size_t count = 0;
    uint32_t instruction = 0;
    for (size_t i = 0; i + sizeof instruction <= size; i += sizeof instruction) {
        memcpy(&instruction, code + i, sizeof instruction);
        uint32_t distance = (uint32_t)((target - address - i) / sizeof instruction);
        if ((instruction & WITHOUT_LINK) == (BRANCH | (distance & DISTANCE_MASK))) {
            count++;
        }
    }
    return count;
}
