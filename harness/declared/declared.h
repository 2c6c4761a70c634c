/* The tests that a build of CMake or Meson declares. This folder is a library of its own, which the
 * runner loads only for --from-build, since it needs a parser of JSON. */
#ifndef HARNESS_DECLARED_DECLARED_H
#define HARNESS_DECLARED_DECLARED_H

#include "harness/command.h"

#include <tine/internal/macros.h>

#define DECLARED_LIBRARY "lib/tine/declared.so"

struct declared_test {
    struct command command;
    string_list labels;
    const char *problem; /* why it cannot be run, as words that follow its name; or NULL */
};

struct declared_tests {
    const char *file; /* that stands for the build in an id */
    LIST(struct declared_test *) tests;
    const char *problem; /* why there are none, or NULL */
};

/* `folder` is absolute. */
typedef struct declared_tests declared_reader(const char *folder);
TINE_API declared_reader tine_read_declared;

#endif
