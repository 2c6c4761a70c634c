#include "runtime/steps/exit_handlers.h"

#include "runtime/attempt/worker.h"
#include "runtime/case/case.h"
#include "runtime/case/run_options.h"
#include "runtime/case/scope.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/got.h"
#include "runtime/platform/loader.h"
#include "runtime/support/arena.h"

#include <dlfcn.h>
#include <stdlib.h>

int __cxa_atexit(void (*function)(void *), void *argument, void *object);
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *object);

/* libc has it too, for an exit() or a dlclose() that comes first. It has one of the functions. */
struct handler {
    void (*plain)(void);
    void (*with_argument)(void *);
    void (*with_status)(int, void *);
    void *argument;
};

static void run_once(int status, void *context) {
    struct handler handler = *(struct handler *)context;
    *(struct handler *)context = (struct handler){0};
    if (handler.plain) {
        handler.plain();
    } else if (handler.with_argument) {
        handler.with_argument(handler.argument);
    } else if (handler.with_status) {
        handler.with_status(status, handler.argument);
    }
}

static void run_after_success(void *handler) {
    run_once(EXIT_SUCCESS, handler);
}

static void run_with_scope(void *context) {
    const struct handler *handler = context;
    if (!coverage_owns_handler((void *)handler->with_argument)) {
        run_after_success(context);
    }
}

/* Where cases share a process, a later one may need what a handler would destroy. */
static bool ends_with_scope(void) {
    return !(worker_batch()->flags & BATCH_ONE_PROCESS);
}

static struct handler *adopt(struct handler model) {
    struct handler *handler = memory_new(1, sizeof *handler);
    *handler = model;
    if (current.phase != TINE_LOADING && ends_with_scope()) {
        scope_defer_exit_handler(run_with_scope, handler);
    }
    return handler;
}

static int add_with_argument(void (*function)(void *), void *argument, void *object) {
    struct handler *handler =
        adopt((struct handler){.with_argument = function, .argument = argument});
    return __cxa_atexit(run_after_success, handler, object);
}

static int add_with_status(void (*function)(int, void *), void *argument) {
    return on_exit(run_once,
                   adopt((struct handler){.with_status = function, .argument = argument}));
}

static int add_plain(void (*function)(void)) {
    return __cxa_atexit(run_after_success, adopt((struct handler){.plain = function}), NULL);
}

/* Other threads end by themselves. The case's own is destroyed by nothing but exit(). */
static int add_for_thread(void (*function)(void *), void *argument, void *object) {
    if (!case_is_own_thread() || current.phase == TINE_LOADING || !ends_with_scope()) {
        return __cxa_thread_atexit_impl(function, argument, object);
    }
    struct handler *handler = memory_new(1, sizeof *handler);
    *handler = (struct handler){.with_argument = function, .argument = argument};
    scope_defer_thread_handler(run_after_success, handler);
    return __cxa_thread_atexit_impl(run_after_success, handler, object);
}

static void lead_to_own(const struct got_slot *slot, void *status) {
    if (got_write(slot->address, (void *)add_for_thread) != 0) {
        *(int *)status = -1;
    }
}

/* The function is the C++ library's, so it is known here only by its name. */
static int cover_thread_locals(const struct link_map *first) {
    static const char name[] = "__cxa_thread_atexit";
    int status = 0;
    for (const struct link_map *object = first; object; object = object_next(object)) {
        if (object_may_use(object, name)) {
            got_visit(object, name, lead_to_own, &status);
        }
    }
    return status;
}

int exit_handlers_cover(const struct link_map *first) {
    /* atexit() is linked into each object, and calls the first, unless ThreadSanitizer has one. */
    const struct got_change changes[] = {
        GOT_CHANGE(__cxa_atexit, add_with_argument),
        GOT_CHANGE(on_exit, add_with_status),
        {run_options.is_interposed ? dlsym(RTLD_DEFAULT, "atexit") : NULL, (void *)add_plain,
         NULL}};
    int count = got_replace_from(first, changes, COUNT_OF(changes));
    return count < 0 ? -1 : cover_thread_locals(first);
}

struct loaded {
    const struct link_map *first;
    const struct link_map *last;
};

static void destroy(void *context) {
    const struct loaded *loaded = context;
    for (const struct link_map *object = loaded->first;; object = object_next(object)) {
        if (!object_is_support(object)) {
            loader_run_destructors(object);
        }
        if (object == loaded->last) {
            return;
        }
    }
}

void exit_handlers_adopt_destructors(const struct link_map *first, const struct link_map *last) {
    static struct arena memory;
    if (ends_with_scope()) {
        struct loaded *loaded = ARENA_NEW(&memory, struct loaded);
        *loaded = (struct loaded){first, last};
        scope_defer_exit_handler(destroy, loaded);
    }
}
