/* What a file's tests need from its debug info while they run: the types of their probes, and the
 * static and hidden functions that they mock. A file that needs neither is not searched. */
#ifndef HARNESS_COLLECT_DEBUG_FACTS_H
#define HARNESS_COLLECT_DEBUG_FACTS_H

#include "harness/collect/reading.h"

/* Sets the module's `debug_facts` and `mocked`. */
void debug_facts_read(struct reading *reading);

/* A conftest's fixture may store a function's address before the suite that mocks it is loaded. */
void debug_facts_share_mocked(const struct module *suite);

#endif
