#include "runtime/support/memory.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void memory_exhausted(void) {
    warnx("out of memory");
    fflush(stderr);
    _exit(3);
}

void *memory_new(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        memory_exhausted();
    }
    return memory;
}

void *memory_resize(void *memory, size_t count, size_t size) {
    void *resized = reallocarray(memory, count ? count : 1, size);
    if (!resized) {
        memory_exhausted();
    }
    return resized;
}
