#include "harness/sweep/blame.h"

#include "harness/judge/backtrace.h"
#include "harness/sweep/owners.h"
#include "harness/sweep/stacks.h"
#include "runtime/support/text.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    NEAR_NULL = 64 << 10
};

/* The runtime has looked only for those that are the library's. */
static bool is_leak(const char *summary) {
    return strstr(summary, " leaked in ") || strstr(summary, " definitely lost ") ||
           text_starts_with(summary, DESCRIPTOR_LEAK);
}

static bool is_about_null(const char *summary) {
    static const char at[] = " at address ";
    const char *address = strstr(summary, at);
    return (address && strtoull(address + strlen(at), NULL, 16) < NEAR_NULL) ||
           strstr(summary, "null-") || strstr(summary, "nullptr-") || strstr(summary, "Assertion");
}

static enum owner innermost_owner(struct stack stack, const struct sweep_scope *scope) {
    for (size_t i = 0; i < stack.count; i++) {
        enum owner owner = owner_of(&stack.frames[i], scope->test, scope->folder);
        if (owner == OWNER_TEST || owner == OWNER_LIBRARY) {
            return owner;
        }
    }
    return stack.count > 0 ? OWNER_FRAMEWORK : OWNER_LIBRARY;
}

/* The test's line, and the function that it called there. */
struct entry_point {
    int line;
    const char *function;
};

static struct entry_point entry_of(struct stack stack, const struct sweep_scope *scope) {
    struct entry_point entry = {0, ""};
    for (size_t i = 0; i < stack.count; i++) {
        enum owner owner = owner_of(&stack.frames[i], scope->test, scope->folder);
        if (owner == OWNER_TEST && (*entry.function || !owner_passes_calls_on(&stack.frames[i]))) {
            entry.line = stack.frames[i].place.line;
            break;
        }
        entry.function = owner == OWNER_LIBRARY ? stack.frames[i].function : entry.function;
    }
    return entry;
}

static bool is_in_failing_call(struct arena *arena, struct stack stack,
                               const struct sweep_scope *scope, const char *backtrace) {
    struct tine_finding call = {.place = NOWHERE};
    backtrace_attach(&call, arena, backtrace, scope->folder);
    struct entry_point failing = entry_of((struct stack){call.frames, call.frame_count}, scope);
    struct entry_point crashing = entry_of(stack, scope);
    return failing.line == crashing.line && text_equal(failing.function, crashing.function);
}

static enum blame blame_failure(struct arena *arena, const struct tine_finding *failure,
                                const struct sweep_scope *scope, const char *backtrace) {
    const char *summary =
        arena_copy(arena, failure->text.bytes, strcspn(failure->text.bytes, "\n"));
    /* Before the body no call has failed, so what goes wrong there is no stumble. */
    if (failure->phase < TINE_BODY || (failure->kind == TINE_SANITIZER && is_leak(summary))) {
        return BLAME_LIBRARY;
    }
    if (failure->kind == TINE_ASSERTION || failure->kind == TINE_EARLY_EXIT ||
        failure->kind == TINE_MISUSE || strstr(summary, "bad_alloc")) {
        return BLAME_TEST;
    }
    struct stack stack = stack_of(arena, failure);
    if (innermost_owner(stack, scope) != OWNER_LIBRARY) {
        return BLAME_TEST;
    }
    return is_about_null(summary) && !is_in_failing_call(arena, stack, scope, backtrace)
               ? BLAME_EITHER
               : BLAME_LIBRARY;
}

enum blame blame_trial(struct details *details, const struct sweep_scope *scope,
                       const char *backtrace) {
    enum blame worst = BLAME_TEST;
    size_t kept = 0;
    bool has_library_crashed = false;
    for (size_t i = 0; i < details->findings.count; i++) {
        const struct tine_finding *finding = &details->findings.items[i];
        bool fails = tine_finding_fails(finding->kind);
        enum blame blame =
            fails ? blame_failure(&details->arena, finding, scope, backtrace) : BLAME_TEST;
        /* A library that aborts has had no chance to free what it held. */
        if (has_library_crashed && finding->kind == TINE_SANITIZER) {
            continue;
        }
        has_library_crashed |= finding->kind == TINE_CRASH && blame != BLAME_TEST;
        if (!fails || blame != BLAME_TEST) {
            details->findings.items[kept++] = *finding;
        }
        worst = MAX(worst, blame);
    }
    details->findings.count = kept;
    return worst;
}
