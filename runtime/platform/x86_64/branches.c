#include "runtime/platform/branches.h"

#include <stdbool.h>
#include <string.h>

enum {
    CALL = 0xe8,
    JUMP = 0xe9,
    LOAD_ADDRESS = 0x8d,
    INDIRECT = 0xff,
    CALL_RELATIVE = 0x15,
    JUMP_RELATIVE = 0x25
};

/* Whether the two bytes before a distance make an instruction of the kind that is sought. */
typedef bool opcode_test(unsigned char first, unsigned char second);

static size_t count_uses(const unsigned char *code, size_t size, uint64_t address, uint64_t target,
                         opcode_test *is_sought) {
    size_t count = 0;
    int32_t distance = 0;
    for (size_t i = 1; i + sizeof distance <= size; i++) {
        memcpy(&distance, code + i, sizeof distance);
        count += address + i + sizeof distance + (uint64_t)distance == target &&
                 is_sought(i > 1 ? code[i - 2] : 0, code[i - 1]);
    }
    return count;
}

static bool is_branch(unsigned char first, unsigned char second) {
    bool is_conditional = first == 0x0f && (second & 0xf0) == 0x80;
    return second == CALL || second == JUMP || is_conditional;
}

static bool is_address(unsigned char first, unsigned char second) {
    return first == LOAD_ADDRESS && (second & 0xc7) == 5;
}

static bool is_indirect_branch(unsigned char first, unsigned char second) {
    return first == INDIRECT && (second == CALL_RELATIVE || second == JUMP_RELATIVE);
}

size_t branches_to(const unsigned char *code, size_t size, uint64_t address, uint64_t target) {
    return count_uses(code, size, address, target, is_branch);
}

size_t branches_count_addresses(const unsigned char *code, size_t size, uint64_t address,
                                uint64_t target) {
    return count_uses(code, size, address, target, is_address);
}

size_t branches_through(const unsigned char *code, size_t size, uint64_t address, uint64_t target) {
    return count_uses(code, size, address, target, is_indirect_branch);
}
