#include "runtime/host/host.h"
#include "runtime/platform/objects.h"
#include "runtime/program/program.h"
#include "runtime/program/tally.h"

#include <string.h>

enum {
    /* A small executable has no stage, so its host holds the tally. */
    ENTRIES_WITHOUT_STAGE = 1024
};

int tine_host_serve_as(const struct executable *executable) {
    /* Its `main` may write over its arguments. */
    static const char *path;
    path = strdup(executable->arguments[0]);
    if (!path || tally_open(ENTRIES_WITHOUT_STAGE) != 0) {
        memory_exhausted();
    }
    object_name_program(path);
    program_adopt(executable);
    return tine_host_main();
}
