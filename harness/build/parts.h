/* Linking makes a binary new, however old its parts are. It does not tell which those were, so they
 * are sought among the object files and archives of the project. */
#ifndef HARNESS_BUILD_PARTS_H
#define HARNESS_BUILD_PARTS_H

#include "harness/build/stale.h"
#include "harness/collect/ingredients.h"

/* A part of the binary that is older than its source, or than a header which that includes. */
struct staleness parts_find_stale(const struct settings *settings,
                                  const struct ingredients *ingredients);

/* Whether any object file or archive is older than a source that it is named after. */
bool parts_may_be_stale(const struct settings *settings);

#endif
