/* A whole program as one case, judged by how it ends. */
#ifndef RUNTIME_PROGRAM_COMMAND_H
#define RUNTIME_PROGRAM_COMMAND_H

#include "runtime/protocol/wire.h"

/* Carries out a STEP_COMMAND. */
void command_run(uint64_t key, struct wire *step);

#endif
