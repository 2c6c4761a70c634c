#include "runtime/host/host.h"
#include "runtime/platform/objects.h"
#include "runtime/program/program.h"
#include "runtime/program/tally.h"
#include "runtime/support/arena.h"

enum {
    /* A small executable has no stage, so its host holds the tally. */
    ENTRIES_WITHOUT_STAGE = 1024
};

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
