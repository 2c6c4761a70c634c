/* The phase that only the host and the judge know. No plugin sees it. */
#ifndef RUNTIME_PROTOCOL_PHASES_H
#define RUNTIME_PROTOCOL_PHASES_H

#include <tine/plugin.h>

/* A program has gone on from a case to a teardown that its cases share, or to the rest of main. */
#define PHASE_AFTER_CASE ((enum tine_phase)(TINE_TEARDOWN + 1))

#endif
