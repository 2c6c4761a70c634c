/* The System V calling convention. */
#include "runtime/platform/call_frame.h"

#include <string.h>
#include <sys/param.h>

enum {
    INTEGER_REGISTERS = 6,
    WORD = 8,
    LARGEST_SPLIT = 2 * WORD,
    COPIED_ARGUMENTS = 1024,
    RDI = 0,
    RDX = 2
};

/* The thunk is in r11. A result's registers, rax, rdx, xmm0 and xmm1, are among those restored. */
__asm__(".pushsection .text\n"
        ".globl call_entry\n"
        ".hidden call_entry\n"
        ".type call_entry, @function\n"
        "call_entry:\n"
        ".cfi_startproc\n"
        "endbr64\n"
        "sub $248, %rsp\n"
        ".cfi_adjust_cfa_offset 248\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "movups %xmm\\n, 16 * \\n(%rsp)\n"
        ".endr\n"
        "mov %rdi, 128(%rsp)\n"
        "mov %rsi, 136(%rsp)\n"
        "mov %rdx, 144(%rsp)\n"
        "mov %rcx, 152(%rsp)\n"
        "mov %r8, 160(%rsp)\n"
        "mov %r9, 168(%rsp)\n"
        "mov %rax, 192(%rsp)\n"
        "lea 256(%rsp), %rax\n"
        "mov %rax, 200(%rsp)\n"
        "mov 248(%rsp), %rax\n"
        "mov %rax, 208(%rsp)\n"
        "mov %r11, %rdi\n"
        "mov %rsp, %rsi\n"
        "call *call_handler(%rip)\n"
        "mov %rax, %r11\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "movups 16 * \\n(%rsp), %xmm\\n\n"
        ".endr\n"
        "mov 128(%rsp), %rdi\n"
        "mov 136(%rsp), %rsi\n"
        "mov 144(%rsp), %rdx\n"
        "mov 152(%rsp), %rcx\n"
        "mov 160(%rsp), %r8\n"
        "mov 168(%rsp), %r9\n"
        "mov 192(%rsp), %rax\n"
        "add $248, %rsp\n"
        ".cfi_adjust_cfa_offset -248\n"
        "test %r11, %r11\n"
        "jz 1f\n"
        "jmp *%r11\n"
        "1: ret\n"
        ".cfi_endproc\n"
        ".size call_entry, . - call_entry\n"
        ".popsection\n");

static bool is_integer_word(const struct call_shape *shape, size_t offset) {
    return shape->integer_bytes >> offset & 0xff;
}

/* Of instructions.c, whose frame has the caller's address after the arguments that it copied. */
extern char jump_aligned_return[] __attribute__((visibility("hidden")));

void call_begin(struct call_frame *frame, const struct call_shape *result) {
    if (frame->return_address == (uintptr_t)jump_aligned_return) {
        memcpy(&frame->return_address, frame->stack + COPIED_ARGUMENTS, WORD);
    }
    frame->integers_read = result->size > LARGEST_SPLIT; /* the place for it comes first */
    frame->reals_read = 0;
}

static bool fits_in_registers(const struct call_frame *frame, const struct call_shape *shape) {
    if (shape->size > LARGEST_SPLIT) {
        return false;
    }
    size_t integers = is_integer_word(shape, 0) + is_integer_word(shape, WORD);
    size_t reals = howmany(shape->size, WORD) - integers;
    return frame->integers_read + integers <= INTEGER_REGISTERS &&
           frame->reals_read + reals <= CALL_REGISTERS;
}

void call_read_argument(void *out, struct call_frame *frame, const struct call_shape *shape) {
    if (!fits_in_registers(frame, shape)) {
        memcpy(out, frame->stack, shape->size);
        frame->stack += roundup(shape->size, WORD);
        return;
    }
    for (size_t offset = 0; offset < shape->size; offset += WORD) {
        const uint64_t *word = is_integer_word(shape, offset)
                                   ? &frame->integers[frame->integers_read++]
                                   : frame->reals[frame->reals_read++];
        memcpy((char *)out + offset, word, MIN(shape->size - offset, WORD));
    }
}

void call_set_result(struct call_frame *frame, const struct call_shape *shape, const void *bytes) {
    if (shape->size > LARGEST_SPLIT) {
        memcpy((void *)frame->integers[RDI], bytes, shape->size);
        frame->extra = frame->integers[RDI];
        return;
    }
    uint64_t *integer = &frame->extra;
    size_t reals = 0;
    for (size_t offset = 0; offset < shape->size; offset += WORD) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + offset, MIN(shape->size - offset, WORD));
        if (is_integer_word(shape, offset)) {
            *integer = word;
            integer = &frame->integers[RDX];
        } else {
            frame->reals[reals++][0] = word;
        }
    }
}
