#include "runtime/platform/rewind.h"

#include "runtime/attempt/crash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#if defined(__x86_64__) && defined(PR_SET_SYSCALL_USER_DISPATCH) && !defined(__SANITIZE_ADDRESS__)

enum {
    PAGE = 4096,
    /* Past this many written pages, a fork is cheaper than putting them back. */
    MOST_PAGES = 192,
    SPARE_PAGES = 8,
    /* Past this many writes, a fork is cheaper than trapping each. */
    MOST_PRINTS = 32,
    MOST_REGIONS = 1024,
    MAPS_CAPACITY = 1 << 20,
    THREAD_BLOCK_BELOW = 2048,
    THREAD_BLOCK_ABOVE = 2560,
    SYSCALL_LENGTH = 2,
    /* libc's return from a signal handler is `mov $15, %rax; syscall`. */
    RESTORER_LENGTH = 10
};

struct region {
    char *start;
    char *end;
    int protection;
};

struct floating_point {
    char x87[28];
    uint32_t sse;
};

/* Lives in a mapping of its own, which is never rewound. */
struct tape {
    volatile char dispatch; /* the kernel reads this at each system call */
    volatile bool is_armed;
    struct sigaction on_system_call;
    struct floating_point floating_point;
    struct region exempt[3];
    const char *stack_floor;
    unsigned print_count; /* of the running case */
    size_t page_count;
    char *pages[MOST_PAGES];
    size_t region_count;
    struct region regions[MOST_REGIONS];
    _Alignas(PAGE) char originals[MOST_PAGES][PAGE];
    char maps[MAPS_CAPACITY];
};

static struct tape *tape;

static char *page_of(const void *address) {
    return (char *)address - (uintptr_t)address % PAGE;
}

/* Notes the parts of a region that lie outside the exempt ones from `index` on. */
static bool add_region(struct region region, size_t index) {
    if (region.start >= region.end) {
        return true;
    }
    if (index < sizeof tape->exempt / sizeof *tape->exempt) {
        const struct region *exempt = &tape->exempt[index];
        struct region below = region;
        struct region above = region;
        below.end = exempt->start < region.end ? exempt->start : region.end;
        above.start = exempt->end > region.start ? exempt->end : region.start;
        return add_region(below, index + 1) && add_region(above, index + 1);
    }
    if (tape->region_count == MOST_REGIONS) {
        return false;
    }
    tape->regions[tape->region_count++] = region;
    return true;
}

static bool read_maps(void) {
    int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    size_t size = 0;
    ssize_t got = 0;
    while ((got = read(fd, tape->maps + size, MAPS_CAPACITY - 1 - size)) > 0) {
        size += (size_t)got;
    }
    close(fd);
    return got == 0 && size < MAPS_CAPACITY - 1;
}

/* Each line begins "start-end rwxp". Shared mappings are left alone, as a fork leaves them. */
static bool find_writable_memory(const char *stack) {
    for (char *line = tape->maps; line && *line;) {
        struct region region = {.protection = PROT_READ};
        region.start = (char *)strtoul(line, &line, 16);
        region.end = (char *)strtoul(line + 1, &line, 16);
        region.protection |= line[3] == 'x' ? PROT_EXEC : 0;
        if (region.start <= stack && stack < region.end) {
            tape->stack_floor = region.start;
        }
        if (line[2] == 'w' && line[4] == 'p' && !add_region(region, 0)) {
            return false;
        }
        line = strchr(line, '\n');
        line += line != NULL;
    }
    return true;
}

static void disarm(void) {
    tape->dispatch = SYSCALL_DISPATCH_FILTER_ALLOW;
    tape->is_armed = false;
    bool is_undone = true;
    for (size_t i = 0; i < tape->region_count; i++) {
        const struct region *region = &tape->regions[i];
        int growth = region->start == tape->stack_floor ? PROT_GROWSDOWN : 0;
        is_undone &= mprotect(region->start, (size_t)(region->end - region->start),
                              region->protection | PROT_WRITE | growth) == 0;
    }
    if (!is_undone || prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0, 0, 0) != 0 ||
        sigaction(SIGSYS, &tape->on_system_call, NULL) != 0) {
        _exit(3);
    }
}

