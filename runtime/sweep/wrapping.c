#include "runtime/sweep/wrapping.h"

#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/platform/got.h"
#include "runtime/platform/roles.h"
#include "runtime/platform/thunks.h"
#include "runtime/platform/wrappable.h"
#include "runtime/support/text.h"
#include "runtime/sweep/wrappers.h"

#include <dlfcn.h>
#include <errno.h>

static const char *blindness;

static struct wrapped *find(const char *symbol) {
    for (struct wrapped *const *wrapped = wrapped_functions; *wrapped; wrapped++) {
        if (*symbol == *(*wrapped)->symbol && text_equal(symbol, (*wrapped)->symbol)) {
            return *wrapped;
        }
    }
    return NULL;
}

/* Its malloc() is the inside of `new` and of throwing, and its `new` the inside of the others. */
static bool is_inside_of_cxx(const struct wrapped *wrapped) {
    return wrapped->function != SWEPT_new &&
           swept_functions(FAMILY_ALLOCATIONS, NULL) & function_set_of(wrapped->function);
}

/* What the slot leads to, or will when it is bound. NULL for a namesake in users' code. */
static void *target_of(const struct got_slot *slot, const struct wrapped *wrapped) {
    void *target = *slot->address;
    const struct link_map *owner = object_at(target);
    bool is_unbound = owner == slot->object && slot->symbol->st_shndx == SHN_UNDEF;
    if (is_unbound) {
        target = dlsym(RTLD_NEXT, wrapped->symbol);
        void *first = dlsym(RTLD_DEFAULT, wrapped->symbol);
        target = object_at(first) == slot->object ? target : first;
        owner = object_at(target);
    }
    if (!owner || role_of(owner) == ROLE_USERS) {
        return NULL;
    }
    return text_equal(wrapped->symbol, wrapped->real_symbol)
               ? target
               : dlsym(RTLD_DEFAULT, wrapped->real_symbol);
}

static void cover_slot(const struct got_slot *slot, void *role) {
    struct wrapped *wrapped = find(slot->name);
    if (!wrapped || *slot->address == wrapped->wrapper || thunk_find(*slot->address) ||
        (*(enum role *)role == ROLE_CXX && is_inside_of_cxx(wrapped))) {
        return;
    }
    void *target = target_of(slot, wrapped);
    if (!target) {
        return;
    }
    /* A function of Tine's notes the test's inputs, and must not be passed over. */
    if (!wrapped->real || role_of(object_at(target)) == ROLE_TINE) {
        wrapped->real = (wrapped_function *)target;
    }
    if (got_write(slot->address, wrapped->wrapper) != 0) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "cannot watch the calls of %s: %s",
                    slot->name, strerror(errno));
    }
}

/* An executable's calls of what it defines itself go through no slot. */
static const char *find_blindness(void) {
    const struct link_map *program = object_first();
    if (role_of(program) != ROLE_USERS || !object_own_symbol(program, "malloc")) {
        return NULL;
    }
    return object_own_symbol(program, "__sanitizer_set_report_path")
               ? "holds its sanitizer's runtime; link it with -shared-libsan"
               : "defines malloc; link it without that";
}

bool wrapping_is_mocked_by(uintptr_t code) {
    const void *replaced = thunk_replaced_by((const void *)code);
    for (struct wrapped *const *wrapped = wrapped_functions; replaced && *wrapped; wrapped++) {
        if ((*wrapped)->wrapper == replaced) {
            return true;
        }
    }
    return false;
}

const char *wrapping_blindness(void) {
    return blindness;
}

void wrapping_cover_new_objects(void) {
    if (!(run_options.flags & RUN_WRAPS_CALLS)) {
        return;
    }
    blindness = find_blindness();
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        enum role role = role_of(object);
        if (role == ROLE_USERS || role == ROLE_CXX) {
            got_visit(object, NULL, cover_slot, &role);
        }
        if (role == ROLE_CXX && !wrappers_throw_bad_alloc) {
            wrappers_throw_bad_alloc = (void (*)(void))object_own_symbol(object, BAD_ALLOC_THROWER);
        }
    }
}
