/* How a test program or script is started, and what its build system says of it. */
#ifndef HARNESS_COMMAND_H
#define HARNESS_COMMAND_H

#include "harness/harness.h"
#include "runtime/protocol/messages.h"
#include "runtime/protocol/tap.h"

struct command {
    const char *name;      /* of its case, if it is one */
    string_list words;     /* the first is an absolute path */
    string_list variables; /* "NAME=value", over the runner's own */
    const char *folder;    /* NULL for the current one */
    const char *relinked;  /* the program that a libtool wrapper links anew and runs, or NULL */
    marker_list labels;
    double timeout; /* 0 for none; below 0 for the default */
    bool is_serial;
    string_list locks;
    const char *skip_reason;             /* NULL to run it */
    const char *xfail_reason;            /* NULL unless it must fail */
    const char *xfail_match;             /* or NULL */
    int skip_status;                     /* -1 for none */
    const char *patterns[PATTERN_COUNT]; /* each may be NULL */
    enum tap_kind tap;
    bool is_indirect; /* it starts another program than the one that its id names */
    bool is_joined;   /* from one for each of its tests, so the time limit is that of each */
};

/* The value that the command, or else our own environment, gives a variable; or NULL. */
const char *command_variable(const struct command *command, const char *name);

/* Whether it is to run, and passes just if it ends with status 0. */
bool command_is_judged_by_status(const struct command *command);

/* Changes with all that may bear on a verdict. */
uint64_t command_digest(const struct command *command);

#endif
