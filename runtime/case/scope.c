#include "runtime/case/scope.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/platform/objects.h"
#include "runtime/platform/stack.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <tine.h>
#include <unistd.h>

struct deferred {
    struct clean_up clean_up;
    const char *owner;
    void *caller;
    struct deferred *earlier;
};

/* Any thread of a case may add to this. */
struct pile {
    _Atomic(struct deferred *) latest;
    struct deferred *inherited;
};

static struct pile usual;
static struct pile exit_handlers;
static void *running_for;

static bool is_empty(const struct pile *pile) {
    return pile->latest == pile->inherited;
}

void scope_open(void) {
    usual.inherited = usual.latest;
    exit_handlers.inherited = exit_handlers.latest;
}

bool scope_is_empty(void) {
    return is_empty(&usual);
}

static void push(struct pile *pile, struct clean_up clean_up, void *caller) {
    struct deferred *deferred = memory_new(1, sizeof *deferred);
    *deferred = (struct deferred){clean_up, current.subject, caller, pile->latest};
    while (!atomic_compare_exchange_weak(&pile->latest, &deferred->earlier, deferred)) {
    }
}

static __attribute__((cold, noinline)) void refuse_local(void) {
    struct trace trace = {0};
    trace_capture(&trace);
    journal_add(&(struct entry){.kind = TINE_MISUSE, .trace = &trace},
                "tine_defer was given the address of a local variable, which is gone before the "
                "clean-up runs\n"
                "Declare the variable `static`, or take its memory from tine_alloc(). For a "
                "descriptor, call tine_defer_close(fd).");
    case_stop();
}

void(tine_defer)(void (*release)(void *), void *value) {
    if (stack_holds(value)) {
        refuse_local();
    }
    push(&usual, (struct clean_up){release, value}, __builtin_return_address(0));
}

void scope_defer_exit_handler(void (*release)(void *), void *value) {
    push(&exit_handlers, (struct clean_up){release, value}, NULL);
}

void scope_drop_exit_handlers(void) {
    exit_handlers.inherited = exit_handlers.latest;
}

static void close_descriptor(void *number) {
    (void)close((int)(intptr_t)number); /* as the result of any clean-up is ignored */
}

int tine_defer_close(int descriptor) {
    if (descriptor >= 0) {
        tine_defer(close_descriptor, (void *)(intptr_t)descriptor);
    }
    return descriptor;
}

static void run_latest(struct pile *pile) {
    struct deferred *taken = pile->latest;
    while (!atomic_compare_exchange_weak(&pile->latest, &taken, taken->earlier)) {
    }
    struct deferred deferred = *taken;
    free(taken);
    case_enter(TINE_TEARDOWN, deferred.owner);
    running_for = deferred.caller;
    case_call(deferred.clean_up.release, deferred.clean_up.value);
    running_for = NULL;
}

void scope_close(void) {
    while (!is_empty(&usual) ||
           (!is_empty(&exit_handlers) && !current.was_stopped && !case_has_failed())) {
        run_latest(is_empty(&usual) ? &exit_handlers : &usual);
    }
}

static bool is_tines(const void *code) {
    return object_at(code) == object_at((void *)scope_open);
}

struct buffer scope_list_users_clean_ups(void) {
    struct buffer list = {0};
    for (const struct deferred *at = usual.latest; at != usual.inherited; at = at->earlier) {
        void *release = (void *)at->clean_up.release;
        if (release != (void *)free && release != (void *)fclose && !is_tines(release)) {
            buffer_add(&list, &at->clean_up, sizeof at->clean_up);
        }
    }
    for (const struct deferred *at = exit_handlers.latest; at != exit_handlers.inherited;
         at = at->earlier) {
        buffer_add(&list, &at->clean_up, sizeof at->clean_up);
    }
    return list;
}

static void keep(void *memory) {
    static struct buffer kept;
    buffer_add(&kept, (void *)&memory, sizeof memory);
}

void scope_keep_own_memory(void) {
    for (struct deferred *at = usual.latest; at != usual.inherited; at = at->earlier) {
        if (at->clean_up.release == free && is_tines(at->caller)) {
            at->clean_up.release = keep;
        }
    }
}

void *scope_deferrer(void) {
    return running_for;
}

void *scope_alloc(size_t size) {
    void *memory = memory_new(1, size);
    tine_defer(free, memory);
    return memory;
}

char *scope_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        memory_exhausted();
    }
    va_end(arguments);
    tine_defer(free, text);
    return text;
}

void *tine_keep(const void *value, size_t size, size_t alignment) {
    void *copy = NULL;
    if (posix_memalign(&copy, MAX(alignment, sizeof copy), MAX(size, 1)) != 0) {
        memory_exhausted();
    }
    tine_defer(free, copy);
    return memcpy(copy, value, size);
}
