#include "runtime/platform/thunks.h"

#include "runtime/platform/thunk_code.h"

#include <stdint.h>
#include <unwind.h>

_Static_assert(sizeof(struct thunk) == 32 && offsetof(struct thunk, calls) == 8 &&
                   offsetof(struct thunk, was_called) == 16,
               "each processor's code knows this layout");

/* Named by the code, which the compiler cannot see. */
__attribute__((used)) struct thunk thunk_table[THUNK_COUNT];
extern char thunk_code[] __attribute__((visibility("hidden")));

static void *functions[THUNK_COUNT];
static size_t used;

struct thunk *thunk_new(void *function) {
    if (used == THUNK_COUNT) {
        return NULL;
    }
    functions[used] = function;
    return &thunk_table[used++];
}

void *thunk_replaced_by(const void *code) {
    void *start = used > 0 ? _Unwind_FindEnclosingFunction((void *)code) : NULL;
    for (size_t i = 0; start && i < used; i++) {
        if (thunk_table[i].target == start && functions[i] != start) {
            return functions[i];
        }
    }
    return NULL;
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
