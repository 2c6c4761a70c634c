/* The one rule for what a project builds itself: a binary is stale if it is older than a source
 * of the project that it was compiled from. */
#ifndef HARNESS_BUILD_STALE_H
#define HARNESS_BUILD_STALE_H

#include "harness/collect/collect.h"

struct staleness {
    const char *built;  /* the binary, or an object file or archive that was linked into it */
    const char *source; /* which is newer; NULL if the binary is current */
    bool is_guess;      /* the binary does not tell that it was compiled from that */
};

/* All paths are absolute. */
struct staleness staleness_of(const struct settings *settings, const char *binary);

/* Applies the rule to the suites, their providers their companions and the libraries on their run
 * paths. A stale one is a collection error, and the cases that need it are dropped. Under
 * --allow-stale, and for a suite that is named, it is a warning. */
void stale_check(const struct settings *settings, found_files files, struct collection *collection);

#endif
