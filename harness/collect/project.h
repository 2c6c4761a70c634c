/* The folder that holds the project's sources. It is the root, unless the runner was started in a
 * build folder or in one of tests. */
#ifndef HARNESS_COLLECT_PROJECT_H
#define HARNESS_COLLECT_PROJECT_H

#include "harness/settings/settings.h"

const char *project_folder(const struct settings *settings);

/* Whether the absolute path lies in that or under the root. */
bool project_holds(const struct settings *settings, const char *path);

/* The names that build systems' files have. */
string_list project_build_files(void);

bool folder_has_build_file(const char *folder);

/* Whether CMake, Meson or Autoconf has configured a build there. */
bool folder_is_build(const char *folder);

#endif
