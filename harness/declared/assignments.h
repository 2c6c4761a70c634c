/* Shell code that only sets variables, read without running a shell. */
#ifndef HARNESS_DECLARED_ASSIGNMENTS_H
#define HARNESS_DECLARED_ASSIGNMENTS_H

#include "harness/command.h"

/* Gives the command the variables that it would have if it stood after the code, as in
 * `A=1; export A; B="$A 2" command`. Returns false, and changes nothing, if the code does more. */
bool assignments_apply(struct command *command, const char *code);

#endif
