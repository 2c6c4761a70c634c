/* A sweep runs a case clean, and then once for each call that it made, with that call failing. The
 * manual is docs/error-paths.md. */
#ifndef HARNESS_SWEEP_SWEEP_H
#define HARNESS_SWEEP_SWEEP_H

#include "harness/run/driver.h"

extern const struct driver sweep_driver;

#endif
