#include "runtime/mock/redirect.h"

#include "runtime/case/scope.h"
#include "runtime/platform/got.h"
#include "runtime/platform/roles.h"
#include "runtime/support/text.h"

#include <errno.h>

/* In a library that is bound lazily, an import that was never called still leads to its own PLT. */
static bool is_unbound(const struct got_slot *slot) {
    return slot->symbol->st_shndx == SHN_UNDEF && !slot->is_initialiser &&
           object_at(*slot->address) == slot->object;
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
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        if (role_of(object) == ROLE_USERS) {
            got_visit(object, NULL, rewrite, redirection);
        }
    }
}

/* The system's libraries are all fortified, and are not the code under test. */
static const struct link_map *find_fortified_caller(const char *name) {
    const char *checked = scope_format("__%s_chk", name);
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        const char *path = object_path(object);
        bool is_systems = text_starts_with(path, "/lib") || text_starts_with(path, "/usr/lib");
        if (!is_systems && role_of(object) == ROLE_USERS && got_has_slot(object, checked)) {
            return object;
        }
    }
    return NULL;
}

/* The object that defines the function, if its own calls go straight there. */
static const struct link_map *find_direct_caller(void *function) {
    const struct link_map *object = object_at(function);
    return object && role_of(object) == ROLE_USERS && object_binds_to_itself(object, function)
               ? object
               : NULL;
}

const char *redirect_find_bypass(const char *name, void *function) {
    const struct link_map *caller = find_direct_caller(function);
    if (caller) {
        return scope_format("Calls within %s go straight to %s. Give it default visibility, and "
                            "link without -Bsymbolic.",
                            basename(object_path(caller)), name);
    }
    caller = find_fortified_caller(name);
    if (caller) {
        return scope_format("%s calls __%s_chk in its place. Build that with -U_FORTIFY_SOURCE.",
                            basename(object_path(caller)), name);
    }
    return NULL;
}
