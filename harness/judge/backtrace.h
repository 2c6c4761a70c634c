/* Gives the addresses of a backtrace their functions, files and lines. */
#ifndef HARNESS_JUDGE_BACKTRACE_H
#define HARNESS_JUDGE_BACKTRACE_H

#include "harness/harness.h"

/* `frames` is as a journal entry holds them. A finding without a place gets that of its innermost
 * frame with a source; an assertion keeps its frames only if they say more than its place does. */
void backtrace_attach(struct tine_finding *finding, struct arena *arena, const char *frames,
                      const char *folder);

/* The debug info, which may be NULL, and the address there of the first of those frames. */
struct Dwarf *backtrace_find_code(const char *frames, const char *folder, uint64_t *address);

/* The size of the numbers that follow the name of a test in a group, if `text` starts with them. */
size_t backtrace_measure_suffix(const char *text);

#endif
