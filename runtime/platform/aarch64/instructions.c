#include "runtime/platform/divert.h"

#include "runtime/platform/processor.h"

#include <stdint.h>
#include <string.h>

enum {
    INSTRUCTION_SIZE = 4,
    PAGE_SHIFT = 12
};

void divert_encode_far_jump(unsigned char *code, const void *target) {
    processor_encode_jump(code, target);
}

/* Its count of pages is split: two bits from bit 29, and nineteen more from bit 5. */
static uint32_t move_adrp(uint32_t word, uintptr_t to, uintptr_t from) {
    uint32_t pages = (word >> 29 & 3) | (word >> 5 & 0x7ffff) << 2;
    pages += (uint32_t)((from >> PAGE_SHIFT) - (to >> PAGE_SHIFT));
    return (word & 0x9f00001f) | (pages & 3) << 29 | (pages >> 2 & 0x7ffff) << 5;
}

size_t divert_move_instruction(unsigned char *to, const unsigned char *from) {
    uint32_t word = 0;
    memcpy(&word, from, sizeof word);
    if ((word & 0x9f000000) == 0x90000000) {
        word = move_adrp(word, (uintptr_t)to, (uintptr_t)from);
    } else if ((word & 0x1f000000) == 0x10000000 || /* adr */
               (word & 0x3b000000) == 0x18000000 || /* a load of a literal */
               ((word & 0x1c000000) == 0x14000000 && word >> 25 != 0x6a && word >> 25 != 0x6b)) {
        return 0; /* a branch, other than a hint or a return */
    }
    memcpy(to, &word, sizeof word);
    return INSTRUCTION_SIZE;
}
