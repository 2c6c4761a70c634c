/* The tests that a build of CMake, Meson or Automake declares. This folder is a library of its own,
 * which the runner loads only when it meets such a build, since it needs a parser of JSON. */
#ifndef HARNESS_DECLARED_DECLARED_H
#define HARNESS_DECLARED_DECLARED_H

#include "harness/command.h"

#include <tine/internal/macros.h>

#define DECLARED_LIBRARY "lib/tine/declared.so"

struct declared_test {
    struct command command;
    string_list labels;
    const char *path;    /* of the file that is the test, where the build says so; or NULL */
    const char *missing; /* the path of its program, if that is not there; or NULL */
    const char *problem; /* why it cannot be run, as words that follow its name; or NULL */
};

struct declared_tests {
    const char *file;     /* that stands for the build in an id; NULL if there is no build */
    struct command usual; /* the folder and the variables that every test starts with, if any */
    LIST(struct declared_test *) tests;
    const char *problem; /* why there are none, or NULL */
};

/* `folder` is absolute. Unless the user has asked for the build's tests, the reader starts nothing
 * of the project's. */
typedef struct declared_tests declared_reader(const char *folder, bool is_asked);
TINE_API declared_reader tine_read_declared;

#endif
