/* Sound files, through Tine's audio comparison. */
#ifndef TOOLS_REGRESS_SOUNDS_H
#define TOOLS_REGRESS_SOUNDS_H

#include "tools/regress/rule.h"

/* Returns a problem unless the file can be decoded to its end and holds sound. */
const char *sounds_check(struct arena *arena, const char *path);

struct file_diff sounds_compare(struct arena *arena, const struct rule *rule, const char *before,
                                const char *after);

#endif
