/* compile_commands.json, from which editors learn how each source is compiled. */
#ifndef HARNESS_BUILD_DATABASE_H
#define HARNESS_BUILD_DATABASE_H

#include "harness/build/task.h"
#include "harness/settings/settings.h"

/* Enters these compilations beside those of earlier runs. The file lies in the cache, and the root
 * gets a link to it unless the project has one of its own. */
void database_update(const struct settings *settings, const task_list *tasks);

#endif
