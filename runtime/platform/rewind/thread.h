/* What the kernel does with a thread unasked: it counts its time, writes to its area for
 * restartable sequences, and frees its robust mutexes when it ends. */
#ifndef RUNTIME_PLATFORM_REWIND_THREAD_H
#define RUNTIME_PLATFORM_REWIND_THREAD_H

#include "runtime/platform/rewind/tape.h"

/* Gives the memory that the kernel writes to whenever it schedules us, and on whose protection it
 * kills us. Returns false if that cannot be found. */
bool thread_open(struct range *written);

/* Once the process is armed. */
void thread_start_clock(void);

/* No clock of processor time can be set back, so a process is used only while they show little. */
bool thread_has_run_long(void);

bool thread_holds_robust_mutex(void);

#endif
