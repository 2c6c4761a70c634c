/* The Test Anything Protocol, as far as it decides on a whole program. */
#ifndef RUNTIME_PROGRAM_TAP_STREAM_H
#define RUNTIME_PROGRAM_TAP_STREAM_H

#include "runtime/protocol/tap.h"

#include <tine/plugin.h>

/* Fails or skips the case as the output says. */
void tap_stream_judge(struct tine_text output, enum tap_kind kind);

#endif
