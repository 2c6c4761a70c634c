/* The values of the built-in fixtures. */
#ifndef RUNTIME_STEPS_BUILTINS_H
#define RUNTIME_STEPS_BUILTINS_H

#include "runtime/protocol/messages.h"

/* Returns the address of the value, as a trampoline takes it. */
void *builtin_value(enum builtin builtin);

/* Makes a folder that lasts for the run. The path lasts until the scope ends. */
const char *builtin_tmp_folder(const char *name);

#endif
