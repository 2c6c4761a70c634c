/* The files that a binary may have been compiled from, though it does not tell. */
#ifndef HARNESS_BUILD_GUESSES_H
#define HARNESS_BUILD_GUESSES_H

#include "harness/collect/ingredients.h"

/* The headers that its sources include under an #if or by a name that several have, and, if it has
 * lost the names of its sources, those that define what the others call. */
string_list guesses_of(const struct settings *settings, const char *binary,
                       const struct ingredients *ingredients);

#endif
