/* Starts a program as RUN_PROGRAM's options say. */
#ifndef RUNTIME_PROCESS_SPAWN_H
#define RUNTIME_PROCESS_SPAWN_H

#include "runtime/process/child.h"
#include "runtime/support/arena.h"

#include <tine/process.h>

/* The program gets the prepared child's pipes, default signals and a process group of its own.
 * Returns 0 or an errno. */
int spawn_program(struct child *child, const char *const *argv,
                  const struct tine_program_options *options);

/* Our environment, where each "NAME=value" sets a variable and each "NAME" unsets one. */
const char **spawn_environment(struct arena *arena, const char *const *changes);

/* The words as they would be typed to a shell, until the scope ends. */
const char *spawn_quote(const char *const *words);

#endif
