#include "runtime/platform/rewind/thread.h"

#include "runtime/platform/rewind/machine.h"
#include "runtime/platform/rewind/regions.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/rseq.h>
#include <sys/param.h>
#include <sys/syscall.h>

/* Processor time, for one case and for all. */
#define LONG_CASE (2 * MILLISECOND)
#define LONG_LIFE (10 * MILLISECOND)
#define BETWEEN_LOOKS (MILLISECOND / 2)

enum {
    /* Where forks are dear, both grow with the time that the process took to get ready. */
    STARTS_IN_A_LIFE = 20
};

/* glibc has these from 2.35 on. */
extern const ptrdiff_t __rseq_offset __attribute__((weak, visibility("default")));
extern const unsigned __rseq_size __attribute__((weak, visibility("default")));

static struct thread {
    struct rseq probe;
    const struct robust_list_head *robust_mutexes;
    int64_t longest_life;
    int64_t looked_at;
    int64_t used;
} * thread;

/* A thread can have one area, so the kernel takes ours only if no library has given it another. */
static bool has_no_sequences(void) {
    uintptr_t probe = (uintptr_t)&thread->probe;
    long result = RAW(rseq, probe, sizeof thread->probe);
    return result == -ENOSYS || result == -EPERM ||
           (result == 0 && RAW(rseq, probe, sizeof thread->probe, RSEQ_FLAG_UNREGISTER) == 0);
}

bool thread_open(struct range *written) {
    thread = tape_take(sizeof *thread);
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
    return RAW(clock_gettime, CLOCK_THREAD_CPUTIME_ID, (uintptr_t)&used) == 0
               ? clock_nanoseconds(used)
               : SECOND;
}

void thread_start_clock(void) {
    thread->used = processor_time();
    thread->longest_life = MAX(LONG_LIFE, regions_are_vast() ? STARTS_IN_A_LIFE * thread->used : 0);
}

/* The wall clock takes no system call, and says when it is worth one. */
bool thread_has_run_long(void) {
    int64_t now = clock_now();
    if (now - thread->looked_at < BETWEEN_LOOKS) {
        return false;
    }
    int64_t earlier = thread->used;
    thread->looked_at = now;
    thread->used = processor_time();
    return thread->used > thread->longest_life ||
           thread->used - earlier > thread->longest_life / (LONG_LIFE / LONG_CASE);
}

bool thread_holds_robust_mutex(void) {
    const struct robust_list_head *head = thread->robust_mutexes;
    return head && head->list.next != &head->list;
}
