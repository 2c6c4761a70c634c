#include "runtime/mock/redirect.h"

#include "runtime/platform/got.h"
#include "runtime/support/text.h"

#include <dlfcn.h>
#include <errno.h>

/* The beginnings of file names. */
static const char *const spared[] = {
    "libtine.so",   "libtine-",    "libc.so",    "ld-linux",     "libgcc_s.so",
    "libstdc++.so", "libc++.so",   "libc++abi",  "libunwind.so", "libasan.so",
    "libtsan.so",   "libubsan.so", "liblsan.so", "libclang_rt.", "vgpreload_",
};

static bool is_spared(const struct link_map *object) {
    const char *name = basename(object->l_name);
    for (size_t i = 0; i < COUNT_OF(spared); i++) {
        if (text_starts_with(name, spared[i])) {
            return true;
        }
    }
    return !*name; /* the host */
}

/* In a library that is bound lazily, an import that was never called still leads to its own PLT. */
static bool is_unbound(const struct got_slot *slot) {
    Dl_info info;
    void *object = NULL;
    return slot->symbol->st_shndx == SHN_UNDEF && !slot->is_initialiser &&
           dladdr1(*slot->address, &info, &object, RTLD_DL_LINKMAP) && object == slot->object;
}

/* The address tells apart two functions of one name, and the name two at one address, as memcpy
 * and memmove often are. */
static void rewrite(const struct got_slot *slot, void *context) {
    struct redirection *redirection = context;
    if (ELF64_ST_TYPE(slot->symbol->st_info) == STT_OBJECT ||
        !strstr(slot->name, redirection->name)) {
        return;
    }
    void *target = NULL;
    memcpy((void *)&target, (void *)slot->address, sizeof target);
    if (target == redirection->from ||
        (text_equal(slot->name, redirection->name) && is_unbound(slot))) {
        target = redirection->to;
        if (got_write(slot->address, target) != 0) {
            redirection->error = errno;
        }
    }
    redirection->slots += target == redirection->to;
}

void redirect(struct redirection *redirection) {
    for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next) {
        if (!is_spared(object)) {
            got_visit(object, NULL, rewrite, redirection);
        }
    }
}
