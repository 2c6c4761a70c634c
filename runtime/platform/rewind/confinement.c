#include "runtime/platform/confinement.h"

#include "runtime/platform/rewind/machine.h"
#include "runtime/platform/rewind/tape.h"

#include <link.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static volatile uint8_t selector;
static bool is_prepared;
static struct range linker_code;
static struct action earlier_action;

/* What allocators and pthread_once() need. None of these blocks. */
static bool changes_only_memory(const struct call *call) {
    switch (call->number) {
    case SYS_brk:
    case SYS_munmap:
    case SYS_mprotect:
        return true;
    case SYS_mmap:
        return (call->arguments[3] & (MAP_TYPE | MAP_ANONYMOUS)) == (MAP_PRIVATE | MAP_ANONYMOUS);
    case SYS_madvise:
        return (int)call->arguments[2] == MADV_NOHUGEPAGE ||
               (int)call->arguments[2] == MADV_DONTDUMP;
    case SYS_futex:
        return (int)call->arguments[1] == FUTEX_WAKE_PRIVATE;
    default:
        return false;
    }
}

static void on_call(int signal, siginfo_t *info, void *context) {
    (void)signal;
    struct call call;
    uintptr_t caller = (uintptr_t)info->si_call_addr;
    bool is_linkers = linker_code.start <= caller && caller < linker_code.end;
    if (!machine_read_call(&call, info, context) || !(is_linkers || changes_only_memory(&call))) {
        RAW(exit_group, EXIT_FAILURE);
    }
    machine_answer_call(context, machine_call(&call));
}

bool confinement_prepare(void) {
    for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next) {
        if (object->l_addr == _r_debug.r_ldbase) {
            linker_code = (struct range){object->l_addr, (uintptr_t)object->l_ld};
        }
    }
    const struct action trap = machine_action(on_call, 0);
    is_prepared =
        machine_trap_calls(&selector) && machine_exchange_action(SIGSYS, &trap, &earlier_action);
    return is_prepared;
}

void confinement_switch(bool is_on) {
    if (is_prepared) {
        selector = is_on ? SYSCALL_DISPATCH_FILTER_BLOCK : SYSCALL_DISPATCH_FILTER_ALLOW;
    }
}

bool confinement_dispose(void) {
    is_prepared = false;
    return machine_stop_trapping() && machine_exchange_action(SIGSYS, &earlier_action, NULL);
}
