/* Whether a task's output is current. Inputs are compared by stamp, not by age as make does, so
 * that an older file put in the place of a newer one counts as a change. */
#ifndef HARNESS_BUILD_RECORD_H
#define HARNESS_BUILD_RECORD_H

#include "harness/build/task.h"

/* `folder` is where the task's command runs. */
bool record_is_current(const struct task *task, const char *folder);

/* Follows a command that started at `began`, by the wall clock. */
void record_write(const struct task *task, const char *folder, int64_t began);

#endif
