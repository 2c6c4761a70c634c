#include "runtime/platform/stack.h"

#include <pthread.h>
#include <stdint.h>

/* Only what lies this near above the present frame is worth the system calls of an exact answer. */
#define DEEPEST_FRAMES ((uintptr_t)256 << 20)

/* The arguments and the environment lie above this, and last. */
extern void *__libc_stack_end;

/* ASan may keep locals elsewhere, to notice their use after a return. */
__attribute__((weak, visibility("default"))) void *__asan_get_current_fake_stack(void);
__attribute__((weak, visibility("default"))) void *
__asan_addr_is_in_fake_stack(void *stack, const void *address, void **start, void **end);

static bool is_in_threads_stack(uintptr_t address) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return false;
    }
    void *lowest = NULL;
    size_t size = 0;
    bool is_known = pthread_attr_getstack(&attributes, &lowest, &size) == 0;
    pthread_attr_destroy(&attributes);
    return is_known && address - (uintptr_t)lowest < size;
}

bool stack_holds(const void *address) {
    if (__asan_addr_is_in_fake_stack &&
        __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), address, NULL, NULL)) {
        return true;
    }
    uintptr_t number = (uintptr_t)address;
    return number - (uintptr_t)__builtin_frame_address(0) < DEEPEST_FRAMES &&
           number < (uintptr_t)__libc_stack_end && is_in_threads_stack(number);
}
