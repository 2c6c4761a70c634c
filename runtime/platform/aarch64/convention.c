/* Arm's procedure call standard. */
#include "runtime/platform/call_frame.h"

#include <string.h>
#include <sys/param.h>

enum {
    WORD = 8,
    LARGEST_SPLIT = 2 * WORD,
    MOST_REALS = 4
};

/* The thunk is in x16. A result's registers, x0, x1 and v0 to v3, are among those restored. */
__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".globl call_entry\n"
        ".hidden call_entry\n"
        ".type call_entry, %function\n"
        "call_entry:\n"
        ".cfi_startproc\n"
        "hint 34\n" /* bti c */
        "stp x29, x30, [sp, -256]!\n"
        ".cfi_def_cfa_offset 256\n"
        ".cfi_offset x29, -256\n"
        ".cfi_offset x30, -248\n"
        "mov x29, sp\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "str q\\n, [sp, 16 + 16 * \\n]\n"
        "str x\\n, [sp, 16 + 128 + 8 * \\n]\n"
        ".endr\n"
        "add x9, sp, 256\n"
        "stp x8, x9, [sp, 16 + 192]\n"
        "str x30, [sp, 16 + 208]\n"
        "mov x0, x16\n"
        "add x1, sp, 16\n"
        "adrp x9, call_handler\n"
        "ldr x9, [x9, :lo12:call_handler]\n"
        "blr x9\n"
        "mov x17, x0\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "ldr q\\n, [sp, 16 + 16 * \\n]\n"
        "ldr x\\n, [sp, 16 + 128 + 8 * \\n]\n"
        ".endr\n"
        "ldr x8, [sp, 16 + 192]\n"
        "ldp x29, x30, [sp], 256\n"
        ".cfi_def_cfa_offset 0\n"
        ".cfi_restore x29\n"
        ".cfi_restore x30\n"
        "cbz x17, 1f\n"
        "br x17\n"
        "1: ret\n"
        ".cfi_endproc\n"
        ".size call_entry, . - call_entry\n"
        ".popsection\n");

/* How many floating-point registers it takes, one for each scalar; 0 if it goes another way. */
static size_t count_reals(const struct call_shape *shape) {
    size_t count = shape->real_size > 0 ? shape->size / shape->real_size : 0;
    return count <= MOST_REALS ? count : 0;
}

void call_begin(struct call_frame *frame, const struct call_shape *result) {
    (void)result; /* the place for a large one is in x8 */
    frame->integers_read = 0;
    frame->reals_read = 0;
}

static void read_stack(void *out, struct call_frame *frame, size_t size) {
    memcpy(out, frame->stack, size);
    frame->stack += roundup(size, WORD);
}

/* Once an argument has not fitted, no later one takes a register of that kind. */
static void read_integers(void *out, struct call_frame *frame, size_t size) {
    size_t first = frame->integers_read;
    frame->integers_read += howmany(size, WORD);
    if (frame->integers_read <= CALL_REGISTERS) {
        memcpy(out, &frame->integers[first], size);
    } else {
        read_stack(out, frame, size);
    }
}

static void read_reals(char *out, struct call_frame *frame, const struct call_shape *shape) {
    size_t first = frame->reals_read;
    frame->reals_read += count_reals(shape);
    if (frame->reals_read > CALL_REGISTERS) {
        read_stack(out, frame, shape->size);
        return;
    }
    for (size_t i = 0; i < count_reals(shape); i++) {
        memcpy(out + i * shape->real_size, frame->reals[first + i], shape->real_size);
    }
}

void call_read_argument(void *out, struct call_frame *frame, const struct call_shape *shape) {
    if (count_reals(shape) > 0) {
        read_reals(out, frame, shape);
    } else if (shape->size <= LARGEST_SPLIT) {
        read_integers(out, frame, shape->size);
    } else {
        const void *copy = NULL;
        read_integers((void *)&copy, frame, sizeof copy);
        memcpy(out, copy, shape->size);
    }
}

void call_set_result(struct call_frame *frame, const struct call_shape *shape, const void *bytes) {
    if (count_reals(shape) > 0) {
        for (size_t i = 0; i < count_reals(shape); i++) {
            memcpy(frame->reals[i], (const char *)bytes + i * shape->real_size, shape->real_size);
        }
    } else if (shape->size <= LARGEST_SPLIT) {
        frame->integers[0] = 0;
        memcpy(frame->integers, bytes, shape->size);
    } else {
        memcpy((void *)frame->extra, bytes, shape->size);
    }
}
