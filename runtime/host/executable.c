#include "runtime/host/host.h"
#include "runtime/platform/objects.h"
#include "runtime/platform/real_libc.h"
#include "runtime/program/program.h"
#include "runtime/program/tally.h"
#include "runtime/protocol/messages.h"
#include "runtime/support/arena.h"
#include "runtime/support/text.h"

#include <err.h>
#include <stdlib.h>

enum {
    /* A small executable has no stage, so its host holds the tally. */
    ENTRIES_WITHOUT_STAGE = 1024
};

bool tine_host_is_meant(const char *path) {
    if (real_libc_bind(object_at((void *)real_libc_bind)) != 0) {
        err(EXIT_FAILURE, "cannot reach libc past the stubs in %s", path);
    }
    const char *meant = getenv(HOST_VARIABLE);
    return meant && text_equal(meant, path);
}

int tine_host_serve_as(const struct executable *executable) {
    /* Its `main` may write over its arguments. */
    static struct arena memory;
    object_name_program(arena_string(&memory, executable->arguments[0]));
    if (tally_open(ENTRIES_WITHOUT_STAGE) != 0) {
        memory_exhausted();
    }
    program_adopt(executable);
    return tine_host_main();
}
