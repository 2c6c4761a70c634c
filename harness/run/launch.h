/* How to start a kind of host: under valgrind, or with libraries loaded first. */
#ifndef HARNESS_RUN_LAUNCH_H
#define HARNESS_RUN_LAUNCH_H

#include "harness/plan/host_kind.h"
#include "harness/settings/settings.h"

struct launch {
    string_list arguments;    /* ends with NULL */
    string_list environment;  /* ends with NULL */
    string_list undoings;     /* for putenv(), so that tests see the user's own environment */
    uint32_t run_flags;       /* that this host adds to the run's */
    const char *valgrind_log; /* or "" */
    const char *problem;      /* why there can be no such host, or NULL */
};

struct launch launch_for(const struct settings *settings, const struct host_kind *kind);

#endif
