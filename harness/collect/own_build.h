/* Without --from-build, a program is still started and judged as the build that it lies in
 * declares, since any other way could give another verdict. */
#ifndef HARNESS_COLLECT_OWN_BUILD_H
#define HARNESS_COLLECT_OWN_BUILD_H

#include "harness/collect/discover.h"

/* Gives the file its commands, at least one, and the problem if they are not all as declared. Each
 * starts the file itself. */
void own_build_consult(const struct settings *settings, struct found_file *file);

/* Once it is known which files are collected: tells of declared tests that are not among them. */
void own_build_tell_of_others(const struct settings *settings, found_files files);

#endif
