/* What a project's own build has made of a source. */
#ifndef HARNESS_BUILD_BINARIES_H
#define HARNESS_BUILD_BINARIES_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"

/* The .so of the same name in the same folder, whether or not it is there. */
const char *binary_beside(const char *source);

/* Whether its symbols tell of any source but this one. */
bool binary_has_other_sources(const char *binary, const char *source);

/* The name of a source of its tests that the project does not have, or NULL. */
const char *binary_lost_tests(const struct settings *settings, const char *binary);

/* The nearest folder with a Makefile or the like, from the source's own up to the root; or NULL.
 * One folder is always the same pointer. */
const char *source_build_folder(const struct settings *settings, const char *source);

/* Whether any such file, or a .mk or .cmake file by it, has the source's name, with or without its
 * ending. */
bool source_is_named_by_build(const struct settings *settings, const char *source);

/* Adds to `sources` the real paths of the files that the suite's tests are written in. If those are
 * not to be found under the root, it adds the bare names of those that it seems to be compiled
 * from. */
void binary_add_sources(struct map *sources, const struct settings *settings,
                        const struct module *suite);

/* Whether binary_add_sources() has added this one. */
bool source_is_among(const char *source, const struct map *sources);

#endif
