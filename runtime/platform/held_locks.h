/* Locks that know which thread holds them: recursive, error-checking and robust mutexes, and write
 * locks. In a fork they are held by a thread that is not there. */
#ifndef RUNTIME_PLATFORM_HELD_LOCKS_H
#define RUNTIME_PLATFORM_HELD_LOCKS_H

#include "runtime/platform/objects.h"

/* Counts those that this object and the later ones take and give up. Returns 0, or -1 with errno
 * set. */
int held_locks_watch(const struct link_map *first);

/* Ends that. Returns how many are held, or -1 with errno set. */
int held_locks_unwatch(void);

#endif
