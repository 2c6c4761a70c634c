#include "runtime/program/stand_in.h"

#include "runtime/case/case.h"
#include "runtime/platform/got.h"
#include "runtime/platform/processor.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

static void redirect_slot(const struct got_slot *slot, void *stand_in) {
    void *substitute = object_own_symbol(stand_in, slot->name);
    if (substitute && got_write(slot->address, substitute) != 0) {
        case_misuse("cannot redirect %s: %s", slot->name, strerror(errno));
    }
}

/* Functions are aligned to 16 bytes, so even the shortest has room for a jump. */
static void redirect_direct_calls(const struct link_map *stand_in, char *base, struct wire *step) {
    while (step->next < step->end) {
        const char *name = wire_string(step);
        char *function = base + wire_number(step);
        void *substitute = object_own_symbol(stand_in, name);
        unsigned char jump[LONGEST_JUMP];
        if (substitute &&
            object_write(function, jump, processor_encode_jump(jump, substitute)) != 0) {
            case_misuse("cannot redirect the suite's own %s: %s", name, strerror(errno));
        }
    }
}

void stand_in_install(const struct module *suite, struct wire *step) {
    const char *path = wire_string(step);
    const struct link_map *stand_in = object_open(path);
    if (!stand_in) {
        case_misuse("cannot load %s: %s", path, dlerror());
    }

    /* The libraries that came in with the suite follow it. */
    for (const struct link_map *object = suite->object; object; object = object_next(object)) {
        got_visit(object, NULL, redirect_slot, (void *)stand_in);
    }
    redirect_direct_calls(stand_in, suite->base, step);
}
