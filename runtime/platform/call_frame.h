/* Reads the arguments of a call and gives it a result, by the processor's calling convention. */
#ifndef RUNTIME_PLATFORM_CALL_FRAME_H
#define RUNTIME_PLATFORM_CALL_FRAME_H

#include "runtime/platform/thunks.h"

#include <stdint.h>

enum {
    CALL_REGISTERS = 8,
    LARGEST_IN_REGISTERS = 32
};

/* Each processor's code knows this layout. */
struct call_frame {
    uint64_t reals[CALL_REGISTERS][2];
    uint64_t integers[CALL_REGISTERS];
    uint64_t extra; /* rax, or x8 */
    const char *stack;
    uintptr_t return_address;
    size_t integers_read;
    size_t reals_read;
};

/* What the convention asks of a type. It holds no scalar of more than 8 bytes, and each is aligned.
 */
struct call_shape {
    size_t size;
    uint32_t
        integer_bytes; /* of one that may fit in registers: a bit for each byte of an integer */
    size_t real_size;  /* if all its scalars are floats, or all doubles, their size; else 0 */
};

/* A thunk's target. It hands the call to `call_handler`, and then goes on to the function that
 * this returns, with the same arguments; after NULL it returns to the caller. */
void call_entry(void);
extern void *(*call_handler)(struct thunk *thunk, struct call_frame *frame);

/* The first comes first, and then the second for each argument in turn. */
void call_begin(struct call_frame *frame, const struct call_shape *result);
void call_read_argument(void *out, struct call_frame *frame, const struct call_shape *shape);

void call_set_result(struct call_frame *frame, const struct call_shape *shape, const void *bytes);

#endif
