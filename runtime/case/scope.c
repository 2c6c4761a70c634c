#include "runtime/case/scope.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/platform/stack.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <tine.h>
#include <unistd.h>

struct deferred {
    void (*release)(void *);
    void *value;
    const char *owner;
    void *caller;
    struct deferred *earlier;
};

/* Any thread of a case may add to this. */
static _Atomic(struct deferred *) latest;
static struct deferred *inherited;
static void *running_for;

void scope_open(void) {
    inherited = latest;
}

bool scope_is_empty(void) {
    return latest == inherited;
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
    struct deferred *deferred = memory_new(1, sizeof *deferred);
    *deferred =
        (struct deferred){release, value, current.subject, __builtin_return_address(0), latest};
    while (!atomic_compare_exchange_weak(&latest, &deferred->earlier, deferred)) {
    }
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

static struct deferred take_latest(void) {
    struct deferred *taken = latest;
    while (!atomic_compare_exchange_weak(&latest, &taken, taken->earlier)) {
    }
    struct deferred copy = *taken;
    free(taken);
    return copy;
}

void scope_close(void) {
    while (latest != inherited) {
        struct deferred deferred = take_latest();
        case_enter(TINE_TEARDOWN, deferred.owner);
        running_for = deferred.caller;
        case_call(deferred.release, deferred.value);
        running_for = NULL;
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
