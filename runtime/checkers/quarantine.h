/* Keeps freed blocks from being used again for a while. A leak checker takes a dangling pointer for
 * a reference to whatever block has that address next, and so would never call that one lost. */
#ifndef RUNTIME_CHECKERS_QUARANTINE_H
#define RUNTIME_CHECKERS_QUARANTINE_H

#include <stdbool.h>
#include <stddef.h>

/* Before the rest. Returns 0, or -1 with errno set. */
int quarantine_open(void);

bool quarantine_takes(size_t size);

/* Returns the oldest block of about that size, which must now be freed, or NULL if there is room.
 * Any thread may call it. */
void *quarantine_exchange(void *block, size_t size);

#endif
