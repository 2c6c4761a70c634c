/* The modules among `sources` that have no suite named test_<module>. */
#ifndef HARNESS_LISTINGS_UNTESTED_H
#define HARNESS_LISTINGS_UNTESTED_H

#include "harness/collect/collect.h"

/* Prints one path a line, and returns the exit status. Without `sources` it is bad usage. */
enum tine_exit untested_list(const struct settings *settings, const struct collection *collection);

/* Raises a warning for each, if `sources` is set. */
void untested_warn(const struct settings *settings, const struct collection *collection);

#endif
