/* A keeper's supervision of one worker, from its fork to its end. */
#ifndef RUNTIME_HOST_SUPERVISION_H
#define RUNTIME_HOST_SUPERVISION_H

#include "runtime/host/keeper.h"

/* Returns when the worker and all that it started are gone, and its cases are reported. If the
 * runner calls the work off, ends them and sets `is_called_off`. */
void supervise_worker(struct keeper *keeper);

#endif
