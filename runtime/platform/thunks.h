/* A thunk stands where a mocked function's address stood. It counts the call and jumps on, touching
 * no argument, so one piece of code serves functions of every type. */
#ifndef RUNTIME_PLATFORM_THUNKS_H
#define RUNTIME_PLATFORM_THUNKS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define THUNK_COUNT 1024

/* Each processor's code knows the places of the first three members. */
struct thunk {
    void *_Atomic target;
    atomic_size_t *_Atomic calls; /* if NULL, a call is only passed on */
    atomic_bool *_Atomic was_called;
    struct mocked *owner;
};

/* Returns NULL when none is left. A thunk is never taken back, since its address may be held. */
struct thunk *thunk_new(void *function);

/* The function whose calls now go to the one that holds this code; or NULL. */
void *thunk_replaced_by(const void *code);

void *thunk_address(const struct thunk *thunk);

/* The thunk at that address, or NULL. */
struct thunk *thunk_find(const void *address);

/* The thunks that have been given out, in turn; NULL after the last. */
struct thunk *thunk_at(size_t index);

#endif
