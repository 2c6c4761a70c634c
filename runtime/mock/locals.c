#include "runtime/mock/locals.h"

#include "runtime/assert/site.h"
#include "runtime/checkers/valgrind.h"
#include "runtime/platform/divert.h"
#include "runtime/platform/undefined.h"
#include "runtime/support/arena.h"
#include "runtime/support/text.h"

#include <errno.h>

/* One copy of a function. A header's has one in each file that uses it. */
struct local {
    const char *name;
    uint64_t definition; /* the same for all copies of one function */
    char *address;       /* NULL if it was only inlined */
    bool is_optimised;
    const struct link_map *object;
};

static struct arena memory;
static LIST(struct local) locals;
static bool may_be_incomplete;
static string_list callees; /* which are known not to be static */

void locals_read(const struct module *module, struct wire *step) {
    for (uint64_t left = wire_number(step); left > 0; left--) {
        struct local local = {.name = wire_string(step), .object = module->object};
        local.definition = wire_number(step);
        uint64_t address = wire_number(step);
        local.address = address ? module->base + address : NULL;
        local.is_optimised = wire_number(step);
        LIST_ADD(&memory, &locals, local);
    }
    may_be_incomplete |= wire_number(step) != 0;
    while (step->next < step->end) {
        LIST_ADD(&memory, &callees, wire_string(step));
    }
}

bool locals_may_hide(const struct mocked *function) {
    return may_be_incomplete && undefined_name_at(function->address) &&
           !string_list_has(callees, function->name);
}

bool locals_has_all_copies(const struct mocked *function, const char *path) {
    for (size_t i = 0; function->is_diverted && !may_be_incomplete && i < locals.count; i++) {
        if (text_equal(locals.items[i].name, function->name) &&
            text_equal(object_path(locals.items[i].object), path)) {
            return true;
        }
    }
    return false;
}

/* A test that declares another file's static function has an address with nothing behind it. */
static const struct local *find_local(tine_site site, const struct mocked *function) {
    bool is_by_name = undefined_name_at(function->address) != NULL;
    const struct local *found = NULL;
    for (size_t i = 0; i < locals.count; i++) {
        const struct local *local = &locals.items[i];
        if (is_by_name ? !text_equal(local->name, function->name)
                       : local->address != function->address) {
            continue;
        }
        if (found && found->definition != local->definition) {
            site_misuse(site, "several files have a static %s; #include the one that is meant",
                        local->name);
        }
        found = local;
    }
    return found;
}

static bool is_copy(const struct local *local, const struct local *of) {
    return local->definition == of->definition;
}

void locals_divert(tine_site site, struct mocked *function) {
    const struct local *found = find_local(site, function);
    for (size_t i = 0; found && i < locals.count; i++) {
        if (is_copy(&locals.items[i], found) && locals.items[i].is_optimised) {
            site_misuse(site,
                        "not every call to %s can be caught\n"
                        "It is static or hidden, and the compiler may have inlined it. Compile "
                        "the file that defines it with -O0 -g, and without always_inline.",
                        function->name);
        }
    }
    for (size_t i = 0; found && i < locals.count; i++) {
        const struct local *local = &locals.items[i];
        if (!is_copy(local, found)) {
            continue;
        }
        void *original = divert_entry(local->address, thunk_address(function->thunk));
        if (!original) {
            site_misuse(site, "cannot divert %s at its entry: %s", local->name, strerror(errno));
        }
        valgrind_forget_code(local->address, DIVERTED_SIZE);
        if (local == found) {
            function->is_diverted = true;
            function->original = original;
            function->thunk->target = original;
        }
    }
}
