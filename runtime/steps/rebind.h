/* Makes a module's own definitions win over libc's, as they would in an executable. */
#ifndef RUNTIME_STEPS_REBIND_H
#define RUNTIME_STEPS_REBIND_H

#include <tine/macros.h>

/* dlopen(), after which the module and its libraries call what they define, and so do the libraries
 * that earlier modules brought. Returns NULL as dlopen() does. */
void *rebind_open(const char *path);

/* The host program calls this before each object's constructors. */
TINE_API void tine_before_constructors(void);

#endif
