/* The types that the runner has found for the probes of <tine/internal/probe.h>. */
#ifndef RUNTIME_CASE_PROBES_H
#define RUNTIME_CASE_PROBES_H

#include "runtime/case/modules.h"
#include "runtime/protocol/types.h"

/* Takes a module's types and probes off a STEP_DEBUG_INFO. */
void probes_read(const struct module *module, struct wire *step);

/* NULL if the runner has found no debug info for it. */
const struct data_type *probes_find(const void *probe);

#endif
