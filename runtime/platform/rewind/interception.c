#include "runtime/platform/rewind/interception.h"

#include "runtime/platform/rewind/regions.h"

#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    LAST_SIGNAL = 64,
    STACK_SIZE = 64 << 10,
    STACK_AUTODISARMS = (int)(1U << 31) /* libc has no name for it */
};

#define SET_OF(signal) ((signal_set)1 << ((signal)-1))
#define NEEDED_SIGNALS (SET_OF(SIGSEGV) | SET_OF(SIGSYS))

static struct interception {
    signal_handler *handler;
    stack_t first_stack;
    signal_set first_mask;
    bool has_set_mask;
    signal_set set_by_case;
    struct action *first_actions;
    struct action *case_actions;
} * signals;

static const struct action *action_of(int signal) {
    bool is_set = signals->set_by_case & SET_OF(signal);
    return &(is_set ? signals->case_actions : signals->first_actions)[signal - 1];
}

static bool is_intercepted(int signal) {
    const void *handler = action_of(signal)->handler;
    return SET_OF(signal) & NEEDED_SIGNALS ||
           (handler != (void *)SIG_DFL && handler != (void *)SIG_IGN);
}

/* The flags that take effect before a handler runs are those of the action behind. */
static bool install(int signal) {
    const struct action *behind = action_of(signal);
    const struct action front = machine_action(
        signals->handler, behind->flags & (SA_RESTART | SA_NOCLDSTOP | SA_NOCLDWAIT));
    return machine_exchange_action(signal, is_intercepted(signal) ? &front : behind, NULL);
}

static bool note_first_state(void) {
    bool is_noted =
        RAW(rt_sigprocmask, SIG_BLOCK, 0, (uintptr_t)&signals->first_mask, sizeof(signal_set)) == 0;
    for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
        is_noted &= machine_exchange_action(signal, NULL, &signals->first_actions[signal - 1]);
    }
    return is_noted;
}

bool interception_begin(signal_handler *handler) {
    signals = tape_take(sizeof *signals);
    signals->handler = handler;
    signals->first_actions = tape_take(LAST_SIGNAL * sizeof(struct action));
    signals->case_actions = tape_take(LAST_SIGNAL * sizeof(struct action));
    /* A stack that disarms itself can be exchanged by the handler that runs on it. */
    const stack_t stack = {tape_take(STACK_SIZE), STACK_AUTODISARMS, STACK_SIZE};
    if (!note_first_state() || signals->first_mask & NEEDED_SIGNALS ||
        RAW(sigaltstack, (uintptr_t)&stack, (uintptr_t)&signals->first_stack) != 0) {
        return false;
    }
    for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
        if (is_intercepted(signal) && !install(signal)) {
            interception_end(NULL);
            return false;
        }
    }
    return true;
}

bool interception_end(ucontext_t *context) {
    bool is_ended = true;
    for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
        is_ended &=
            !is_intercepted(signal) || machine_exchange_action(signal, action_of(signal), NULL);
    }
    if (context) {
        context->uc_stack = signals->first_stack;
        return is_ended;
    }
    return RAW(sigaltstack, (uintptr_t)&signals->first_stack) == 0 && is_ended;
}

bool interception_repeat(const siginfo_t *info) {
    int signal = info->si_signo;
    bool is_fault = signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL;
    if (is_fault && info->si_code > 0) {
        return true; /* its instruction is run again */
    }
    return RAW(rt_tgsigqueueinfo, RAW(getpid, 0), RAW(gettid, 0), signal, (uintptr_t)info) == 0;
}

/* The action behind is put in place for a moment, so that the kernel checks and answers the call.
 */
enum ruling interception_action(struct trap *trap) {
    int signal = (int)trap->call.arguments[0];
    if (signal < 1 || signal > LAST_SIGNAL || signal == SIGKILL || signal == SIGSTOP) {
        return PASSED;
    }
    if (is_intercepted(signal) && !machine_exchange_action(signal, action_of(signal), NULL)) {
        return REFUSED;
    }
    trap->result = machine_call(&trap->call);
    /* The kernel has just taken these arguments, or ones like them. */
    (void)machine_exchange_action(signal, NULL, &signals->case_actions[signal - 1]);
    signals->set_by_case |= SET_OF(signal);
    if (is_intercepted(signal)) {
        (void)install(signal);
    }
    return ANSWERED;
}

enum ruling interception_mask(struct trap *trap) {
    const uintptr_t *arguments = trap->call.arguments;
    if (arguments[1] == 0) {
        return PASSED;
    }
    signal_set set = 0;
    if (!regions_peek(&set, arguments[1], sizeof set) ||
        ((int)arguments[0] != SIG_UNBLOCK && set & NEEDED_SIGNALS)) {
        return REFUSED;
    }
    signals->has_set_mask = true;
    return PASSED;
}

/* ASan asks at each longjmp(). */
enum ruling interception_stack(struct trap *trap) {
    uintptr_t out = trap->call.arguments[1];
    const struct region *region = regions_holding((struct range){out, out + sizeof(stack_t)});
    if (trap->call.arguments[0] != 0 || !region || !(region->protection & PROT_WRITE)) {
        return REFUSED;
    }
    machine_copy((void *)out, &signals->first_stack, sizeof(stack_t));
    trap->result = 0;
    return ANSWERED;
}

bool interception_is_quiet(void) {
    signal_set pending = 0;
    return (signals->first_mask == 0 && !signals->has_set_mask) ||
           (RAW(rt_sigpending, (uintptr_t)&pending, sizeof pending) == 0 && pending == 0);
}

bool interception_undo(void) {
    bool is_undone = true;
    while (signals->set_by_case != 0) {
        int signal = __builtin_ctzll(signals->set_by_case) + 1;
        signals->set_by_case &= ~SET_OF(signal);
        is_undone &= install(signal);
    }
    if (signals->has_set_mask) {
        signals->has_set_mask = false;
        is_undone &= RAW(rt_sigprocmask, SIG_SETMASK, (uintptr_t)&signals->first_mask, 0,
                         sizeof(signal_set)) == 0;
    }
    return is_undone;
}
