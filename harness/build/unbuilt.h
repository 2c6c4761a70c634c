/* Tests that were written, but that the project's own build has put in no suite. */
#ifndef HARNESS_BUILD_UNBUILT_H
#define HARNESS_BUILD_UNBUILT_H

#include "harness/collect/collect.h"

/* Both lists hold test_*.c files. A build may leave one out on purpose, but then it names it: one
 * that has tests, and that the build of others does not name, is a collection error. */
void unbuilt_tell_of_sources(const struct settings *settings, const string_list *unbuilt,
                             const string_list *built);

/* A linker takes from an archive only what is called, which a TEST never is. One that none of the
 * modules has is a collection error. */
void unbuilt_refuse_archives(const struct settings *settings, const string_list *archives,
                             const module_list *modules);

#endif
