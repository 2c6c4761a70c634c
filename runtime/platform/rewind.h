/* Isolation without a fork: a case that made no system call changed only memory and registers, so
 * putting those back leaves no trace of it. docs/architecture.md has the argument. */
#ifndef RUNTIME_PLATFORM_REWIND_H
#define RUNTIME_PLATFORM_REWIND_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

typedef void rewind_case(const void *context, uint32_t turn);
typedef bool rewind_next(const void *context, uint32_t finished_turn);

/* Calls `run` with turns from 0, each time from the same state of the process, for as long as that
 * state can be restored and `next` returns true. `next` may make system calls that leave no trace.
 * Where rewinding is not available, that is one turn. */
void rewind_repeat(rewind_case *run, rewind_next *next, const void *context);

/* Whether the running case is known to have made no system call. */
bool rewind_is_armed(void);

/* A few writes to stdout and stderr do not count as system calls. Whether the case made any. */
bool rewind_has_printed(void);

/* Calls a function of the runtime whose system calls change nothing, and so need not count. */
void rewind_overlook(void (*function)(void *), void *argument);

/* A handler of fatal signals calls this first. If it returns true the signal was caused by
 * rewinding, and the handler returns. Otherwise the process is as if it had been forked. */
bool rewind_absorbs(int signal, const siginfo_t *info);

#endif
