#include "runtime/platform/divert.h"

#include "runtime/platform/processor.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    JUMP = 0xe9,
    ESCAPE = 0x0f,
    OPERAND_SIZE_PREFIX = 0x66
};

/* An instruction's parts, after its opcode. */
struct form {
    bool has_operand; /* a ModRM byte, and what that asks for */
    bool is_relative; /* its constant is a distance */
    int constant_size;
};

/* Goes on to r11. gcc does not align the stack for a static function that needs no alignment, even
 * unoptimised; then this makes an aligned frame, with a copy of 1 KiB of arguments. */
__asm__(".pushsection .text\n"
        ".globl jump_aligned, jump_aligned_return\n"
        ".hidden jump_aligned, jump_aligned_return\n"
        "jump_aligned:\n"
        ".cfi_startproc\n"
        "endbr64\n"
        "test $8, %spl\n"
        "jz 1f\n"
        "jmp *%r11\n"
        "1: push %rbp\n"
        ".cfi_adjust_cfa_offset 8\n"
        ".cfi_rel_offset %rbp, 0\n"
        "mov %rsp, %rbp\n"
        ".cfi_def_cfa_register %rbp\n"
        "push 8(%rbp)\n"
        "mov $128, %r10d\n"
        "2: push 8(%rbp, %r10, 8)\n"
        "dec %r10\n"
        "jnz 2b\n"
        "call *%r11\n"
        "jump_aligned_return:\n"
        "leave\n"
        ".cfi_def_cfa %rsp, 8\n"
        ".cfi_restore %rbp\n"
        "ret\n"
        ".cfi_endproc\n"
        ".popsection\n");

extern char jump_aligned[] __attribute__((visibility("hidden")));

void divert_encode_far_jump(unsigned char *code, const void *target) {
    static const unsigned char load_r11[] = {0x49, 0xbb};
    code = mempcpy(mempcpy(code, load_r11, sizeof load_r11), (const void *)&target, sizeof target);
    processor_encode_jump(code, jump_aligned);
}

#define IS_AMONG(byte, bytes) (memchr(bytes, byte, sizeof(bytes) - 1) != NULL)

/* Pushes, pops, moves, arithmetic and calls. There is no jump or loop this early in a function. */
static bool read_form(struct form *form, unsigned opcode, int word_size, bool is_wide) {
    if (IS_AMONG(opcode, "\x29\x31\x39\x63\x85\x88\x89\x8a\x8b\x8d\xd9\xdb\xdd\xff")) {
        *form = (struct form){.has_operand = true};
    } else if (IS_AMONG(opcode, "\x80\x83\xc6\x81\xc7")) {
        *form = (struct form){true, false, IS_AMONG(opcode, "\x81\xc7") ? word_size : 1};
    } else if ((opcode & 0xf8) == 0xb8) {
        *form = (struct form){.constant_size = is_wide ? 8 : word_size};
    } else if ((opcode & 0xf8) == 0xb0) {
        *form = (struct form){.constant_size = 1};
    } else if (opcode == 0xe8 || opcode == JUMP) {
        *form = (struct form){.is_relative = true, .constant_size = 4};
    } else {
        *form = (struct form){0};
        return (opcode & 0xf0) == 0x50 || opcode == 0x90;
    }
    return true;
}

/* Returns the size of the ModRM byte and of what follows from it. */
static size_t measure_operand(const unsigned char *operand) {
    unsigned mode = operand[0] >> 6;
    bool has_index = mode != 3 && (operand[0] & 7) == 4;
    bool has_no_base = mode == 0 && (operand[has_index] & 7) == 5;
    return 1 + has_index + (mode == 1) + (mode == 2 || has_no_base ? 4 : 0);
}

static void move_distance(unsigned char *to, const unsigned char *from, size_t at) {
    uint32_t distance = 0;
    memcpy(&distance, from + at, sizeof distance);
    distance += (uint32_t)((uintptr_t)from - (uintptr_t)to);
    memcpy(to + at, &distance, sizeof distance);
}

size_t divert_move_instruction(unsigned char *to, const unsigned char *from) {
    int word_size = from[0] == OPERAND_SIZE_PREFIX ? 2 : 4;
    size_t at = IS_AMONG(from[0], "\x64\x66\xf2\xf3");
    bool is_wide = (from[at] & 0xf8) == 0x48;
    at += (from[at] & 0xf0) == 0x40;
    struct form form = {.has_operand = true};
    if (from[at] == 0xc5) { /* AVX's short prefix, before an opcode of the escaped kind */
        at++;
    }
    bool is_escaped = from[at] == ESCAPE || (at > 0 && from[at - 1] == 0xc5);
    at += is_escaped;
    if (is_escaped
            ? !IS_AMONG(from[at], "\x10\x11\x13\x1e\x28\x29\x57\x6e\x7e\xb6\xb7\xbe\xbf\xd6\xef")
            : !read_form(&form, from[at], word_size, is_wide)) {
        return 0;
    }
    at++;
    size_t size = at + (form.has_operand ? measure_operand(from + at) : 0) + form.constant_size;
    memcpy(to, from, size);
    if (form.is_relative || (form.has_operand && (from[at] & 0xc7) == 5)) {
        move_distance(to, from, at + form.has_operand);
    }
    return size;
}
