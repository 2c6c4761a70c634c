/* --from-build: the files to collect are those of the tests that a build declares. */
#ifndef HARNESS_COLLECT_FROM_BUILD_H
#define HARNESS_COLLECT_FROM_BUILD_H

#include "harness/collect/discover.h"
#include "harness/declared/declared.h"

/* A program with its commands, or a suite of Tine's with none. What cannot be run as it is declared
 * goes out as a collection error. */
found_files from_build(const struct settings *settings, const char *typed_folder);

/* The steps of that. `folder` is absolute, and a test that has no problem adds none. */
struct declared_tests from_build_read(const char *folder, bool is_asked);
void from_build_add_command(const struct settings *settings, struct found_file *file,
                            struct declared_test *test);
void from_build_add_problem(struct found_file *file, const struct declared_test *test);

/* Whether the command has Tine run a suite. */
bool from_build_is_of_tine(const struct command *command);

#endif
