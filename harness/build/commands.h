/* The compiler's command lines, from `cc`, `cflags`, `libs` and `extra_sources` in tine.ini.
 * They are meant to run in the root. */
#ifndef HARNESS_BUILD_COMMANDS_H
#define HARNESS_BUILD_COMMANDS_H

#include "harness/build/task.h"
#include "harness/settings/settings.h"

/* Whether tine.ini has any of those keys. */
bool commands_are_configured(void);

/* Differs between compilers, flags and environments whose outputs must not be mixed. */
uint64_t commands_identity(const struct settings *settings);

/* Absolute paths. A pattern that matches nothing ends the program with status 4. */
string_list commands_extra_sources(const struct settings *settings);

struct task *command_to_compile(const struct settings *settings, const char *object,
                                const char *source);

/* `library` holds the extra sources; it is NULL if there are none, and for that library itself. */
struct task *command_to_link(const struct settings *settings, const char *binary,
                             const task_list *objects, const char *library);

#endif
