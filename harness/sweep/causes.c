#include "harness/sweep/causes.h"

#include "harness/judge/backtrace.h"
#include "harness/sweep/owners.h"
#include "harness/sweep/stacks.h"
#include "runtime/support/text.h"

#include <inttypes.h>

enum {
    MOST_CAUSES_SHOWN = 20,
    /* For a leak, the innermost may be only the library's own allocator. */
    FRAMES_OF_A_LEAK = 2
};

static uint64_t hash_place(uint64_t seed, struct tine_place place) {
    return hash_string(seed + (uint64_t)place.line, place.file);
}

static uint64_t key_of(struct details *details, const struct sweep_scope *scope) {
    const struct tine_finding *failure = details_first_failure(details);
    uint64_t key = hash_place(failure->kind, failure->place);
    struct stack stack = stack_of(&details->arena, failure);
    size_t wanted = strstr(failure->text.bytes, " leaked in ") ? FRAMES_OF_A_LEAK : 1;
    for (size_t i = 0; i < stack.count && wanted > 0; i++) {
        const struct tine_frame *frame = &stack.frames[i];
        if (owner_of(frame, scope->test, scope->folder) != OWNER_SYSTEM) {
            key = hash_place(hash_string(key, frame->function), frame->place);
            wanted--;
        }
    }
    return key;
}

void causes_add(cause_list *causes, struct sweep_log *log, const struct sweep_scope *scope,
                const struct trial *trial, struct details **details) {
    uint64_t key = key_of(*details, scope);
    size_t index = 0;
    while (index < causes->count && causes->items[index].key != key) {
        index++;
    }
    if (index == causes->count) {
        LIST_ADD(&log->arena, causes, {.key = key});
    }
    struct cause *cause = &causes->items[index];
    if (cause->count++ == 0 || trial->event->call < cause->first->event->call) {
        struct details *later = cause->details;
        cause->first = trial;
        cause->details = *details;
        *details = later;
    }
}

static int compare_causes(const void *left, const void *right) {
    uint32_t left_call = ((const struct cause *)left)->first->event->call;
    uint32_t right_call = ((const struct cause *)right)->first->event->call;
    return ORDER_OF(left_call, right_call);
}

static const char *others_like(struct arena *arena, const struct cause *cause) {
    size_t others = cause->count - 1;
    return others == 0 ? ""
                       : arena_format(arena, " (and likewise %zu other call%s)", others,
                                      text_plural(others));
}

static bool has_unplaced_test(const struct tine_finding *call, const struct sweep_scope *scope) {
    for (size_t i = 0; i < call->frame_count; i++) {
        const struct tine_frame *frame = &call->frames[i];
        if (owner_of(frame, scope->test, scope->folder) == OWNER_TEST) {
            return !*frame->place.file;
        }
    }
    return false;
}

static void report(struct details *out, const struct cause *cause, struct sweep_log *log,
                   const struct sweep_scope *scope) {
    const struct recorded_event *event = cause->first->event;
    bool lasts = cause->first->question.flags & SWEEP_KEEPS_FAILING;
    struct tine_finding *attempt = details_add(
        out, TINE_ATTEMPT, TINE_BODY,
        arena_format(&log->arena, "--fail-call %" PRIu32, event->call),
        "call %" PRIu32 ", to %s, was made to fail%s%s:", event->call, swept_name(event->function),
        lasts ? ", with all after it" : "", others_like(&log->arena, cause));
    backtrace_attach(attempt, &out->arena, log_backtrace(log, event), scope->folder);
    bool is_guess =
        cause->first->question.flags & SWEEP_IS_UNEXPECTED && has_unplaced_test(attempt, scope);
    details_merge(out, details_keep(cause->details));
    if (is_guess) {
        details_add(out, TINE_NOTE_TEXT, TINE_BODY, "",
                    "the test has no debug info, so its helpers are taken for the code under test; "
                    "build it with -g");
    }
}

void causes_report(struct details *out, cause_list causes, struct sweep_log *log,
                   const struct sweep_scope *scope) {
    LIST_SORT(&causes, compare_causes);
    for (size_t i = 0; i < causes.count; i++) {
        if (i < MOST_CAUSES_SHOWN) {
            report(out, &causes.items[i], log, scope);
        } else {
            details_free(causes.items[i].details);
        }
    }
    if (causes.count > MOST_CAUSES_SHOWN) {
        details_add(out, TINE_NOTE_TEXT, TINE_BODY, "", "%zu more causes are not shown",
                    causes.count - MOST_CAUSES_SHOWN);
    }
}

void causes_warn(struct details *out, cause_list causes) {
    LIST_SORT(&causes, compare_causes);
    for (size_t i = 0; i < causes.count; i++) {
        const struct cause *cause = &causes.items[i];
        const struct tine_finding *failure = details_first_failure(cause->details);
        struct tine_finding *warning = details_add(
            out, TINE_WARNING, TINE_BODY, "sweep",
            "after --fail-call %" PRIu32 "%s, a later call met a null pointer, which the test may "
            "have passed on: %.*s",
            cause->first->event->call, others_like(&out->arena, cause),
            (int)strcspn(failure->text.bytes, "\n"), failure->text.bytes);
        warning->place = (struct tine_place){arena_string(&out->arena, failure->place.file),
                                             failure->place.line};
        details_free(cause->details);
    }
}
