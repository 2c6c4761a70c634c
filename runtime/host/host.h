/* The host: the program that runs users' code. It links only libc and this runtime. */
#ifndef RUNTIME_HOST_HOST_H
#define RUNTIME_HOST_HOST_H

#include <tine/internal/macros.h>

TINE_API int tine_host_main(void);

#endif