/* Keeps the original of a page and lets the case write to it from now on. The stack's lowest page
 * stays protected, so that the stack cannot grow unseen. */
static bool track_page(char *page) {
    for (size_t i = 0; i < tape->region_count; i++) {
        const struct region *region = &tape->regions[i];
        if (page >= region->start && page < region->end && page != tape->stack_floor &&
            tape->page_count < MOST_PAGES) {
            memcpy(tape->originals[tape->page_count], page, PAGE);
            tape->pages[tape->page_count++] = page;
            return mprotect(page, PAGE, region->protection | PROT_WRITE) == 0;
        }
    }
    return false;
}

static bool is_tracked(const char *page) {
    for (size_t i = 0; i < tape->page_count; i++) {
        if (tape->pages[i] == page) {
            return true;
        }
    }
    return false;
}

bool rewind_is_armed(void) {
    return tape && tape->is_armed;
}

void rewind_overlook(void (*function)(void *), void *argument) {
    if (rewind_is_armed()) {
        tape->dispatch = SYSCALL_DISPATCH_FILTER_ALLOW;
    }
    function(argument);
    if (rewind_is_armed()) {
        tape->dispatch = SYSCALL_DISPATCH_FILTER_BLOCK;
    }
}

bool rewind_absorbs(int signal, const siginfo_t *info) {
    if (!rewind_is_armed()) {
        return false;
    }
    char dispatch = tape->dispatch;
    tape->dispatch = SYSCALL_DISPATCH_FILTER_ALLOW;
    bool is_fault = signal == SIGSEGV && info->si_code > 0;
    char *page = page_of(info->si_addr);
    if (is_fault && info->si_code == SEGV_ACCERR && !is_tracked(page) && track_page(page)) {
        tape->dispatch = dispatch;
        return true;
    }
    /* A true fault happens again when its instruction is retried. */
    disarm();
    return is_fault;
}

/* Printing changes only the keeper's pipes, and the keeper empties those before the next case. */
static bool print_for_case(greg_t *registers) {
    greg_t fd = registers[REG_RDI];
    if (registers[REG_RAX] != SYS_write || (fd != STDOUT_FILENO && fd != STDERR_FILENO) ||
        tape->print_count++ == MOST_PRINTS) {
        return false;
    }
    tape->dispatch = SYSCALL_DISPATCH_FILTER_ALLOW;
    int saved_errno = errno;
    long written = syscall(SYS_write, fd, registers[REG_RSI], registers[REG_RDX]);
    registers[REG_RAX] = written < 0 ? -errno : written;
    errno = saved_errno;
    tape->dispatch = SYSCALL_DISPATCH_FILTER_BLOCK;
    return true;
}

static void on_system_call(int signal, siginfo_t *info, void *context) {
    (void)signal;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    bool is_trapped = info->si_code > 0;
    if (is_trapped && print_for_case(registers)) {
        return;
    }
    disarm();
    if (is_trapped) {
        registers[REG_RIP] -= SYSCALL_LENGTH;
    }
}

bool rewind_has_printed(void) {
    return tape && tape->print_count > 0;
}

static bool trap_system_calls(void) {
    struct sigaction trap = {.sa_sigaction = on_system_call, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (sigaction(SIGSYS, &trap, &tape->on_system_call) != 0) {
        return false;
    }
    /* Returning from our fault handler is a system call too, and must not count. */
    const void *restorer = crash_signal_restorer();
    if (prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, restorer, RESTORER_LENGTH,
              &tape->dispatch) == 0) {
        return true;
    }
    sigaction(SIGSYS, &tape->on_system_call, NULL);
    return false;
}

static bool protect(char *start, const char *end, int protection) {
    return start >= end || mprotect(start, (size_t)(end - start), protection) == 0;
}

/* The kernel writes to the thread's control block whenever it schedules us, and kills a process
 * whose block is protected. So those pages are tracked from the start, and never protected. */
