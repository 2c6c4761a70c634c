/* From the paths and ids that were asked for to the files that may be suites. */
#ifndef HARNESS_COLLECT_DISCOVER_H
#define HARNESS_COLLECT_DISCOVER_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"

struct id_request {
    const char *typed;
    const char *tail; /* from its first "::" */
    bool was_found;
};

struct found_file {
    const char *path;
    bool is_named; /* given by name, not met in a folder */
    bool is_whole; /* else only the cases that `ids` name are wanted */
    bool is_executable;
    bool is_listed;                  /* under `programs` */
    bool is_declared;                /* by a build system */
    LIST(struct command *) commands; /* as a build system has declared them */
    const char *problem;             /* with those, or NULL */
    LIST(struct id_request) ids;
};

typedef LIST(struct found_file *) found_files;

/* Sorted by path. A path that does not exist ends the program with status 4. */
found_files discover(const struct settings *settings);

#endif
