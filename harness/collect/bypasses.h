/* Calls that no mock can catch, because the compiler or the linker has inlined, replaced or bound
 * them. They leave the mock nothing to see, so they are sought in the binaries and their sources.
 */
#ifndef HARNESS_COLLECT_BYPASSES_H
#define HARNESS_COLLECT_BYPASSES_H

#include "harness/collect/reading.h"
#include "runtime/support/buffer.h"

/* Appends those of the file and its own libraries, as runtime/protocol/bypass.h has them, and
 * returns how many they are. */
size_t bypasses_put(struct buffer *out, const struct reading *reading, const string_list *names);

#endif
