/* --gdb, as the case sees it. */
#ifndef RUNTIME_ATTEMPT_DEBUGGER_H
#define RUNTIME_ATTEMPT_DEBUGGER_H

/* Asks the runner for a debugger, and returns once that has attached and lets the case go on. */
void debugger_await(void);

#endif
