/* Runs a PROPERTY: it searches for an example that fails, shrinks that, and tries the result again
 * to see that it is steady. */
#ifndef HARNESS_PROPERTY_DRIVER_H
#define HARNESS_PROPERTY_DRIVER_H

#include "harness/run/driver.h"

extern const struct driver property_driver;

#endif
