#include "runtime/platform/rewind/machine.h"
#include "runtime/platform/rewind/tape.h"

#include <asm/hwcap2.h>
#include <linux/audit.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum {
    SYSCALL_LENGTH = 2,
    HAS_RESTORER = 0x04000000,
    /* For xsave: x87, SSE, the rights of protection keys and AMX's configuration. The other parts
     * are registers that any call may change. */
    LASTING_PARTS = 1 << 0 | 1 << 1 | 1 << 9 | 1 << 17,
    SAVE_AREA_SIZE = 3072,
    ALIGNMENT_CHECK = 1 << 18
};

static struct machine {
    greg_t resume_at; /* first, for machine_passage */
    bool is_modern;   /* a program can set its GS base; all such processors have xsave */
    uint64_t gs_base;
    _Alignas(64) char save_area[SAVE_AREA_SIZE];
} * machine __asm__("machine_state") __attribute__((used));

/* The one stretch of code whose system calls do not trap. The passage may use rcx, which a system
 * call sets to the address after it anyway. */
__asm__(".pushsection .text\n"
        ".globl machine_call, machine_return_from_signal\n"
        ".hidden machine_call, machine_return_from_signal\n"
        "machine_call:\n"
        "    mov (%rdi), %rax\n"
        "    mov 16(%rdi), %rsi\n"
        "    mov 24(%rdi), %rdx\n"
        "    mov 32(%rdi), %r10\n"
        "    mov 40(%rdi), %r8\n"
        "    mov 48(%rdi), %r9\n"
        "    mov 8(%rdi), %rdi\n"
        "    syscall\n"
        "    ret\n"
        "machine_return_from_signal:\n"
        "    mov $15, %rax\n"
        "    syscall\n"
        "machine_passage:\n"
        "    syscall\n"
        "    mov machine_state(%rip), %rcx\n"
        "    mov (%rcx), %rcx\n"
        "    jmp *%rcx\n"
        "machine_passage_end:\n"
        ".popsection");

void machine_return_from_signal(void) __attribute__((visibility("hidden")));
extern const char machine_passage[] __attribute__((visibility("hidden")));
extern const char machine_passage_end[] __attribute__((visibility("hidden")));

void machine_open(void) {
    machine = tape_take(sizeof *machine);
    machine->is_modern = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE;
    if (machine->is_modern) {
        __asm__ volatile("xsave64 %0; rdgsbase %1"
                         : "+m"(machine->save_area), "=r"(machine->gs_base)
                         : "a"(LASTING_PARTS), "d"(0));
    } else {
        __asm__ volatile("fxsave64 %0" : "+m"(machine->save_area));
    }
}

__attribute__((noinline)) void machine_restore_registers(void) {
    if (machine->is_modern) {
        __asm__ volatile("xrstor64 %0; wrgsbase %1"
                         :
                         : "m"(machine->save_area), "r"(machine->gs_base), "a"(LASTING_PARTS),
                           "d"(0));
    } else {
        __asm__ volatile("fxrstor64 %0" : : "m"(machine->save_area));
    }
    uint64_t flags = __builtin_ia32_readeflags_u64();
    if (flags & ALIGNMENT_CHECK) {
        __builtin_ia32_writeeflags_u64(flags & ~(uint64_t)ALIGNMENT_CHECK);
    }
}

bool machine_trap_calls(volatile uint8_t *selector) {
    uintptr_t start = (uintptr_t)machine_call;
    return RAW(prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, start,
               (uintptr_t)machine_passage_end - start, (uintptr_t)selector) == 0;
}

bool machine_stop_trapping(void) {
    return RAW(prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF) == 0;
}

struct action machine_action(signal_handler *handler, unsigned long flags) {
    return (struct action){.handler = (void *)handler,
                           .flags = flags | SA_SIGINFO | SA_ONSTACK | HAS_RESTORER,
                           .restorer = machine_return_from_signal,
                           .mask = ~(signal_set)0};
}

bool machine_exchange_action(int signal, const struct action *action, struct action *old) {
    return RAW(rt_sigaction, signal, (uintptr_t)action, (uintptr_t)old, sizeof(signal_set)) == 0;
}

bool machine_read_call(struct call *call, const siginfo_t *info, const ucontext_t *context) {
    static const uint8_t order[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};
    call->number = info->si_syscall;
    for (size_t i = 0; i < CALL_ARGUMENTS; i++) {
        call->arguments[i] = (uintptr_t)context->uc_mcontext.gregs[order[i]];
    }
    return info->si_code == TRAPPED_CALL && info->si_arch == AUDIT_ARCH_X86_64;
}

void machine_answer_call(ucontext_t *context, long result) {
    context->uc_mcontext.gregs[REG_RAX] = result;
}

void machine_pass_call(ucontext_t *context) {
    machine->resume_at = context->uc_mcontext.gregs[REG_RIP];
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)machine_passage;
}

void machine_retry_call(ucontext_t *context) {
    context->uc_mcontext.gregs[REG_RIP] -= SYSCALL_LENGTH;
}

void machine_hide_passage(ucontext_t *context) {
    greg_t *next = &context->uc_mcontext.gregs[REG_RIP];
    if (*next == (greg_t)machine_passage) {
        *next = machine->resume_at - SYSCALL_LENGTH;
    } else if (*next > (greg_t)machine_passage && *next < (greg_t)machine_passage_end) {
        *next = machine->resume_at;
    }
}

void machine_copy(void *to, const void *from, size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

void machine_clear(void *memory, size_t size) {
    __asm__ volatile("rep stosb" : "+D"(memory), "+c"(size) : "a"(0) : "memory");
}
