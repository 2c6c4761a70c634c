/* The modules that are known before collection, by the paths that users know them by. */
#ifndef HARNESS_COLLECT_SHELF_H
#define HARNESS_COLLECT_SHELF_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"

void shelf_put(const char *path, struct module *module);

/* The module that was put there, or else module_read(). */
struct module *shelf_read(const struct settings *settings, const char *path);

/* The same, and it is there from then on. */
struct module *shelf_keep(const struct settings *settings, const char *path);

/* The folder's conftest source if that is on the shelf; else its conftest.so, which may not exist.
 */
const char *shelf_conftest(const char *folder);

#endif
