/* Diverts a function at its entry, in such a way that its own code can still be called meanwhile,
 * from any thread. It knows the instructions with which unoptimised functions begin. */
#ifndef RUNTIME_PLATFORM_DIVERT_H
#define RUNTIME_PLATFORM_DIVERT_H

#include <stddef.h>

enum {
    FAR_JUMP_SIZE = 32,
    DIVERTED_SIZE = 5 /* the most that is overwritten */
};

/* Returns what to call for the function's own code, or NULL with errno set. It is never undone. */
void *divert_entry(void *function, const void *target);

/* Each processor has the rest. */

/* At most FAR_JUMP_SIZE bytes that go on to any address, as a call by the full convention would. */
void divert_encode_far_jump(unsigned char *code, const void *target);

/* Copies one instruction so that it means the same in its new place. Returns its size, or 0 if it
 * is of an unknown kind. */
size_t divert_move_instruction(unsigned char *to, const unsigned char *from);

#endif
