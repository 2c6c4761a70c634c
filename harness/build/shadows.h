/* A dependency file names what the compiler found, not where it looked first. So a new header or
 * library can take the place of an input though no input has changed. */
#ifndef HARNESS_BUILD_SHADOWS_H
#define HARNESS_BUILD_SHADOWS_H

#include "harness/build/task.h"

/* Adds the files that bear an input's name in a folder that the task searches. `folder` is where
 * its command runs; the inputs are absolute, and start with its source if it has one. */
void shadows_add(string_list *inputs, const struct task *task, const char *folder);

#endif
