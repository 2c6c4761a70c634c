#include "runtime/mock/locals.h"

#include "runtime/assert/site.h"
#include "runtime/checkers/valgrind.h"
#include "runtime/platform/divert.h"
#include "runtime/platform/undefined.h"
#include "runtime/protocol/bypass.h"
#include "runtime/support/arena.h"
#include "runtime/support/text.h"

#include <errno.h>

/* One copy of a function. A header's has one in each file that uses it. */
struct local {
    const char *name;
    uint64_t definition; /* the same for all copies of one function */
    char *address;       /* NULL if it was only inlined */
    bool is_optimised;
};

struct bypass {
    const char *name;
    uint64_t flags;
    const char *text;
};

static struct arena memory;
static LIST(struct bypass) bypasses;
static LIST(struct local) locals;
static bool may_be_incomplete;
static LIST(const char *) callees; /* which are known not to be static */

void locals_read(const struct module *module, struct wire *step) {
    for (uint64_t left = wire_number(step); left > 0; left--) {
        struct local local = {.name = wire_string(step)};
        local.definition = wire_number(step);
        uint64_t address = wire_number(step);
        local.address = address ? module->base + address : NULL;
        local.is_optimised = wire_number(step);
        LIST_ADD(&memory, &locals, local);
    }
    for (uint64_t left = wire_number(step); left > 0; left--) {
        struct bypass bypass = {.name = wire_string(step)};
        bypass.flags = wire_number(step);
        bypass.text = wire_string(step);
        LIST_ADD(&memory, &bypasses, bypass);
    }
    may_be_incomplete |= wire_number(step) != 0;
    while (step->next < step->end) {
        LIST_ADD(&memory, &callees, wire_string(step));
    }
}

static const char *find_known_bypass(const struct mocked *function, uint64_t flags) {
    for (size_t i = 0; i < bypasses.count; i++) {
        const struct bypass *bypass = &bypasses.items[i];
        if ((bypass->flags & flags) == flags && text_equal(bypass->name, function->name) &&
            bypass->flags &
                (undefined_name_at(function->address) ? BYPASS_IF_UNDEFINED : BYPASS_IF_DEFINED)) {
            return bypass->text;
        }
    }
    return NULL;
}

const char *locals_find_miscount(const struct mocked *function) {
    return find_known_bypass(function, BYPASS_SPOILS_COUNTS);
}

const char *locals_find_bypass(const struct mocked *function) {
    const char *known = find_known_bypass(function, 0);
    if (known) {
        return known;
    }
    if (!may_be_incomplete || !undefined_name_at(function->address)) {
        return NULL;
    }
    for (size_t i = 0; i < callees.count; i++) {
        if (text_equal(callees.items[i], function->name)) {
            return NULL;
        }
    }
    return "Nothing is seen to define or to call it, so it may be a static function that has left "
           "no trace. Compile all of the suite's files with -O0 -g.";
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
            function->original = original;
            function->thunk->target = original;
        }
    }
}
