#include "runtime/program/stand_in.h"

#include "runtime/case/case.h"
#include "runtime/case/modules.h"
#include "runtime/platform/got.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct stand_in {
    void *handle;
    struct link_map *map;
};

/* NULL unless the library itself defines it. */
static void *find_substitute(const struct stand_in *stand_in, const char *name) {
    void *address = dlsym(stand_in->handle, name);
    Dl_info info;
    void *owner = NULL;
    return address && dladdr1(address, &info, &owner, RTLD_DL_LINKMAP) && owner == stand_in->map
               ? address
               : NULL;
}

static void redirect_slot(const struct got_slot *slot, void *context) {
    void *substitute = find_substitute(context, slot->name);
    if (substitute && got_write(slot->address, substitute) != 0) {
        case_misuse("cannot redirect %s: %s", slot->name, strerror(errno));
    }
}

#ifdef __x86_64__

static int protect_code(char *start, size_t size, int protection) {
    size_t offset = (uintptr_t)start % (size_t)getpagesize();
    return mprotect(start - offset, offset + size, protection);
}

/* Functions are aligned to 16 bytes, so even the shortest has room for this. */
static int write_jump(char *function, void *target) {
    static const unsigned char jump_through_next[] = {0xff, 0x25, 0, 0, 0, 0};
    size_t size = sizeof jump_through_next + sizeof target;
    if (protect_code(function, size, PROT_READ | PROT_WRITE) != 0) {
        return -1;
    }
    memcpy(mempcpy(function, jump_through_next, sizeof jump_through_next), &target, sizeof target);
    return protect_code(function, size, PROT_READ | PROT_EXEC);
}

#else

static int write_jump(char *function, void *target) {
    (void)function;
    (void)target;
    errno = ENOTSUP;
    return -1;
}

#endif

static void redirect_direct_calls(const struct stand_in *stand_in, char *base, struct wire *step) {
    while (step->next < step->end) {
        const char *name = wire_string(step);
        char *function = base + wire_number(step);
        void *substitute = find_substitute(stand_in, name);
        if (substitute && write_jump(function, substitute) != 0) {
            case_misuse("cannot redirect the suite's own %s: %s; link with tine-check instead",
                        name, strerror(errno));
        }
    }
}

void stand_in_install(struct wire *step) {
    const struct module *suite = module_by_key(wire_number(step));
    const char *path = wire_string(step);
    struct stand_in stand_in = {.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    if (!stand_in.handle || dlinfo(stand_in.handle, RTLD_DI_LINKMAP, &stand_in.map) != 0) {
        case_misuse("cannot load %s: %s", path, dlerror());
    }
    /* The libraries that came in with the suite follow it. */
    for (const struct link_map *object = suite->map; object; object = object->l_next) {
        got_visit(object, NULL, redirect_slot, &stand_in);
    }
    redirect_direct_calls(&stand_in, suite->base, step);
    /* Looking for names that are not there has left a message behind. */
    (void)dlerror();
}
