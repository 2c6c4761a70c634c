/* The host: the program that runs users' code. It links only libc and this runtime. */
#ifndef RUNTIME_HOST_HOST_H
#define RUNTIME_HOST_HOST_H

#include "runtime/platform/executable.h"

#include <tine/internal/macros.h>

TINE_API int tine_host_main(void);

/* The same in a test executable, in the place of its `main`. */
TINE_API int tine_host_serve_as(const struct executable *executable);

#endif
