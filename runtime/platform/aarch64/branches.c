#include "runtime/platform/branches.h"

#include <stdbool.h>
#include <string.h>

enum {
    BRANCH = 0x14000000,
    WITHOUT_LINK = 0x7fffffff, /* a call differs from a branch in the top bit */
    DISTANCE_MASK = (1 << 26) - 1,
    PAGE_SHIFT = 12,
    ADD = 0x244, /* of a constant, in the top ten bits */
    LOAD = 0x3e5,
    PAIR_REACH = 16 /* instructions */
};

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

static uint32_t word_at(const unsigned char *code, size_t index) {
    uint32_t word = 0;
    memcpy(&word, code + index * sizeof word, sizeof word);
    return word;
}

/* An `adrp` puts a page into a register. Its count of pages has two bits from bit 29, and nineteen
 * more from bit 5. */
static bool is_adrp_of(uint32_t word, uint64_t address, uint64_t target) {
    uint32_t pages = (word >> 29 & 3) | (word >> 5 & 0x7ffff) << 2;
    return (word & 0x9f000000) == 0x90000000 &&
           pages == (((target >> PAGE_SHIFT) - (address >> PAGE_SHIFT)) & 0x1fffff);
}

/* Counts each `adrp` that is soon followed by that operation, on its register and that constant. */
static size_t count_pairs(const unsigned char *code, size_t size, uint64_t address, uint64_t target,
                          uint32_t operation, uint32_t constant) {
    size_t count = 0;
    size_t words = size / sizeof(uint32_t);
    for (size_t i = 0; i < words; i++) {
        uint32_t first = word_at(code, i);
        if (!is_adrp_of(first, address + i * sizeof first, target)) {
            continue;
        }
        uint32_t second = operation << 17 | constant << 5 | (first & 0x1f);
        size_t next = i + 1;
        while (next < words && next - i < PAIR_REACH && word_at(code, next) >> 5 != second) {
            next++;
        }
        count += next < words && next - i < PAIR_REACH;
    }
    return count;
}

size_t branches_count_addresses(const unsigned char *code, size_t size, uint64_t address,
                                uint64_t target) {
    return count_pairs(code, size, address, target, ADD, target & 0xfff);
}

size_t branches_through(const unsigned char *code, size_t size, uint64_t address, uint64_t target) {
    return count_pairs(code, size, address, target, LOAD, (target & 0xfff) / sizeof target);
}
