/* Memory that a case maps, and that is taken away after it. */
#ifndef RUNTIME_PLATFORM_REWIND_MAPPINGS_H
#define RUNTIME_PLATFORM_REWIND_MAPPINGS_H

#include "runtime/platform/rewind/trap.h"

void mappings_open(void);

rule_function mappings_brk;
rule_function mappings_map;
rule_function mappings_remap;
rule_function mappings_advise;

/* For a call that changes the range that its first two arguments give. */
rule_function mappings_change;

bool mappings_undo(void);

#endif
