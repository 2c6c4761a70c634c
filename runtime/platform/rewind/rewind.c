#include "runtime/platform/rewind.h"

#include "runtime/platform/rewind/calls.h"
#include "runtime/platform/rewind/interception.h"
#include "runtime/platform/rewind/mappings.h"
#include "runtime/platform/rewind/own_descriptors.h"
#include "runtime/platform/rewind/pages.h"
#include "runtime/platform/rewind/regions.h"
#include "runtime/platform/rewind/settings.h"
#include "runtime/platform/rewind/thread.h"

#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum {
    /* Past this many system calls in one case, a fork is cheaper than trapping each. */
    MOST_CALLS = 128,
    MOST_CALLS_IF_VAST = 1024,
    /* The stack cannot grow while it is protected, so it grows this far before. */
    STACK_ROOM = 512 << 10,
    EXIT_BROKEN = 3
};

static struct state {
    volatile uint8_t selector; /* the kernel reads this at each system call */
    volatile bool is_armed;
    bool has_printed;
    unsigned call_count;
    unsigned most_calls;
    const char *obstacle; /* NULL for a call that has no name in the table */
    long refused_call;
    char obstacle_text[32];
} * state;

static void require(bool has_worked) {
    if (!has_worked) {
        RAW(exit_group, EXIT_BROKEN);
    }
}

/* The process goes on as if it had been forked for this case. */
static void disarm(const char *obstacle, ucontext_t *context) {
    state->is_armed = false;
    state->obstacle = obstacle;
    require(machine_stop_trapping() && pages_unprotect() && interception_end(context));
}

static void on_call(const siginfo_t *info, ucontext_t *context) {
    struct trap trap = {0};
    bool is_usual = machine_read_call(&trap.call, info, context);
    bool is_one_too_many = state->call_count++ == state->most_calls;
    enum ruling ruling = is_usual && !is_one_too_many ? calls_rule_on(&trap) : REFUSED;
    if (ruling == PASSED) {
        state->has_printed |= calls_is_print(&trap.call);
        machine_pass_call(context);
    } else if (ruling == ANSWERED) {
        machine_answer_call(context, trap.result);
    } else {
        state->refused_call = trap.call.number;
        disarm(is_one_too_many ? "many system calls" : calls_name(trap.call.number), context);
        machine_retry_call(context);
    }
}

static void on_signal(int signal, siginfo_t *info, void *context) {
    if (signal == SIGSYS && info->si_code == TRAPPED_CALL) {
        on_call(info, context);
        return;
    }
    bool is_forbidden = signal == SIGSEGV && info->si_code == SEGV_ACCERR;
    if (is_forbidden && pages_track_fault((uintptr_t)info->si_addr)) {
        return;
    }
    machine_hide_passage(context);
    disarm(is_forbidden && pages_are_nearly_full() ? "many written pages" : "a signal", context);
    require(interception_repeat(info));
}

/* Returns the obstacle, or NULL. */
static const char *arm(struct range gap) {
    /* Where the stack's limit is lower, the kernel fails this call, while a read would crash. */
    (void)RAW(access, gap.start - STACK_ROOM);
    struct range written = {0};
    if (!thread_open(&written)) {
        return "a library's restartable sequences";
    }
    if (!regions_read()) {
        return "many mappings";
    }
    state->most_calls = regions_are_vast() ? MOST_CALLS_IF_VAST : MOST_CALLS;
    pages_open(gap);
    mappings_open();
    own_open();
    settings_open();
    machine_open();
    if (!interception_begin(on_signal)) {
        return "a blocked SIGSEGV or SIGSYS";
    }
    if (!machine_trap_calls(&state->selector)) {
        require(interception_end(NULL));
        return "no support in this kernel";
    }
    state->is_armed = true;
    if (!pages_protect(written)) {
        disarm("memory that cannot be protected", NULL);
    }
    thread_start_clock();
    return state->obstacle;
}

/* What others could notice is put back before they are told that the case is over. A timer is
 * stopped before its signal's action goes. */
static bool undo_calls(void) {
    return settings_undo() && own_undo() && interception_is_quiet() && interception_undo();
}

static const char *find_obstacle(void) {
    /* Keep pages in hand for `next`: once it has claimed a case, we must be able to run it. */
    if (pages_are_nearly_full()) {
        return "many written pages";
    }
    if (thread_holds_robust_mutex()) {
        return "a robust mutex";
    }
    if (thread_has_run_long()) {
        return "processor time";
    }
    return state->call_count == 0 || undo_calls() ? NULL : "a setting that cannot be put back";
}

static bool may_go_on(void) {
    if (!rewind_is_armed()) {
        return false;
    }
    const char *obstacle = find_obstacle();
    if (obstacle) {
        state->obstacle = obstacle;
    }
    return !obstacle && rewind_is_armed();
}

static void restore(void) {
    require(state->call_count == 0 || mappings_undo());
    state->call_count = 0;
    state->has_printed = false;
    pages_restore();
    machine_restore_registers();
}

static void select_traps(uint8_t selector) {
    if (state) {
        state->selector = selector;
    }
}

/* Moves the stack pointer down. What lay there is wiped, lest a leak checker take it for a root. */
#define SKIP_STACK(size, is_stale)          \
    char *skipped = __builtin_alloca(size); \
    machine_clear(skipped, (is_stale) ? (size) : 0);

static __attribute__((noinline)) void run_below_gap(rewind_case *run, const void *context,
                                                    uint32_t number) {
    SKIP_STACK((size_t)2 * PAGE, number == 0);
    select_traps(SYSCALL_DISPATCH_FILTER_BLOCK);
    run(context, number);
    select_traps(SYSCALL_DISPATCH_FILTER_ALLOW);
}

/* This frame lies in a gap of the stack that is not rewound, and that holds nothing else. */
static __attribute__((noinline)) void repeat(rewind_case *run, rewind_next *next,
                                             const void *context) {
    uintptr_t page = (uintptr_t)__builtin_frame_address(0) / PAGE * PAGE;
    if (tape_open()) {
        state = tape_take(sizeof *state);
        state->obstacle = arm((struct range){page - PAGE, page + PAGE});
    }
    for (uint32_t number = 0;; number++) {
        run_below_gap(run, context, number);
        if (!may_go_on() || !next(context, number) || !rewind_is_armed()) {
            break;
        }
        restore();
    }
    /* Lifting the protection takes time, so that is left to a call that needs it. */
    select_traps(SYSCALL_DISPATCH_FILTER_BLOCK);
}

void rewind_repeat(rewind_case *run, rewind_next *next, const void *context) {
    SKIP_STACK(PAGE, true);
    repeat(run, next, context);
    __asm__ volatile(""); /* not a tail call, which would give the gap up */
}

bool rewind_is_armed(void) {
    return state && state->is_armed;
}

bool rewind_has_printed(void) {
    return state && state->has_printed;
}

void rewind_overlook(void (*function)(void *), void *argument) {
    uint8_t selector = state ? state->selector : SYSCALL_DISPATCH_FILTER_ALLOW;
    select_traps(SYSCALL_DISPATCH_FILTER_ALLOW);
    function(argument);
    select_traps(selector);
}

const char *rewind_obstacle(void) {
    if (!state || state->obstacle || state->is_armed) {
        return state ? state->obstacle : NULL;
    }
    snprintf(state->obstacle_text, sizeof state->obstacle_text, "system call %ld",
             state->refused_call);
    return state->obstacle_text;
}
