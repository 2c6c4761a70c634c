#include "runtime/mock/redirect.h"

#include "runtime/case/case.h"
#include "runtime/platform/got.h"
#include "runtime/platform/roles.h"
#include "runtime/protocol/mocked.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <dlfcn.h>
#include <errno.h>

/* The functions of one name: overloads, or those of several objects. */
struct namesakes {
    const char *name;
    LIST(struct mocked *) functions;
};

static struct arena memory;
static struct map expected; /* of struct namesakes */
static struct map covered;  /* by the addresses of objects */

static struct namesakes *expect(struct span name) {
    struct namesakes *namesakes = map_find(&expected, name.start, name.size);
    if (!namesakes) {
        namesakes = ARENA_NEW(&memory, struct namesakes);
        namesakes->name = arena_copy(&memory, name.start, name.size);
        map_set(&memory, &expected, namesakes->name, namesakes);
    }
    return namesakes;
}

void redirect_expect(const char *name) {
    expect(span_of(name));
}

static struct mocked *enrol(struct namesakes *namesakes, void *address) {
    struct thunk *thunk = thunk_new(address);
    if (!thunk) {
        return NULL;
    }
    thunk->owner = ARENA_NEW(&memory, struct mocked);
    *thunk->owner = (struct mocked){
        .name = namesakes->name, .address = address, .original = address, .thunk = thunk};
    thunk->target = address;
    LIST_ADD(&memory, &namesakes->functions, thunk->owner);
    return thunk->owner;
}

/* Adapters and plugins are Tine's too. */
static bool is_users(const struct link_map *object) {
    return role_of(object) == ROLE_USERS && !strstr(object_path(object), "/lib/tine/");
}

bool redirect_is_own(const struct link_map *object) {
    return is_users(object) && !TEXT_MATCHES_ANY(text_starts_with, object_path(object), "/lib/",
                                                 "/lib64/", "/usr/lib/", "/usr/lib64/");
}

static void *target_of(const struct got_slot *slot) {
    void *target = NULL;
    memcpy((void *)&target, (void *)slot->address, sizeof target);
    return target;
}

/* In an object that is bound lazily, a slot that was never used still leads to its own PLT. */
static bool is_unbound(const struct got_slot *slot) {
    return slot->is_in_plt && object_at(target_of(slot)) == slot->object &&
           target_of(slot) != object_base(slot->object) + slot->symbol->st_value;
}

/* One of libc's has several addresses where Tine or a checker stands before it, or before `fopen`
 * and `fopen64` each. */
static bool is_of_libc(const void *function) {
    const struct link_map *object = object_at(function);
    return object && (role_of(object) == ROLE_SYSTEM || role_of(object) == ROLE_TINE);
}

static bool leads_to(const struct got_slot *slot, const struct mocked *function,
                     bool is_as_linked) {
    void *target = target_of(slot);
    if (target == (function->is_diverted ? function->address : function->original)) {
        return true;
    }
    if (!is_as_linked) {
        return false;
    }
    if (is_unbound(slot)) {
        return (function->symbol && text_equal(slot->name, function->symbol)) ||
               (is_of_libc(function->original) && is_of_libc(dlsym(RTLD_DEFAULT, slot->name)));
    }
    return is_of_libc(target) && is_of_libc(function->original);
}

/* Once an object's code has run, a pointer in its data may lead to any function. An executable
 * knows its own functions by their addresses, whatever a slot says. */
static struct mocked *function_of(const struct got_slot *slot, struct namesakes *namesakes) {
    bool is_as_linked =
        !slot->is_initialiser || !map_find(&covered, &slot->object, sizeof(const void *));
    for (size_t i = 0; i < namesakes->functions.count; i++) {
        if (leads_to(slot, namesakes->functions.items[i], is_as_linked)) {
            return namesakes->functions.items[i];
        }
    }
    bool is_early =
        is_as_linked && !slot->is_in_plt && object_at(target_of(slot)) != object_first();
    return is_early ? enrol(namesakes, target_of(slot)) : NULL;
}

static struct namesakes *namesakes_of(const char *symbol) {
    struct span name = mocked_name_of(symbol);
    struct namesakes *namesakes = map_find(&expected, name.start, name.size);
    name = mocked_name_without_width(name);
    return namesakes ? namesakes : map_find(&expected, name.start, name.size);
}

static void cover_slot(const struct got_slot *slot, void *unused) {
    (void)unused;
    struct namesakes *namesakes = namesakes_of(slot->name);
    if (!namesakes || ELF64_ST_TYPE(slot->symbol->st_info) == STT_OBJECT || !target_of(slot) ||
        thunk_find(target_of(slot))) {
        return;
    }
    struct mocked *function = function_of(slot, namesakes);
    if (!function || (slot->is_in_plt && !function->takes_calls)) {
        return;
    }
    function->symbol = function->symbol ? function->symbol : arena_string(&memory, slot->name);
    if (got_write(slot->address, thunk_address(function->thunk)) != 0) {
        case_misuse("cannot redirect %s: %s", function->name, strerror(errno));
    }
}

static void visit_slots(got_visitor *visitor, void *context) {
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        if (is_users(object)) {
            got_visit(object, NULL, visitor, context);
        }
    }
}

bool redirect_cover(void) {
    if (expected.count == 0) {
        return false;
    }
    visit_slots(cover_slot, NULL);
    for (const struct link_map *object = object_first(); object; object = object_next(object)) {
        if (!map_find(&covered, &object, sizeof(const void *))) {
            map_add(&memory, &covered, &object, sizeof(const void *), &covered);
        }
    }
    return true;
}

struct mocked *redirect_find(void *address) {
    const struct thunk *thunk = thunk_find(address);
    for (size_t i = 0; !thunk && thunk_at(i); i++) {
        thunk = thunk_at(i)->owner->address == address ? thunk_at(i) : NULL;
    }
    return thunk ? thunk->owner : NULL;
}

static void identify(const struct got_slot *slot, void *context) {
    struct mocked *function = context;
    if (!strstr(slot->name, function->name)) {
        return;
    }
    /* An executable at a fixed place knows a library's function by the entry in its own PLT. */
    if (slot->is_in_plt && slot->symbol->st_shndx == SHN_UNDEF &&
        (void *)slot->symbol->st_value == function->address) {
        function->symbol = slot->name;
        function->original = is_unbound(slot) ? dlsym(RTLD_NEXT, slot->name) : target_of(slot);
        function->thunk->target = function->original;
    }
    /* A header may give it any symbol. */
    if (target_of(slot) == function->original) {
        struct namesakes *namesakes = expect(mocked_name_of(slot->name));
        LIST_ADD(&memory, &namesakes->functions, function);
    }
}

struct mocked *redirect_all(const char *name, void *address) {
    struct mocked *function = redirect_find(address);
    if (!function) {
        function = enrol(expect(span_of(name)), address);
        if (function) {
            visit_slots(identify, function);
        }
    }
    if (function && !function->takes_calls) {
        function->takes_calls = true;
        redirect_cover();
    }
    return function;
}

struct search {
    const void *thunk;
    bool is_found;
};

static void find_namesake(const struct got_slot *slot, void *context) {
    struct search *search = context;
    search->is_found |= !slot->is_initialiser && target_of(slot) != search->thunk &&
                        object_at(target_of(slot)) != object_first();
}

bool redirect_has_namesake(const struct link_map *object, const struct mocked *function) {
    struct search search = {.thunk = thunk_address(function->thunk)};
    if (function->symbol && object_may_use(object, function->symbol)) {
        got_visit(object, function->symbol, find_namesake, &search);
    }
    return search.is_found;
}
