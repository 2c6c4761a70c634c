/* The processor's part of rewinding.
 *
 * The handlers in this folder run while memory is protected and system calls trap, and a sanitizer
 * or a mock may stand in front of any function of libc. So they call none, and use these. */
#ifndef RUNTIME_PLATFORM_REWIND_MACHINE_H
#define RUNTIME_PLATFORM_REWIND_MACHINE_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    PAGE = 4096,
    CALL_ARGUMENTS = 6,
    TRAPPED_CALL = 2 /* the si_code of such a SIGSYS */
};

struct call {
    long number;
    uintptr_t arguments[CALL_ARGUMENTS];
};

/* A system call that never traps. A failure is a negative errno. */
#define RAW(name, ...) machine_call(&(struct call){SYS_##name, {__VA_ARGS__}})
long machine_call(const struct call *call);

/* Takes its part of the tape, and notes the registers that outlive a function call. */
void machine_open(void);
void machine_restore_registers(void);

/* Has system calls trap while `selector` says so. */
bool machine_trap_calls(volatile uint8_t *selector);
bool machine_stop_trapping(void);

/* A set of signals and an action, as the kernel has them. */
typedef uint64_t signal_set;
typedef void signal_handler(int signal, siginfo_t *info, void *context);

struct action {
    void *handler;
    unsigned long flags;
    void (*restorer)(void);
    signal_set mask;
};

/* The handler runs with all signals blocked, and returns without a trap. */
struct action machine_action(signal_handler *handler, unsigned long flags);
bool machine_exchange_action(int signal, const struct action *action, struct action *old);

/* Returns false if the signal is no trapped call, or one by an unusual convention. */
bool machine_read_call(struct call *call, const siginfo_t *info, const ucontext_t *context);

/* What becomes of a trapped call when the handler returns: it has this result; it is made without a
 * trap, with the case's own stack and signal mask; or its instruction is run again. */
void machine_answer_call(ucontext_t *context, long result);
void machine_pass_call(ucontext_t *context);
void machine_retry_call(ucontext_t *context);

/* If a signal has interrupted a passed call, puts the context where the case made the call. */
void machine_hide_passage(ucontext_t *context);

void machine_copy(void *to, const void *from, size_t size);
void machine_clear(void *memory, size_t size);

#endif
