#include "runtime/platform/thunks.h"

#include "runtime/platform/thunk_code.h"

#include <stdint.h>

_Static_assert(sizeof(struct thunk) == 32 && offsetof(struct thunk, calls) == 8 &&
                   offsetof(struct thunk, was_called) == 16,
               "each processor's code knows this layout");

/* Named by the code, which the compiler cannot see. */
__attribute__((used)) struct thunk thunk_table[THUNK_COUNT];
extern char thunk_code[] __attribute__((visibility("hidden")));

static size_t used;

struct thunk *thunk_new(void) {
    return used < THUNK_COUNT ? &thunk_table[used++] : NULL;
}

void *thunk_address(const struct thunk *thunk) {
    return thunk_code + THUNK_CODE_SIZE * (thunk - thunk_table);
}

struct thunk *thunk_find(const void *address) {
    return thunk_at(((uintptr_t)address - (uintptr_t)thunk_code) / THUNK_CODE_SIZE);
}

struct thunk *thunk_at(size_t index) {
    return index < used ? &thunk_table[index] : NULL;
}
