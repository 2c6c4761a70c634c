/* Small things that the kernel holds for a process: noted before a case sets them, and put back. */
#ifndef RUNTIME_PLATFORM_REWIND_SETTINGS_H
#define RUNTIME_PLATFORM_REWIND_SETTINGS_H

#include "runtime/platform/rewind/trap.h"

void settings_open(void);

rule_function settings_umask;
rule_function settings_folder;
rule_function settings_limit;
rule_function settings_timer;

bool settings_undo(void);

#endif
