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
bool reaper_is_adopting(void);

/* The same for a while, in a process of users' code. Returns false, and does nothing, if that has
 * children or threads: their offspring could not be told from a test's. */
bool reaper_begin_adopting(void);
void reaper_stop_adopting(void);

/* Gives the descendants `grace_ms` to end by themselves, then kills them. Returns how many. */
uint32_t reaper_end_all(int grace_ms);

/* For a process that cannot adopt, but whose parent does: its child marks itself, and so all its
 * descendants. Once the child has ended, the same is done for those. */
void reaper_mark(void);
uint32_t reaper_end_marked(int grace_ms);

/* The same for a process group whose leader was our child, which needs no adoption. */
uint32_t reaper_end_group(pid_t group, int grace_ms);

#endif
