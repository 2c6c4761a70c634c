/* How a test program or script is started, and what its ending means. */
#ifndef HARNESS_COLLECT_COMMANDS_H
#define HARNESS_COLLECT_COMMANDS_H

#include "harness/collect/model.h"

/* Whether the file is to be started rather than loaded: it may be executed, and is no library. */
bool path_is_executable(const char *path);

/* Whether it starts with "#!". */
bool path_is_script(const char *path);

/* The command that starts a file with no arguments, with status 77 for a skip. */
struct command *command_new(const char *path);

/* If it starts libtool's wrapper, has it start the program behind that. */
void command_look_behind_wrapper(struct command *command);

/* Adds a case that runs the command, or the module's `main` if that is NULL. */
void command_add_case(struct module *module, const struct command *command);

/* Has a program's `main` run as one case instead, and warns of it. */
void command_fall_back(struct module *module, const char *framework, const char *why);

#endif
