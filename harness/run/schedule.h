/* Carries out a plan. */
#ifndef HARNESS_RUN_SCHEDULE_H
#define HARNESS_RUN_SCHEDULE_H

#include "harness/run/driver.h"

/* Returns when every result is out and every stage has ended. */
void schedule_run(const struct settings *settings, const struct plan *plan,
                  const struct driver *const drivers[DRIVER_KIND_COUNT]);

#endif
