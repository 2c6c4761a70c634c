/* System calls trap by syscall user dispatch. The functions that allocate or lock get an illegal
 * instruction as their first byte, which libc's own calls meet too. */
#include "runtime/platform/hazards.h"

#include "runtime/platform/objects.h"
#include "runtime/platform/rewind/machine.h"
#include "runtime/support/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum {
    ILLEGAL_INSTRUCTION = 0x06
};

static const char *const heap_functions[] = {
    "free", "malloc", "calloc", "realloc", "memalign", "aligned_alloc", "posix_memalign", "valloc",
};

/* Most of libc's own locks are inline, so the functions that take them stand for them. */
static const char *const locking_functions[] = {
    "pthread_mutex_lock",
    "pthread_mutex_timedlock",
    "pthread_mutex_clocklock",
    "pthread_rwlock_rdlock",
    "pthread_rwlock_timedrdlock",
    "pthread_rwlock_clockrdlock",
    "pthread_rwlock_wrlock",
    "pthread_rwlock_timedwrlock",
    "pthread_rwlock_clockwrlock",
    "pthread_spin_lock",
    "sem_wait",
    "sem_timedwait",
    "sem_clockwait",
    "flockfile",
    "fflush",
    "fwrite",
    "fputs",
    "fputc",
    "putc",
    "puts",
    "putchar",
    "printf",
    "fprintf",
    "vprintf",
    "vfprintf",
    "__printf_chk",
    "__fprintf_chk",
    "__vfprintf_chk",
    "fread",
    "__fread_chk",
    "fgets",
    "__fgets_chk",
    "fgetc",
    "getc",
    "fseek",
    "ftell",
    "rand",
    "random",
    "srandom",
    "localtime",
    "localtime_r",
    "gmtime",
    "gmtime_r",
    "mktime",
};

struct breakpoint {
    volatile unsigned char *code;
    unsigned char original;
    struct hazard hazard;
};

/* The first is free(). */
static struct breakpoint breakpoints[COUNT_OF(heap_functions) + COUNT_OF(locking_functions)];
static size_t breakpoint_count;

static _Atomic pthread_t watched_thread;
static hazard_handler *on_hazard;
static volatile uint8_t selector;
static struct action usual_on_call;
static struct action usual_on_instruction;
static const struct link_map *sanitizer;

bool hazards_are_watched(void) {
    return pthread_equal(watched_thread, pthread_self());
}

static void wait_a_moment(void) {
    RAW(nanosleep, (uintptr_t) & (struct timespec){.tv_nsec = 50000});
}

static void set_breakpoints(bool are_on) {
    for (size_t i = 0; i < breakpoint_count; i++) {
        *breakpoints[i].code = are_on ? ILLEGAL_INSTRUCTION : breakpoints[i].original;
    }
}

/* The handler of illegal instructions stays, since another thread may be on its way into it. */
void hazards_unwatch(void) {
    if (hazards_are_watched()) {
        selector = SYSCALL_DISPATCH_FILTER_ALLOW;
        set_breakpoints(false);
        /* With the selector open, nothing depends on these. */
        (void)machine_stop_trapping();
        (void)machine_exchange_action(SIGSYS, &usual_on_call, NULL);
        watched_thread = 0;
    }
}

static void report(const struct hazard *hazard) {
    hazard_handler *handler = on_hazard;
    hazards_unwatch();
    handler(hazard);
}

/* A sanitizer maps memory for its own books, which the real program would not. */
static bool is_sanitizers(const char *code) {
    return sanitizer && code >= object_base(sanitizer) && code < (const char *)sanitizer->l_ld;
}

static void on_call(int signal, siginfo_t *info, void *context) {
    (void)signal;
    struct call call = {0};
    if (machine_read_call(&call, info, context) && is_sanitizers(info->si_call_addr)) {
        machine_answer_call(context, machine_call(&call));
        return;
    }
    report(&(struct hazard){HAZARD_SYSTEM_CALL, NULL, call.number, true});
    if (info->si_code == TRAPPED_CALL) {
        machine_retry_call(context);
    }
}

