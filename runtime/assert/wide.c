#include "runtime/assert/wide.h"

#include "runtime/case/scope.h"

#include <string.h>

enum {
    LONGEST_CHARACTER = 7
};

static uint32_t unit_at(const struct operand *text, size_t index) {
    uint32_t unit = 0;
    memcpy(&unit, text->address + index * text->unit_size, text->unit_size);
    return unit;
}

/* By UTF-8's pattern, carried on to 32 bits. */
static char *encode(char *out, uint64_t code) {
    int followers = code >= 0x80;
    while (followers > 0 && code >> (5 * followers + 6) != 0) {
        followers++;
    }
    *out++ = (char)((followers > 0 ? 0xff80 >> followers : 0) | code >> 6 * followers);
    while (followers-- > 0) {
        *out++ = (char)(0x80 | (code >> 6 * followers & 0x3f));
    }
    return out;
}

void wide_narrow(struct operand *operand) {
    if (operand->unit_size <= 1 || !operand_is_text(operand)) {
        return;
    }
    size_t count = operand->size_with_nuls;
    while (!operand->is_only_text && unit_at(operand, count) != 0) {
        count++;
    }
    char *text = scope_alloc(count * LONGEST_CHARACTER + 1);
    char *end = text;
    for (size_t i = 0; i < count; i++) {
        uint32_t code = unit_at(operand, i);
        if (operand->unit_size == 2 && code >> 10 == 0x36 && i + 1 < count &&
            unit_at(operand, i + 1) >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(operand, ++i) & 0x3ff));
        }
        end = encode(end, code);
    }
    operand->address = text;
    operand->size_with_nuls = (size_t)(end - text);
    operand->unit_size = 1;
}
