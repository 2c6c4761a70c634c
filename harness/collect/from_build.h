/* --from-build: the files to collect are those of the tests that a build declares. */
#ifndef HARNESS_COLLECT_FROM_BUILD_H
#define HARNESS_COLLECT_FROM_BUILD_H

#include "harness/collect/discover.h"

/* A program with its commands, or a suite of Tine's with none. What cannot be run as it is declared
 * goes out as a collection error. */
found_files from_build(const struct settings *settings, const char *typed_folder);

#endif
