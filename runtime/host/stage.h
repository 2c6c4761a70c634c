/* A stage holds a loaded file or a wide fixture, and forks the processes that use it. */
#ifndef RUNTIME_HOST_STAGE_H
#define RUNTIME_HOST_STAGE_H

#include "runtime/protocol/messages.h"

#include <sys/types.h>

/* Forks a keeper for each request, until the runner has no more or tells a `main` to proceed.
 * Returns where to, or ROUND_NO_MORE. */
struct goal stage_serve(int socket);

/* Waits until those keepers have ended. */
void stage_await_keepers(void);

#endif
