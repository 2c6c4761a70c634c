/* The descriptors that a case opens, which are closed after it. Every number is the case's own that
 * was not open before the first case. */
#ifndef RUNTIME_PLATFORM_REWIND_OWN_DESCRIPTORS_H
#define RUNTIME_PLATFORM_REWIND_OWN_DESCRIPTORS_H

#include "runtime/platform/rewind/trap.h"

void own_open(void);

/* Before a call that makes a descriptor. */
bool own_may_make(void);

/* Whether it is the case's own, and leads to nothing that shows or changes the process. */
bool own_may_use(int fd);

rule_function own_close;
rule_function own_duplicate_onto;

/* Closes those that are left. */
bool own_undo(void);

#endif
