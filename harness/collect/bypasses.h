/* Calls that no mock can catch, because the compiler or the linker has inlined, replaced or bound
 * them. They leave the mock nothing to see, so they are sought in the binaries and their sources.
 */
#ifndef HARNESS_COLLECT_BYPASSES_H
#define HARNESS_COLLECT_BYPASSES_H

#include "harness/settings/settings.h"
#include "runtime/protocol/mocked.h"

/* Why calls of the function in the binary at `path` may go past its mock, with the cure; or NULL.
 */
const char *bypasses_find(const struct settings *settings, const char *path, const char *name,
                          enum mocked_kind kind);

#endif
