/* Loads a suite or a conftest so that its own definitions win over libc's, as in an executable. */
#ifndef RUNTIME_PLATFORM_LOADER_H
#define RUNTIME_PLATFORM_LOADER_H

#include "runtime/platform/objects.h"

/* Since glibc 2.41, only a program that starts with this can load what needs an executable stack.
 */
#define LOADER_OPTIONS_VARIABLE "GLIBC_TUNABLES"
#define LOADER_EXECUTABLE_STACK "glibc.rtld.execstack=2"

/* Afterwards the module and its libraries call what they define, and so do the libraries that
 * earlier modules brought. `is_interposed` says that something is preloaded, which must not be
 * passed over. Returns NULL, and says why in `problem`, if it fails. */
const struct link_map *loader_open(const char **problem, const char *path, bool is_interposed);

/* Lets whatever is loaded later use the symbols of this object and its libraries, as it could those
 * of an executable. After false, dlerror() says why. */
bool loader_publish(const struct link_map *object);

/* To be called when new objects are relocated, before their constructors. */
void loader_rebind(void);

/* Runs them as exit() would, with what the object has given to atexit(). */
void loader_run_destructors(const struct link_map *object);

/* The name with which assert(), err() and error() begin their messages. */
void loader_set_program_name(const char *path);

#endif
