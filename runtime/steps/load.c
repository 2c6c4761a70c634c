#include "runtime/steps/load.h"

#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/inputs.h"
#include "runtime/case/journal.h"
#include "runtime/case/modules.h"
#include "runtime/case/run_options.h"
#include "runtime/checkers/heap.h"
#include "runtime/coverage/coverage.h"
#include "runtime/mock/mock.h"
#include "runtime/platform/confinement.h"
#include "runtime/platform/cxx_streams.h"
#include "runtime/platform/loader.h"
#include "runtime/platform/processor.h"
#include "runtime/platform/roles.h"
#include "runtime/steps/exit_handlers.h"
#include "runtime/steps/overwrites.h"
#include "runtime/steps/tracing.h"
#include "runtime/support/arena.h"
#include "runtime/sweep/wrapping.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

static const struct link_map *last_traced;   /* NULL unless a module waits to be traced */
static const struct link_map *latest_module; /* plugins that tests load come after it */
static bool is_program_traced;
static struct arena modules;

static void cover_new_objects(void) {
    loader_rebind();
    if (last_traced && object_next(last_traced)) {
        tracing_cover(object_next(last_traced));
    }
    last_traced = NULL;
    if (heap_cover_new_objects() != 0) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "cannot watch over the heap: %s",
                    strerror(errno));
    }
    if (is_program_traced || !*object_path(object_first())) {
        wrapping_cover_new_objects();
        mock_cover_new_objects();
    }
    if (cxx_streams_watch() != 0) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "cannot watch over C++'s streams: %s",
                    strerror(errno));
    }
}

/* A wrapper can pass a call on to a tracer, but not the other way round. */
void load_cover_program(void) {
    if (!(current.order.flags & ORDER_LISTS)) {
        tracing_cover_program();
    }
    is_program_traced = true;
    wrapping_cover_new_objects();
    mock_cover_new_objects();
}

static void cover_plugins(void) {
    if (latest_module && current.phase != TINE_LOADING &&
        exit_handlers_cover(object_next(latest_module)) != 0) {
        journal_add(&(struct entry){.kind = TINE_MISUSE},
                    "cannot watch over the exit handlers of a plugin: %s", strerror(errno));
    }
}

/* Confinement is only ever prepared for one loading, and that is on its way. In a test executable,
 * this comes even before a sanitizer has set itself up. */
__attribute__((no_sanitize("address", "undefined"))) void tine_before_constructors(void) {
    if (slate) {
        confinement_switch(false);
        cover_new_objects();
        cover_plugins();
        confinement_switch(true);
    }
}

static bool is_own_program(const char *path) {
    return strcmp(path, object_path(object_first())) == 0;
}

static const struct link_map *open_module(const char *path, const char *shown, uint64_t identity) {
    /* -ffast-math may link in a constructor that turns flushing on, for other files' code too. */
    uint64_t flushing = processor_save_flushing();
    const char *problem = NULL;
    confinement_switch(true);
    const struct link_map *object = is_own_program(path)
                                        ? object_first()
                                        : loader_open(&problem, path, run_options.is_interposed);
    confinement_switch(false);
    processor_restore_flushing(flushing);

    /* The runner's addresses are good only for the file that it read. */
    struct stat status;
    if (stat(path, &status) != 0 || file_identity(&status) != identity) {
        case_misuse("%s changed after it was collected; run again", shown);
    }
    if (!object) {
        case_misuse("cannot load %s: %s", shown, problem);
    }
    return object;
}

/* The first module also answers for what was preloaded, which may be itself. */
static const struct link_map *first_uncovered(const struct link_map *last_before) {
    if (module_first_object() || *object_path(object_first())) {
        return object_next(last_before);
    }
    const struct link_map *object = object_first();
    while (object && role_of(object) != ROLE_USERS) {
        object = object_next(object);
    }
    return object;
}

void load_module(uint64_t key, struct wire *step) {
    if (module_find(key)) {
        return;
    }
    const char *path = wire_string(step);
    const char *shown = wire_string(step);
    for (uint64_t left = wire_number(step); left > 0; left--) {
        redirect_expect(wire_string(step));
    }
    case_enter(TINE_LOADING, shown);
    if (!*object_path(object_first())) {
        loader_set_program_name(shown);
    }
    const struct link_map *latest = object_last();
    last_traced = latest;
    const struct link_map *object = open_module(path, shown, wire_number(step));
    const struct link_map *uncovered = first_uncovered(latest);
    bool was_there = object != object_next(latest);
    if (was_there && !is_own_program(path)) {
        inputs_add_unknown(); /* it may have run untraced */
    }
    bool is_suite = wire_number(step);
    bool is_program = wire_number(step);
    if (is_suite && !is_own_program(path) && !loader_publish(object)) {
        case_misuse("cannot make the symbols of %s global: %s", shown, dlerror());
    }
    struct module *module = ARENA_NEW(&modules, struct module);
    *module = (struct module){.key = key, .object = object, .base = object_base(object)};
    module->moved_from = wire_string(step);
    module->moved_to = wire_string(step);
    module->source_folders = *step;
    module_add(module);
    if (coverage_survey() && !coverage_can_reset()) {
        case_misuse("the coverage counters of %s have a layout that Tine does not know, so they "
                    "would count wrongly; build it with another compiler, or without --coverage",
                    shown);
    }
    cover_new_objects(); /* in case none of the objects had start-up code */
    if (exit_handlers_cover(uncovered) != 0) {
        case_misuse("cannot watch over the exit handlers of %s: %s", shown, strerror(errno));
    }
    if (is_program) {
        return; /* it ends in exit() */
    }
    latest_module = object;
    if (!(worker_batch()->flags & BATCH_LOADS)) { /* such a loading can open no file */
        overwrites_watch_loaded(key);
    }
    if (!is_own_program(path)) {
        exit_handlers_adopt_destructors(object, was_there ? object : object_last());
    }
}
