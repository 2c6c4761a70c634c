/* Learns what users' code reads, by standing between it and the C library in its GOT. Code that
 * imports none of these functions is left as it is. */
#ifndef RUNTIME_STEPS_TRACING_H
#define RUNTIME_STEPS_TRACING_H

#include "runtime/platform/objects.h"

/* Covers a module and the objects that were loaded after it. */
void tracing_cover(const struct link_map *module);

/* The same for an executable, whose libraries have run their constructors already. */
void tracing_cover_program(void);

#endif
