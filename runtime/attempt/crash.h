/* Says why and where a worker dies. */
#ifndef RUNTIME_ATTEMPT_CRASH_H
#define RUNTIME_ATTEMPT_CRASH_H

#include <signal.h>
#include <stdbool.h>

/* The keeper sends this to learn where an overdue worker is. */
#define SIGNAL_OVERDUE SIGXCPU

/* Installs the handlers once, in the host; every fork inherits them. Returns 0 or -1. */
int crash_install(void);

bool crash_is_handler(const struct sigaction *action);

/* Writes the coverage counts and dies of the signal, with no report and no core file. */
_Noreturn void crash_end_quietly(int signal);

#endif
