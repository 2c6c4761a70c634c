/* Tells a source that was edited from one that is only newer. A checkout or a copy writes its files
 * in any order, so there the times alone would make sound binaries stale. */
#ifndef HARNESS_BUILD_EDITS_H
#define HARNESS_BUILD_EDITS_H

#include "harness/collect/ingredients.h"

/* Whether the source was edited after the binary, or a part of it, was `built`. */
bool source_is_edited(const struct settings *settings, const char *source, const char *built,
                      const struct ingredients *ingredients);

#endif
