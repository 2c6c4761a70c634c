/* Ends whatever processes a test leaves behind, however they have detached themselves. */
#ifndef RUNTIME_PLATFORM_REAPER_H
#define RUNTIME_PLATFORM_REAPER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* An emulator may not offer it. */
bool reaper_can_adopt(void);

/* Makes this process the parent of its orphaned descendants, if it can. Returns 0 or -1. */
int reaper_adopt(void);

/* Gives the descendants `grace_ms` to end by themselves, then kills them. Returns how many.
 * Where orphans cannot be adopted, those in the process group `group`, unless it is 0, are found.
 */
uint32_t reaper_end_all(pid_t group, int grace_ms);

#endif
