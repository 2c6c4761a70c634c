/* What a source includes, read without a preprocessor. */
#ifndef HARNESS_COLLECT_INCLUDES_H
#define HARNESS_COLLECT_INCLUDES_H

#include "harness/harness.h"

enum {
    LARGEST_SOURCE = 256 << 20
};

/* The names that it includes with quotes, under no condition but its include guard. */
string_list includes_of(const char *path);

#endif
