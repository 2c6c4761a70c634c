#include "runtime/attempt/crash.h"

#include "runtime/case/case.h"
#include "runtime/case/journal.h"
#include "runtime/case/scope.h"
#include "runtime/checkers/checkers.h"
#include "runtime/coverage/coverage.h"
#include "runtime/platform/hazards.h"
#include "runtime/platform/process.h"
#include "runtime/platform/processor.h"
#include "runtime/platform/signals.h"
#include "runtime/platform/undefined.h"
#include "runtime/sweep/sweep.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* Teardown after a crashed fixture runs on this stack too. */
    SIGNAL_STACK_SIZE = 1 << 20,
    /* How far from the stack pointer a fault still counts as the stack's. */
    STACK_REACH = 64 << 10
};

static const int fatal_signals[] = {SIGSEGV, SIGBUS,  SIGFPE, SIGILL,
                                    SIGABRT, SIGTRAP, SIGSYS, SIGNAL_OVERDUE};

static uintptr_t stack_top;
static atomic_int crashed_thread;
static sigjmp_buf *volatile recovery;
static int first_signal;

static bool is_stack_overflow(int signal, const siginfo_t *info, const ucontext_t *context) {
    uintptr_t address = (uintptr_t)info->si_addr;
    uintptr_t pointer = processor_stack_pointer(context);
    uintptr_t top = process_is_in_main_thread() ? stack_top : pointer + STACK_REACH;
    return signal == SIGSEGV && info->si_code > 0 && address >= pointer - STACK_REACH &&
           address < top;
}

static void trace_safely(struct trace *trace, ucontext_t *context) {
    sigjmp_buf here;
    if (sigsetjmp(here, 1) == 0) {
        recovery = &here;
        /* After a call through a bad pointer there is no code to unwind from. */
        if (!trace_is_code(processor_instruction(context))) {
            processor_undo_call(context);
        }
        trace_capture(trace);
    }
    recovery = NULL;
}

static const char *undefined_symbol(int signal, const siginfo_t *info) {
    return signal == SIGSEGV && info->si_code > 0 ? undefined_name_at(info->si_addr) : NULL;
}

static void report(int signal, const siginfo_t *info, ucontext_t *context) {
    bool is_call = (uintptr_t)info->si_addr == processor_instruction(context);
    bool is_overflow = is_stack_overflow(signal, info, context);
    struct trace trace = {.after_signal = true};
    trace_safely(&trace, context);
    /* A clean-up has no caller in users' code, so the line that deferred it stands for one. */
    if (scope_deferrer() && process_is_in_main_thread() && trace.count < DEEPEST_TRACE) {
        trace.addresses[trace.count++] = (uintptr_t)scope_deferrer() - 1;
    }

    struct entry entry = {.kind = TINE_CRASH, .trace = &trace};
    char name[SIGNAL_NAME_SIZE];
    signal_describe(name, signal);
    if (signal == SIGNAL_OVERDUE && atomic_load(&slate->is_overdue)) {
        entry.kind = TINE_TIMEOUT;
        journal_add(&entry, "timed out");
    } else if (undefined_symbol(signal, info)) {
        entry.kind = TINE_MISUSE;
        journal_add(&entry, "%s %s, which is an undefined symbol\nLink the code that defines it%s.",
                    is_call ? "called" : "used", undefined_symbol(signal, info),
                    is_call ? ", or give it a STUB or a MOCK" : "");
    } else if (info->si_code <= 0 || info->si_code == SI_KERNEL) {
        journal_add(&entry, "crashed with %s", name);
    } else {
        journal_add(&entry, "%scrashed with %s at address 0x%lx",
                    is_overflow ? "stack overflow: " : "", name, (uintptr_t)info->si_addr);
    }
}

/* Writing needs the heap, whose lock the crash may hold; the deadline is brought forward for that.
 */
static void write_coverage(void) {
    if (slate && coverage_survey()) {
        if (case_is_own_process()) {
            atomic_store(&slate->is_ending, true);
        }
        coverage_abandon();
        coverage_write();
    }
}

void crash_end_quietly(int signal) {
    /* Writing may fault too, and that is not how the process died. */
    static volatile sig_atomic_t earlier_signal;
    signal = earlier_signal ? earlier_signal : signal;
    earlier_signal = signal;
    write_coverage();
    /* Whichever of these fails, the process ends without a completion record. */
    process_forbid_core_file();
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    /* ThreadSanitizer calls handlers with every signal blocked. */
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    /* qemu-user announces the signal, and that would pass for the case's last words. */
    close(STDERR_FILENO);
    raise(signal);
    _exit(128 + signal);
}

static void end_crashed(void) {
    crash_end_quietly(first_signal);
}

static void on_fatal_signal(int signal, siginfo_t *info, void *context) {
    hazards_unwatch();
    if (!slate || !case_is_own_process()) {
        /* This is no death that ASSERT_DIES may accept. */
        if (slate && undefined_symbol(signal, info)) {
            report(signal, info, context);
        }
        crash_end_quietly(signal);
    }
    int earlier = 0;
    if (!atomic_compare_exchange_strong(&crashed_thread, &earlier, process_thread_id())) {
        if (earlier != process_thread_id()) {
            sleep(1); /* while the other thread reports */
        } else if (recovery) {
            siglongjmp(*recovery, 1);
        }
        crash_end_quietly(first_signal);
    }
    first_signal = signal;
    checkers_collect();
    report(signal, info, context);
    if (current.phase == TINE_SETUP && signal != SIGNAL_OVERDUE && process_is_in_main_thread()) {
        atomic_store(&slate->is_ending, true);
        case_tear_down();
    }
    if (signal != SIGNAL_OVERDUE) {
        sweep_conclude_crash(end_crashed);
    }
    crash_end_quietly(signal);
}

/* After pthread_exit() in the body, other threads would keep the process until its timeout. */
static void on_main_thread_exit(void *unused) {
    (void)unused;
    if (case_is_own_process()) {
        exit(0);
    }
}

static int watch_main_thread(void) {
    static pthread_key_t key;
    errno = pthread_key_create(&key, on_main_thread_exit);
    errno = errno ? errno : pthread_setspecific(key, &key);
    return errno ? -1 : 0;
}

int crash_install(void) {
    stack_top = (uintptr_t)__builtin_frame_address(0);
    void *signal_stack = memory_map(SIGNAL_STACK_SIZE, MAP_PRIVATE | MAP_STACK);
    stack_t stack = {.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_SIZE};
    if (!signal_stack || sigaltstack(&stack, NULL) != 0 || watch_main_thread() != 0) {
        return -1;
    }
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        if (sigaction(fatal_signals[i], &action, NULL) != 0) {
            return -1;
        }
    }
    /* The unwinder's first use is dear, and rewinding would repeat it for each failure. */
    trace_capture(&(struct trace){.count = DEEPEST_TRACE - 1});
    return 0;
}

bool crash_is_handler(const struct sigaction *action) {
    return action->sa_sigaction == on_fatal_signal;
}
