/* What a case or a fixture gives to atexit() runs when its scope ends, as it would at the end of a
 * program. That includes the destructors of the C++ statics and thread-local objects that it
 * was the first to use. */
#ifndef RUNTIME_STEPS_EXIT_HANDLERS_H
#define RUNTIME_STEPS_EXIT_HANDLERS_H

#include "runtime/platform/objects.h"

/* For this object and the later ones, once their constructors have run. Returns 0, or -1 with errno
 * set. */
int exit_handlers_cover(const struct link_map *first);

/* Has the destructors of these objects and those between them run when the scope ends, with the
 * handlers that their constructors registered. */
void exit_handlers_adopt_destructors(const struct link_map *first, const struct link_map *last);

#endif
