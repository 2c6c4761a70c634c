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

/* They are run in this order, as exit() would. */
static struct pile usual;
static struct pile thread_handlers;
static struct pile exit_handlers;

static void *running_for;

static bool is_empty(const struct pile *pile) {
    return pile->latest == pile->inherited;
}

void scope_open(void) {
    usual.inherited = usual.latest;
    scope_drop_exit_handlers();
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

void scope_defer_thread_handler(void (*release)(void *), void *value) {
    push(&thread_handlers, (struct clean_up){release, value}, NULL);
}

void scope_drop_exit_handlers(void) {
    thread_handlers.inherited = thread_handlers.latest;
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

static struct pile *next_due(void) {
    if (!is_empty(&usual)) {
        return &usual;
    }
    struct pile *handlers = is_empty(&thread_handlers) ? &exit_handlers : &thread_handlers;
    return is_empty(handlers) || current.was_stopped || case_has_failed() ? NULL : handlers;
}

void scope_close(void) {
    for (struct pile *pile; (pile = next_due());) {
        run_latest(pile);
    }
}

static bool is_tines(const void *code) {
    return object_at(code) == object_at((void *)scope_open);
}

/* A stream with no descriptor may be the front of a buffer, as one from fopencookie() can be. */
static bool may_hold_output(struct clean_up clean_up) {
    void *release = (void *)clean_up.release;
    if (release == (void *)fclose) {
        return clean_up.value && fileno(clean_up.value) < 0;
    }
    return release != (void *)free && !is_tines(release);
}

static void list_handlers(struct buffer *list, const struct pile *pile) {
    for (const struct deferred *at = pile->latest; at != pile->inherited; at = at->earlier) {
        buffer_add(list, &at->clean_up, sizeof at->clean_up);
    }
}

struct buffer scope_list_users_clean_ups(void) {
    struct buffer list = {0};
    for (const struct deferred *at = usual.latest; at != usual.inherited; at = at->earlier) {
        if (may_hold_output(at->clean_up)) {
            buffer_add(&list, &at->clean_up, sizeof at->clean_up);
        }
    }
    list_handlers(&list, &thread_handlers);
    list_handlers(&list, &exit_handlers);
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
