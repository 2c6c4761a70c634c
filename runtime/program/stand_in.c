#include "runtime/program/stand_in.h"

#include "runtime/case/case.h"
#include "runtime/case/scope.h"
#include "runtime/case/trace.h"
#include "runtime/checkers/valgrind.h"
#include "runtime/platform/got.h"
#include "runtime/platform/near_jump.h"
#include "runtime/platform/processor.h"
#include "runtime/platform/real_libc.h"
#include "runtime/program/program.h"
#include "runtime/support/arena.h"
#include "runtime/support/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* A symbol of the framework. Calls of the suite's own copy pass through no slot, so there a jump is
 * written over the start of the function. */
struct original {
    const char *name;
    void *address;
    size_t size;
    size_t room;      /* up to the next symbol; 0 for a variable, or in a library */
    size_t jump_size; /* 0 unless it is replaced so */
    unsigned char jump[LONGEST_JUMP];
    unsigned char covered[LONGEST_JUMP];
};

static struct arena memory;
static LIST(struct original) originals;
static LIST(const struct link_map *) stand_ins;
static const struct link_map *suite_object;
static void (*before_listing)(void);
static void (*after_own_test)(void);

bool stand_in_is(const struct link_map *object) {
    for (size_t i = 0; i < stand_ins.count; i++) {
        if (stand_ins.items[i] == object) {
            return true;
        }
    }
    return false;
}

static struct original *known_original(const char *name) {
    for (size_t i = 0; i < originals.count; i++) {
        if (text_equal(originals.items[i].name, name)) {
            return &originals.items[i];
        }
    }
    return NULL;
}

/* The program is passed over: what it defines is known, and what it only points to seems its own.
 */
static struct original *find_original(const char *name) {
    struct original *known = known_original(name);
    const struct link_map *object = object_next(object_first());
    for (; !known && object; object = object_next(object)) {
        void *address = stand_in_is(object) ? NULL : object_own_symbol(object, name);
        if (address) {
            LIST_ADD(&memory, &originals,
                     {arena_string(&memory, name), address, .size = object_symbol_size(address)});
            known = &originals.items[originals.count - 1];
        }
    }
    return known;
}

void *tine_adapter_find(const char *name, size_t *size) {
    const struct original *original = find_original(name);
    if (size) {
        *size = original ? original->size : 0;
    }
    return original ? original->address : NULL;
}

static void overwrite(const struct original *original, const unsigned char *code) {
    if (object_write(original->address, code, original->jump_size) != 0) {
        tine_adapter_give_up(
            scope_format("its own %s cannot be redirected: %s", original->name, strerror(errno)));
    }
    valgrind_forget_code(original->address, original->jump_size);
}

static void redirect_entry(struct original *original, const void *substitute) {
    size_t size = near_jump_encode(original->jump, original->address, substitute);
    original->jump_size = size > 0 ? size : processor_encode_jump(original->jump, substitute);
    if (original->room < original->jump_size) {
        tine_adapter_give_up(scope_format("its own %s is too short to redirect", original->name));
    }
    memcpy(original->covered, original->address, original->jump_size);
    overwrite(original, original->jump);
}

void (*tine_adapter_suspend(const char *name))(void) {
    const struct original *original = find_original(name);
    if (!original) {
        tine_adapter_give_up(scope_format("it has no %s", name));
    }
    if (original->jump_size > 0) {
        overwrite(original, original->covered);
    }
    return (void (*)(void))original->address;
}

void tine_adapter_resume(const char *name) {
    const struct original *original = known_original(name);
    if (original && original->jump_size > 0) {
        overwrite(original, original->jump);
    }
}

static void fill_slot(const struct got_slot *slot, void *substitute) {
    if (substitute && *slot->address != substitute && got_write(slot->address, substitute) != 0) {
        case_misuse("cannot redirect %s: %s", slot->name, strerror(errno));
    }
}

static void fill_slot_from(const struct got_slot *slot, void *stand_in) {
    fill_slot(slot, object_own_symbol(stand_in, slot->name));
}

