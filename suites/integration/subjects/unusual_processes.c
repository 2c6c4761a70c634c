/* A subject of test_rewinding.c: processes in states that few programs have. Every case passes when
 * it has a fork of its own. */
#include <asm/hwcap2.h>
#include <errno.h>
#include <linux/rseq.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <tine.h>
#include <unistd.h>

enum {
    PAGE = 4096
};

PARAMS(int, row, 1, 2, 3, 4, 5, 6);

static sigjmp_buf way_out;
static char untouched[3 * PAGE];

static void jump_out(int signal) {
    untouched[PAGE]++;
    siglongjmp(way_out, signal);
}

static void map_the_page(int signal, siginfo_t *info, void *context) {
    (void)signal;
    (void)context;
    untouched[PAGE]++;
    (void)mmap(info->si_addr, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
               -1, 0);
}

static void handle(int signal, struct sigaction action) {
    action.sa_flags |= SA_ONSTACK;
    sigfillset(&action.sa_mask);
    ASSERT_EQ(sigaction(signal, &action, NULL), 0);
}

/* Its first page lies past the end of a file, and its second allows no access. */
FIXTURE(volatile char *, handlers, module) {
    handle(SIGFPE, (struct sigaction){.sa_handler = jump_out});
    handle(SIGALRM, (struct sigaction){.sa_handler = jump_out});
    handle(SIGBUS, (struct sigaction){.sa_sigaction = map_the_page, .sa_flags = SA_SIGINFO});
    char *pages = mmap(NULL, (size_t)2 * PAGE, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
    ASSERT_NE(pages, MAP_FAILED);
    ASSERT_EQ(mprotect(pages + PAGE, PAGE, PROT_NONE), 0);
    return pages;
}

TEST(test_a_handler_jumps_out_of_a_division, handlers, row) {
    volatile int zero = 0;
    if (sigsetjmp(way_out, 0) == 0 && row % 2 == 0) {
        FAIL("it gave %d", row / zero); // NOLINT(clang-analyzer-core.DivideZero): the point
    }
    ASSERT_EQ(untouched[PAGE], row % 2 == 0);
}

TEST(test_a_handler_jumps_out_of_a_sleep, handlers, row) {
    if (sigsetjmp(way_out, 1) == 0 && row % 2 == 0) {
        ualarm(1000, 0);
        sleep(20);
    }
    ASSERT_EQ(untouched[PAGE], row % 2 == 0);
}

static void read_in_even_rows(const volatile char *page, int row) {
    if (row % 2 == 0) {
        ASSERT_EQ(*page, 0);
    }
    ASSERT_EQ(untouched[PAGE], row % 2 == 0);
}

TEST(test_a_handler_maps_what_is_missing, handlers, row) {
    read_in_even_rows(handlers, row);
}

FIXTURE(volatile char *, forbidden_page, module, handlers) {
    handle(SIGSEGV, (struct sigaction){.sa_sigaction = map_the_page, .sa_flags = SA_SIGINFO});
    return handlers + PAGE;
}

TEST(test_a_handler_maps_what_is_forbidden, forbidden_page, row) {
    read_in_even_rows(forbidden_page, row);
}

FIXTURE(char *, private_page, module, handlers) {
    char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE, memfd_create("empty", 0), 0);
    ASSERT_NE(page, MAP_FAILED);
    return page;
}

/* Its original cannot be saved. */
TEST(test_a_handler_maps_what_is_unreadable, private_page, row) {
    if (row % 2 == 0) {
        *(volatile char *)private_page = 1;
    }
    ASSERT_EQ(untouched[PAGE], row % 2 == 0);
}

static long microseconds(clockid_t clock) {
    struct timespec now;
    ASSERT_EQ(clock_gettime(clock, &now), 0);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* With no system call. */
static void keep_busy(long span) {
    for (long end = microseconds(CLOCK_MONOTONIC) + span; microseconds(CLOCK_MONOTONIC) < end;) {
    }
}

TEST(test_processor_time_starts_anew, row) {
    enum {
        SPAN = 4000
    };
    long start = microseconds(CLOCK_PROCESS_CPUTIME_ID);
    ASSERT_LT(start, 2L * SPAN);
    while (clock() < start + SPAN) {
        keep_busy(SPAN / 10);
    }
}

TEST(test_the_gs_base_starts_anew, row) {
    if (!(getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE)) {
        return;
    }
    uint64_t base = 1;
    __asm__ volatile("rdgsbase %0" : "=r"(base));
    ASSERT_EQ(base, 0);
    __asm__ volatile("wrgsbase %0" : : "r"((uint64_t)row * PAGE));
}

FIXTURE(pthread_mutex_t *, robust_mutex, module) {
    pthread_mutex_t *mutex =
        mmap(NULL, sizeof *mutex, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ASSERT_NE(mutex, MAP_FAILED);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    ASSERT_EQ(pthread_mutex_init(mutex, &attributes), 0);
    return mutex;
}

TEST(test_a_robust_mutex_loses_its_owner, robust_mutex, row) {
    int result = pthread_mutex_trylock(robust_mutex);
    ASSERT(result == 0 || (result == EOWNERDEAD && pthread_mutex_consistent(robust_mutex) == 0));
}

/* Where libc has registered no area, this one stands for one that lies far from the thread's block.
 */
FIXTURE(int, sequences, module) {
    static _Alignas(PAGE) struct rseq area;
    return (int)syscall(SYS_rseq, &area, sizeof area, 0, 0);
}

TEST(test_the_kernel_can_write_when_it_schedules, sequences, row) {
    if (row == 2) {
        keep_busy(20000);
    }
    ASSERT_EQ(usleep(100), 0);
}
