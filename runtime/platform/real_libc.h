/* A test program may define functions of libc's, as stubs or by chance, and the dynamic linker then
 * gives those to everyone. */
#ifndef RUNTIME_PLATFORM_REAL_LIBC_H
#define RUNTIME_PLATFORM_REAL_LIBC_H

#include "runtime/platform/objects.h"

/* Has an object of Tine's call libc's own instead. The allocator stays the program's, since libc
 * uses that too, and what is preloaded is meant for the whole process. Returns 0, or -1 with errno
 * set. */
int real_libc_bind(const struct link_map *object);

#endif
