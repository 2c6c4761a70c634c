/* A program's `main` and its cases end in exit(), whose handlers and destructors may find fault.
 * The harness still has to report after that, so exit() is caught once it has run all of them. */
#ifndef RUNTIME_PROGRAM_EXITS_H
#define RUNTIME_PROGRAM_EXITS_H

#include "runtime/platform/objects.h"

#include <stdbool.h>

/* Prepares for the suite and the libraries that came in with it. */
void exits_prepare(const struct link_map *suite);

/* The last thing that exit() calls, and all that _exit() does. If it returns, the process ends. */
typedef void exit_catcher(int status, bool ran_handlers);

void exits_catch(exit_catcher *catcher);

/* Does all that exit(0) would, but for ending the process. It can be done once. */
void exits_run_handlers(void);

#endif
