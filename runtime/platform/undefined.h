/* Gives addresses to symbols that nothing defines, so that the objects that use them can be loaded.
 * Any call or access there faults. */
#ifndef RUNTIME_PLATFORM_UNDEFINED_H
#define RUNTIME_PLATFORM_UNDEFINED_H

#include "runtime/platform/objects.h"

/* As dlopen(), but such symbols get addresses. After NULL, `problem` says why. */
void *undefined_open(const char **problem, const char *path, int flags);

/* Whether this is the object that holds those addresses, which is loaded just before the other. */
bool undefined_are_in(const struct link_map *object);

/* The symbol that was given this address, or NULL. Safe in a signal handler. */
const char *undefined_name_at(const void *address);

#endif
