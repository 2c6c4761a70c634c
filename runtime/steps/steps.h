/* The steps of an order: load a file, make a table, build a fixture, call a test. */
#ifndef RUNTIME_STEPS_STEPS_H
#define RUNTIME_STEPS_STEPS_H

#include "runtime/protocol/wire.h"

/* Carries out those of the current order. Returns false if one failed or skipped. */
bool steps_run(void);

#endif
