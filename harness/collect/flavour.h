/* A flavour is what a file asks of its host: a mask of the sanitizers that it was built with, of
 * the runtimes that they need, and of its need for an executable stack. Files that are loaded
 * together add their masks up. */
#ifndef HARNESS_COLLECT_FLAVOUR_H
#define HARNESS_COLLECT_FLAVOUR_H

#include "harness/collect/linkage.h"

enum sanitizer {
    SANITIZER_ADDRESS,
    SANITIZER_THREAD,
    SANITIZER_LEAK,
    SANITIZER_MEMORY,
    SANITIZER_UNDEFINED,
    SANITIZER_COUNT
};

enum {
    FLAVOUR_SANITIZERS = (1 << SANITIZER_COUNT) - 1,
    FLAVOUR_EXECUTABLE_STACK = 1 << SANITIZER_COUNT,
    /* For sweeps or --leaks. Such a host is lent a leak checker if it has none. */
    FLAVOUR_WRAPS_CALLS = 1 << (SANITIZER_COUNT + 1)
};

/* The flavour of a file, with that of the libraries on its run path or LD_LIBRARY_PATH. */
uint32_t flavour_read(const struct elf_file *file, const struct linkage *linkage);

/* That of the runtime which an executable holds itself. */
uint32_t flavour_linked_into(const struct elf_file *file);

/* The same by path; 0 for a file that cannot be read, which is for the dynamic linker to tell. */
uint32_t flavour_of_file(const char *path);

static inline bool flavour_has(uint32_t flavour, enum sanitizer sanitizer) {
    return flavour >> sanitizer & 1;
}

static inline bool flavour_has_own_heap(uint32_t flavour) {
    return flavour & (1 << SANITIZER_ADDRESS | 1 << SANITIZER_THREAD | 1 << SANITIZER_LEAK);
}

/* The runtime that the files link for a sanitizer, as the dynamic linker takes it; NULL if they
 * leave that to the program, as clang's do. */
const char *flavour_runtime(uint32_t flavour, enum sanitizer sanitizer);

/* The major version of the newest clang that built one of the sanitized files; 0 if none tells. */
int flavour_clang_version(uint32_t flavour);

/* "asan", "tsan" and so on. */
const char *sanitizer_name(enum sanitizer sanitizer);

#endif
