#ifndef RUNTIME_SWEEP_WRAPPING_H
#define RUNTIME_SWEEP_WRAPPING_H

#include <stdbool.h>
#include <stdint.h>

/* Leads the objects that have been loaded since the last call to the wrappers, if this host wraps
 * calls. Their inputs must be traced already. */
void wrapping_cover_new_objects(void);

/* Whether the code is that of a mock of a wrapped function. It makes its calls for its caller. */
bool wrapping_is_mocked_by(uintptr_t code);

/* NULL, or why the calls cannot be seen: words that follow "a program that". */
const char *wrapping_blindness(void);

#endif
