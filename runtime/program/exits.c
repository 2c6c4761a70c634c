#include "runtime/program/exits.h"

#include "runtime/case/case.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/got.h"
#include "runtime/support/memory.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Going through exit() writes to a dozen pages, which most suites can be spared. */
static bool may_have_handlers;

static exit_catcher *current_catcher;
static jmp_buf way_back;
static pthread_t waiting_thread;

/* The compiler gives every object one destructor of its own. */
static bool has_destructors(const struct link_map *object) {
    return object_number(object, DT_FINI_ARRAYSZ) > sizeof(void (*)(void));
}

static void look_for_handlers(const struct link_map *suite) {
    static const char *const sources[] = {"__cxa_atexit", "on_exit", "dlopen"};
    for (const struct link_map *object = suite; object && !may_have_handlers;
         object = object_next(object)) {
        if (object_is_support(object)) {
            continue;
        }
        may_have_handlers = has_destructors(object);
        for (size_t i = 0; i < COUNT_OF(sources); i++) {
            may_have_handlers |= got_has_slot(object, sources[i]);
        }
    }
}

/* A child of vfork() shares our memory, so only its id tells it from us. */
static _Noreturn void exit_at_once(int status) {
    if (current_catcher && getpid() == case_calling_process()) {
        current_catcher(status, false);
    }
    coverage_exit(status);
}

static void redirect_exit(const struct got_slot *slot, void *unused) {
    (void)unused;
    if (slot->symbol->st_shndx == SHN_UNDEF &&
        got_write(slot->address, (void *)exit_at_once) != 0) {
        case_misuse("cannot redirect %s: %s", slot->name, strerror(errno));
    }
}

void exits_prepare(const struct link_map *suite) {
    look_for_handlers(suite);
    got_visit(suite, "_exit", redirect_exit, NULL);
    got_visit(suite, "_Exit", redirect_exit, NULL);
}

static void call_catcher(int status, void *unused) {
    (void)unused;
    if (current_catcher) {
        coverage_note_exit();
        current_catcher(status, true);
    }
}

/* Handlers run last first, and libc adds the one for destructors after libraries have started. */
static __attribute__((constructor)) void register_first(void) {
    if (on_exit(call_catcher, NULL) != 0) {
        memory_exhausted();
    }
}

void exits_catch(exit_catcher *catcher) {
    current_catcher = catcher;
}

static void come_back(int status, bool ran_handlers) {
    (void)ran_handlers;
    if (status == 0 && case_is_own_process() && pthread_equal(pthread_self(), waiting_thread)) {
        _longjmp(way_back, 1);
    }
}

static void exit_and_return(void *unused) {
    (void)unused;
    waiting_thread = pthread_self();
    exits_catch(come_back);
    if (_setjmp(way_back) == 0) {
        exit(0);
    }
}

void exits_run_handlers(void) {
    if (may_have_handlers) {
        case_call(exit_and_return, NULL);
        exits_catch(NULL);
    }
}