static void on_instruction(int signal, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const struct breakpoint *met = breakpoints;
    while (met < breakpoints + breakpoint_count && met->code != info->si_addr) {
        met++;
    }
    if (met == breakpoints + breakpoint_count) {
        (void)machine_exchange_action(signal, &usual_on_instruction, NULL); /* it comes again */
    } else if (met == breakpoints && registers[REG_RDI] == 0) {
        registers[REG_RIP] = *(const greg_t *)registers[REG_RSP]; /* free(NULL) just returns */
        registers[REG_RSP] += sizeof(greg_t);
    } else if (hazards_are_watched()) {
        report(&met->hazard);
    } else {
        wait_a_moment();
    }
}

static bool add_breakpoints(const char *const *names, size_t count, enum hazard_kind kind) {
    for (size_t i = 0; i < count; i++) {
        unsigned char *code = dlsym(RTLD_DEFAULT, names[i]);
        if (!code || mprotect(code - (uintptr_t)code % PAGE, PAGE,
                              PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
            breakpoint_count = 0;
            return false;
        }
        breakpoints[breakpoint_count++] =
            (struct breakpoint){code, *code, {kind, names[i], 0, true}};
    }
    return true;
}

/* A loaded file gets its thread-local memory from the heap on first use; an executable would not.
 */
static int make_thread_locals(struct dl_phdr_info *object, size_t size, void *unused) {
    extern void *__tls_get_addr(const size_t *module_and_offset);
    (void)size;
    (void)unused;
    if (object->dlpi_tls_modid != 0 && !object->dlpi_tls_data) {
        __tls_get_addr((const size_t[]){object->dlpi_tls_modid, 0});
    }
    return 0;
}

static void on_sanitizers_heap(void) {
    if (hazards_are_watched()) {
        report(&(struct hazard){HAZARD_HEAP, "the sanitizer's allocator", 0, false});
    }
}

/* A sanitizer's strdup() and `new` go straight to its allocator. */
static bool watch_sanitizer(void) {
    int (*install)(void (*)(void), void (*)(void)) =
        dlsym(RTLD_DEFAULT, "__sanitizer_install_malloc_and_free_hooks");
    const struct link_map *object = object_at((void *)install);
    sanitizer = object == object_first() ? NULL : object;
    errno = EMLINK;
    return !install || install(on_sanitizers_heap, on_sanitizers_heap) != 0;
}

static bool prepare(void) {
    dl_iterate_phdr(make_thread_locals, NULL);
    if (breakpoint_count > 0) {
        return true;
    }
    return watch_sanitizer() &&
           add_breakpoints(heap_functions, COUNT_OF(heap_functions), HAZARD_HEAP) &&
           add_breakpoints(locking_functions, COUNT_OF(locking_functions), HAZARD_LOCK);
}

static bool take_signals(void) {
    const struct action for_calls = machine_action(on_call, 0);
    const struct action for_instructions = machine_action(on_instruction, 0);
    struct action earlier;
    if (!machine_exchange_action(SIGILL, &for_instructions, &earlier)) {
        return false;
    }
    if (earlier.handler != for_instructions.handler) {
        usual_on_instruction = earlier;
    }
    return machine_exchange_action(SIGSYS, &for_calls, &usual_on_call);
}

int hazards_watch(hazard_handler *handler) {
    /* A call that rewinding does not know, so that it gives the dispatch up first. */
    if (prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0, 0, 0) != 0) {
        errno = ENOTSUP;
        return -1;
    }
    pthread_t nobody = 0;
    while (!atomic_compare_exchange_strong(&watched_thread, &nobody, pthread_self())) {
        nobody = 0;
        wait_a_moment();
    }
    if (!prepare() || !take_signals() || !machine_trap_calls(&selector)) {
        watched_thread = 0;
        return -1;
    }
    on_hazard = handler;
    set_breakpoints(true);
    selector = SYSCALL_DISPATCH_FILTER_BLOCK;
    return 0;
}
