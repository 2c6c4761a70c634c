/* The one rule for what a project builds itself: a binary is stale if it is older than a source
 * under the root that it was compiled from. */
#ifndef HARNESS_BUILD_STALE_H
#define HARNESS_BUILD_STALE_H

#include "harness/collect/collect.h"

/* The source that makes an ELF file stale, or NULL. Both paths are absolute. */
const char *stale_source(const struct settings *settings, const char *binary);

/* Applies the rule to the suites, their providers and the libraries on their run paths.
 * A stale one is a collection error, and the cases that need it are dropped. Under --allow-stale,
 * and for a suite that is named, it is a warning. */
void stale_check(const struct settings *settings, found_files files, struct collection *collection);

#endif