static bool protect_memory(void) {
    char *block = __builtin_thread_pointer();
    char *block_start = page_of(block - THREAD_BLOCK_BELOW);
    char *block_end = page_of(block + THREAD_BLOCK_ABOVE) + PAGE;
    for (char *page = block_start; page < block_end; page += PAGE) {
        track_page(page);
    }
    for (size_t i = 0; i < tape->region_count; i++) {
        const struct region *region = &tape->regions[i];
        bool holds_block = region->start < block_end && block_start < region->end;
        bool is_protected = holds_block ? protect(region->start, block_start, region->protection) &&
                                              protect(block_end, region->end, region->protection)
                                        : protect(region->start, region->end, region->protection);
        if (!is_protected) {
            return false;
        }
    }
    return true;
}

static void arm(const char *frame) {
    stack_t signal_stack;
    if (!crash_is_installed(&signal_stack)) {
        return;
    }
    void *memory =
        mmap(NULL, sizeof *tape, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return;
    }
    tape = memory;
    char *signal_base = signal_stack.ss_sp;
    tape->exempt[0] = (struct region){memory, (char *)memory + sizeof *tape, 0};
    tape->exempt[1] = (struct region){signal_base, signal_base + signal_stack.ss_size, 0};
    tape->exempt[2] = (struct region){page_of(frame) - PAGE, page_of(frame) + PAGE, 0};
    if (read_maps() && find_writable_memory(frame) && trap_system_calls()) {
        __asm__ volatile("fnstenv %0; fldenv %0; stmxcsr %1"
                         : "+m"(tape->floating_point.x87), "=m"(tape->floating_point.sse));
        tape->is_armed = true;
        if (!protect_memory()) {
            disarm();
        }
    }
}

static void restore(void) {
    tape->print_count = 0;
    for (size_t i = 0; i < tape->page_count; i++) {
        memcpy(tape->pages[i], tape->originals[i], PAGE);
    }
    __asm__ volatile("fnclex; fldenv %0; ldmxcsr %1"
                     :
                     : "m"(tape->floating_point.x87), "m"(tape->floating_point.sse));
}

/* Moves the stack pointer down by `size` bytes without touching them. */
#define SKIP_STACK(size) __asm__ volatile("" : : "r"(__builtin_alloca(size)))

static __attribute__((noinline)) void run_below_gap(rewind_case *run, const void *context,
                                                    uint32_t turn) {
    SKIP_STACK((size_t)2 * PAGE);
    if (rewind_is_armed()) {
        tape->dispatch = SYSCALL_DISPATCH_FILTER_BLOCK;
    }
    run(context, turn);
    if (tape) {
        tape->dispatch = SYSCALL_DISPATCH_FILTER_ALLOW;
    }
}

/* This frame lies in a gap of the stack that is not rewound, and that holds nothing else. */
static __attribute__((noinline)) void repeat(rewind_case *run, rewind_next *next,
                                             const void *context) {
    arm(__builtin_frame_address(0));
    for (uint32_t turn = 0;; turn++) {
        run_below_gap(run, context, turn);
        /* Keep pages in hand for `next`: once it has claimed a case, we must be able to run it. */
        if (!rewind_is_armed() || tape->page_count > MOST_PAGES - SPARE_PAGES ||
            !next(context, turn) || !rewind_is_armed()) {
            return;
        }
        restore();
    }
}

void rewind_repeat(rewind_case *run, rewind_next *next, const void *context) {
    SKIP_STACK(PAGE);
    repeat(run, next, context);
    __asm__ volatile(""); /* not a tail call, which would give the gap up */
}

#else

void rewind_repeat(rewind_case *run, rewind_next *next, const void *context) {
    (void)next;
    run(context, 0);
}

bool rewind_is_armed(void) {
    return false;
}

bool rewind_has_printed(void) {
    return false;
}

void rewind_overlook(void (*function)(void *), void *argument) {
    function(argument);
}

bool rewind_absorbs(int signal, const siginfo_t *info) {
    (void)signal;
    (void)info;
    return false;
}

#endif
