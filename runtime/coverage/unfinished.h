/* Compilers count only some branches of a function, and gcov works out the rest from the rule that
 * what enters it also leaves it. A call that never finishes breaks that rule, and lines that did
 * not run are then shown as run. gcc allows for a callee that does not return, and clang does not.
 */
#ifndef RUNTIME_COVERAGE_UNFINISHED_H
#define RUNTIME_COVERAGE_UNFINISHED_H

#include "runtime/support/buffer.h"

/* Zeroes the counts of those functions on this thread's stack, up to tine_start(), that would
 * mislead if none of them returned. `counters` holds struct counters, and `arrays` all their
 * struct count_array, or is NULL if those are not known. */
void unfinished_forget(const struct buffer *counters, const struct buffer *arrays);

#endif
