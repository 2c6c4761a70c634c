#include "runtime/platform/real_libc.h"

#include "runtime/platform/got.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <unistd.h>

enum {
    LONGEST_NAME = 200
};

struct binding {
    struct object_place usual; /* where the latest slot led that was not to users' code */
    int error;
};

/* getenv() may be one of the stubs. */
static bool is_preloaded(const struct link_map *object) {
    for (char *const *variable = environ; object != object_first() && *variable; variable++) {
        if (text_starts_with(*variable, "LD_PRELOAD=")) {
            return strstr(*variable, basename(object_path(object))) != NULL;
        }
    }
    return false;
}

/* clang links its sanitizers into the program, where each stands before libc under three names. */
static void *interceptor_in(const struct link_map *object, const char *start, const char *name) {
    char symbol[2 * LONGEST_NAME];
    *stpncpy(stpcpy(symbol, start), name, LONGEST_NAME) = '\0';
    return object_own_symbol(object, symbol);
}

static void *real_function(const char *name) {
    void *function = interceptor_in(object_first(), "__interceptor_trampoline_", name);
    function = function ? function : interceptor_in(object_first(), "__interceptor_", name);
    for (const struct link_map *object = object_first(); object && !function;
         object = object_next(object)) {
        function = object_is_support(object) ? object_own_symbol(object, name) : NULL;
    }
    return function;
}

/* Under ThreadSanitizer, the interceptor of setjmp() is not what does the work. */
static bool is_for_program(const char *name) {
    return text_starts_with(name, "__") || strstr(name, "setjmp") || strstr(name, "alloc") ||
           TEXT_MATCHES_ANY(text_equal, name, "free", "posix_memalign");
}

static void bind_slot(const struct got_slot *slot, void *context) {
    struct binding *binding = context;
    uintptr_t target = (uintptr_t)*slot->address;
    if (ELF64_ST_TYPE(slot->symbol->st_info) != STT_FUNC || !target ||
        target - (uintptr_t)binding->usual.segment < binding->usual.segment_size) {
        return;
    }
    const struct link_map *owner = object_at(*slot->address);
    if (!owner || object_is_support(owner)) {
        binding->usual = object_place_of(target);
        return;
    }
    bool stays =
        slot->symbol->st_shndx != SHN_UNDEF || is_for_program(slot->name) || is_preloaded(owner);
    void *real = stays ? NULL : real_function(slot->name);
    if (real && real != *slot->address && got_write(slot->address, real) != 0) {
        binding->error = errno;
    }
}

int real_libc_bind(const struct link_map *object) {
    struct binding binding = {0};
    got_visit(object, NULL, bind_slot, &binding);
    errno = binding.error;
    return binding.error ? -1 : 0;
}
