#include "runtime/host/host.h"
#include "runtime/platform/objects.h"
#include "runtime/program/program.h"

#include <string.h>

int tine_host_serve_as(const struct executable *executable) {
    /* Its `main` may write over its arguments. */
    static const char *path;
    path = strdup(executable->arguments[0]);
    if (!path) {
        memory_exhausted();
    }
    object_name_program(path);
    program_adopt(executable);
    return tine_host_main();
}
