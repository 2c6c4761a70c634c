/* Loads a suite, a conftest or a plugin. */
#ifndef RUNTIME_STEPS_LOAD_H
#define RUNTIME_STEPS_LOAD_H

#include "runtime/protocol/wire.h"

#include <tine/internal/macros.h>

/* Carries out a STEP_LOAD, unless the module is there already. */
void load_module(uint64_t key, struct wire *step);

/* In a test executable, before its constructors: watches its calls and those of its libraries. */
void load_cover_program(void);

/* The host program calls this before each object's constructors. */
TINE_API void tine_before_constructors(void);

#endif
