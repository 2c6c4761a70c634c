#include "runtime/platform/rewind/thread.h"

#include "runtime/platform/got.h"
#include "runtime/platform/rewind/machine.h"
#include "runtime/platform/rewind/regions.h"
#include "runtime/support/clock.h"
#include "runtime/support/memory.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/rseq.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>

/* The processor time that a process may use up: if its code imports a way to ask, and if not. */
#define SHORT_LIFE MILLISECOND
#define LONG_LIFE (50 * MILLISECOND)

enum {
    /* Where forks are dear, a life grows with the time that the process took to get ready. */
    STARTS_IN_A_LIFE = 10
};

static const char *const clock_functions[] = {"clock_gettime", "clock", "getrusage", "times"};

/* glibc has these from 2.35 on. */
extern const ptrdiff_t __rseq_offset __attribute__((weak, visibility("default")));
extern const unsigned __rseq_size __attribute__((weak, visibility("default")));

static struct thread {
    struct rseq probe;
    const struct robust_list_head *robust_mutexes;
    bool may_read_clocks;
    int64_t end_of_life; /* in processor time */
    int64_t next_look;   /* by the wall clock */
} * thread;

/* A thread can have one area, so the kernel takes ours only if no library has given it another. */
static bool has_no_sequences(void) {
    uintptr_t probe = (uintptr_t)&thread->probe;
    long result = RAW(rseq, probe, sizeof thread->probe);
    return result == -ENOSYS || result == -EPERM ||
           (result == 0 && RAW(rseq, probe, sizeof thread->probe, RSEQ_FLAG_UNREGISTER) == 0);
}

/* Those of Tine, C++ and the sanitizers tell no case its processor time. */
static bool is_runtime(const struct link_map *object) {
    const char *name = basename(object_path(object));
    return strstr(name, "libtine") || strstr(name, "c++.so") || strstr(name, "san.so") ||
           strstr(name, "libclang_rt.");
}

static bool imports_clocks(const struct link_map *object) {
    bool is_libc = true;
    for (size_t i = 0; i < COUNT_OF(clock_functions); i++) {
        is_libc &= object_may_define(object, clock_functions[i]);
    }
    bool is_spared = is_libc || is_runtime(object);
    for (size_t i = 0; !is_spared && i < COUNT_OF(clock_functions); i++) {
        if (got_has_slot(object, clock_functions[i])) {
            return true;
        }
    }
    return false;
}

bool thread_open(struct range *written) {
    thread = tape_take(sizeof *thread);
    for (const struct link_map *object = object_first(); object && !thread->may_read_clocks;
         object = object_next(object)) {
        thread->may_read_clocks = imports_clocks(object);
    }
    size_t size = 0;
    /* Where this is refused, so was libc's call that sets the list. */
    (void)RAW(get_robust_list, 0, (uintptr_t)&thread->robust_mutexes, (uintptr_t)&size);
    if (!&__rseq_size || __rseq_size == 0) {
        *written = (struct range){0};
        return has_no_sequences();
    }
    uintptr_t area = (uintptr_t)__builtin_thread_pointer() + __rseq_offset;
    *written = (struct range){area, area + MAX(__rseq_size, sizeof(struct rseq))};
    return true;
}

static int64_t processor_time(void) {
    struct timespec used = {0};
    /* Where this is refused, so is a case's call. */
    (void)RAW(clock_gettime, CLOCK_THREAD_CPUTIME_ID, (uintptr_t)&used);
    return clock_nanoseconds(used);
}

void thread_start_clock(void) {
    int64_t start = processor_time();
    int64_t life = thread->may_read_clocks ? SHORT_LIFE : LONG_LIFE;
    thread->end_of_life = start + MAX(life, regions_are_vast() ? STARTS_IN_A_LIFE * start : 0);
}

/* The wall clock takes no system call, and runs no slower. */
bool thread_has_run_long(void) {
    int64_t now = clock_now();
    if (now < thread->next_look) {
        return false;
    }
    int64_t left = thread->end_of_life - processor_time();
    thread->next_look = now + left;
    return left <= 0;
}

bool thread_holds_robust_mutex(void) {
    const struct robust_list_head *head = thread->robust_mutexes;
    return head && head->list.next != &head->list;
}
