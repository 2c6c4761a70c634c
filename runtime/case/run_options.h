/* What the runner has said of the whole run. */
#ifndef RUNTIME_CASE_RUN_OPTIONS_H
#define RUNTIME_CASE_RUN_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct run_options {
    uint32_t flags;          /* enum run_flags */
    int64_t default_timeout; /* nanoseconds; 0 for none */
    const char *tmp_root;
    const char *valgrind_log;
    pid_t runner;
    bool is_interposed;    /* by a sanitizer, or by whatever else is preloaded */
    bool lacks_background; /* a thread or timer that constructors started in the host */
    bool holds_files;      /* that constructors opened there */
};

extern struct run_options run_options;

#endif