/* The libraries that came in with the suite follow it. */
static void visit_slots(const char *name, got_visitor *visitor, void *context) {
    for (const struct link_map *object = suite_object; object; object = object_next(object)) {
        if (!object_is_support(object) && !stand_in_is(object) &&
            (!name || object_may_use(object, name))) {
            got_visit(object, name, visitor, context);
        }
    }
}

void tine_adapter_replace(const char *name, void (*function)(void)) {
    struct original *original = known_original(name);
    if (original && original->room > 0) {
        redirect_entry(original, (void *)function);
    }
    visit_slots(name, fill_slot, (void *)function);
}

/* The child would crash, which is just what such a test most often hopes for. */
static void refuse_relaunch(void) {
    case_misuse("this test starts its program again, which a shared object cannot be; link it as "
                "an executable");
}

void tine_adapter_note_relaunch(const char *name) {
    if (!program_is_executable()) {
        tine_adapter_replace(name, refuse_relaunch);
    }
}

static bool is_in_original(const char *code) {
    for (size_t i = 0; i < originals.count; i++) {
        if ((uintptr_t)code - (uintptr_t)originals.items[i].address < originals.items[i].size) {
            return true;
        }
    }
    return false;
}

static bool is_called_within(const char *start, const char *end, const void *function) {
    const char *call = near_jump_find(start, end, function);
    while (call && is_in_original(call)) {
        call = near_jump_find(call + 1, end, function);
    }
    return call != NULL;
}

/* The call is most often in `main`, or soon after it. */
static bool is_called_by_program(const void *function) {
    const char *main_code = (const char *)program.main;
    struct object_place place = object_place_of((uintptr_t)main_code);
    return is_called_within(main_code, place.segment + place.segment_size, function) ||
           is_called_within(place.segment, main_code, function);
}

bool tine_adapter_is_called(const char *name) {
    const struct original *own = known_original(name);
    if (own && own->room > 0 && is_called_by_program(own->address)) {
        return true;
    }
    const struct link_map *object = suite_object;
    while (object && (stand_in_is(object) || !got_has_slot(object, name))) {
        object = object_next(object);
    }
    return object != NULL;
}

void tine_adapter_require_call(const char *name) {
    if (!tine_adapter_is_called(name)) {
        tine_adapter_give_up(scope_format("nothing in it calls %s", name));
    }
}

static void take_own_copy(const struct link_map *stand_in, char *base, struct wire *step) {
    while (step->next < step->end) {
        struct original original = {.name = wire_string(step)};
        original.address = base + wire_number(step);
        original.size = wire_number(step);
        original.room = wire_number(step);
        const void *substitute = object_own_symbol(stand_in, original.name);
        if (substitute && original.room > 0) {
            redirect_entry(&original, substitute);
        }
        LIST_ADD(&memory, &originals, original);
    }
}

void stand_in_install(const struct module *suite, struct wire *step) {
    const char *path = wire_string(step);
    const struct link_map *stand_in = object_open(path);
    if (!stand_in) {
        case_misuse("cannot load %s: %s", path, dlerror());
    }
    if (program_is_executable() && real_libc_bind(stand_in) != 0) {
        case_misuse("cannot have %s call libc: %s", path, strerror(errno));
    }
    LIST_ADD(&memory, &stand_ins, stand_in);
    trace_hide((uintptr_t)object_base(stand_in));
    suite_object = suite->object;
    visit_slots(NULL, fill_slot_from, (void *)stand_in);
    take_own_copy(stand_in, suite->base, step);

    before_listing = (void (*)(void))object_own_symbol(stand_in, "tine_adapter_before_listing");
    after_own_test = (void (*)(void))object_own_symbol(stand_in, "tine_adapter_after_own_test");
    void (*start)(void) = (void (*)(void))object_own_symbol(stand_in, "tine_adapter_start");
    if (start) {
        start();
    }
}

void stand_in_prepare_listing(void) {
    if (before_listing) {
        before_listing();
    }
}

void stand_in_conclude_own_test(void) {
    if (after_own_test) {
        after_own_test();
    }
}
