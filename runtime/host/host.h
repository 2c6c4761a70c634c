/* The host: the program that runs users' code. It links only libc and this runtime. */
#ifndef RUNTIME_HOST_HOST_H
#define RUNTIME_HOST_HOST_H

#include "runtime/platform/executable.h"

#include <stdbool.h>
#include <tine/internal/macros.h>

TINE_API int tine_host_main(void);

/* Whether the runner has started this executable to be a host. Call it before all else. */
TINE_API bool tine_host_is_meant(const char *path);

/* tine_host_main() in a test executable, in the place of its `main`. */
TINE_API int tine_host_serve_as(const struct executable *executable);

#endif
