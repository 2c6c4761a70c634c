/* The run's temporary folder. The first test that needs it makes it. */
#ifndef HARNESS_RUN_TMP_H
#define HARNESS_RUN_TMP_H

#include "harness/settings/settings.h"

const char *tmp_root(const struct settings *settings);

/* The folder of one order. */
const char *tmp_path_of(struct arena *arena, const char *name, uint64_t serial);

/* Keeps a folder that the report names, or removes one now. The rest go when the run ends. */
void tmp_keep(const char *path);
void tmp_discard(const char *path);

/* Removes all that is not kept, and what runs before the last three have kept. */
void tmp_finish(void);

#endif
