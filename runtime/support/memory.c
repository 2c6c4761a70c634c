#include "runtime/support/memory.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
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

void *memory_map(size_t size, int flags) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | flags, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}
