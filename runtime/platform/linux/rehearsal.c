#include "runtime/platform/rehearsal.h"

#include "runtime/platform/descriptors.h"
#include "runtime/platform/got.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <locale.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_SLEEPS = 100000,
    /* The child's exit statuses, which no code of users' is likely to give. */
    STATUS_UNCONFINED = 198,
    STATUS_GIVEN_UP = 199,
    STATUS_DONE = 200, /* plus its crashes */
    MOST_CRASHES = 50
};

/* With no other descriptor and no shared memory, these reach nothing outside the process. */
static const unsigned allowed_calls[] = {
    SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev, SYS_lseek, SYS_close, SYS_fsync,
    SYS_fdatasync, SYS_mmap, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_brk, SYS_fstat, SYS_exit,
    SYS_exit_group, SYS_rt_sigreturn,
    /* valgrind and the sanitizers need these for themselves. */
    SYS_read, SYS_getpid, SYS_gettid, SYS_rt_sigprocmask, SYS_rt_sigtimedwait, SYS_sigaltstack};

/* These are not made, but seem to succeed: a teardown may lock or size a file before it writes. */
static const unsigned feigned_calls[] = {SYS_flock, SYS_fcntl, SYS_ftruncate, SYS_fallocate,
                                         SYS_fchmod};

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};

static sigjmp_buf next_step;

static time_t still_time(time_t *now) {
    return now ? (*now = 0) : 0;
}

static int still_time_of_day(struct timeval *now, void *zone) {
    (void)zone;
    *now = (struct timeval){0};
    return 0;
}

static int still_clock(clockid_t clock, struct timespec *now) {
    (void)clock;
    *now = (struct timespec){0};
    return 0;
}

static int still_timespec(struct timespec *now, int base) {
    *now = (struct timespec){0};
    return base;
}

static pid_t still_id(void) {
    return 1;
}

static int still_usage(int who, struct rusage *usage) {
    (void)who;
    *usage = (struct rusage){0};
    return 0;
}

static long (*real_syscall)(long number, ...);

/* Most code asks for a thread's id in this way. */
static long still_syscall(long number, long a, long b, long c, long d, long e, long f) {
    return number == SYS_gettid ? still_id() : real_syscall(number, a, b, c, d, e, f);
}

/* libc's makes a call that can also look at any path. */
static int plain_fstat(int fd, struct stat *status) {
    return (int)syscall(SYS_fstat, fd, status);
}

/* For a crash or an exit, as at an assertion about the world outside. */
static void leave_step(int cause) {
    (void)cause;
    siglongjmp(next_step, 1);
}

static void give_up(int signal) {
    (void)signal;
    syscall(SYS_exit_group, STATUS_GIVEN_UP);
}

/* Nothing that a teardown polls for can happen here, so one that keeps on is given up. */
static int skip_sleep(void) {
    static int count;
    if (++count > MOST_SLEEPS) {
        give_up(0);
    }
    return 0;
}

/* Freeing a large fixture would copy all its pages. */
static void skip_free(void *memory) {
    (void)memory;
}

/* What differs from one child to the next, and the filter does not stop. */
static bool replace_functions(void) {
    real_syscall = syscall;
    const struct got_change changes[] = {GOT_CHANGE(free, skip_free),
                                         GOT_CHANGE(exit, leave_step),
                                         GOT_CHANGE(_exit, leave_step),
                                         GOT_CHANGE(sleep, skip_sleep),
                                         GOT_CHANGE(usleep, skip_sleep),
                                         GOT_CHANGE(nanosleep, skip_sleep),
                                         GOT_CHANGE(getpid, still_id),
                                         GOT_CHANGE(gettid, still_id),
                                         GOT_CHANGE(syscall, still_syscall),
                                         GOT_CHANGE(fstat, plain_fstat),
                                         GOT_CHANGE(fstat64, plain_fstat),
                                         GOT_CHANGE(getrusage, still_usage),
                                         GOT_CHANGE(time, still_time),
                                         GOT_CHANGE(gettimeofday, still_time_of_day),
                                         GOT_CHANGE(clock_gettime, still_clock),
                                         GOT_CHANGE(timespec_get, still_timespec)};
    const struct link_map *object = object_first();
    while (object && got_replace(object, changes, COUNT_OF(changes)) >= 0) {
        object = object_next(object);
    }
    return !object;
}

/* Each line starts "low-high rwxs", with a p in the place of the s for private memory. */
static bool blank_shared_memory(const char *maps) {
    for (const char *end; (end = strchr(maps, '\n')); maps = end + 1) {
        char *rest = NULL;
        uintptr_t low = strtoul(maps, &rest, 16);
        uintptr_t high = strtoul(rest + 1, &rest, 16);
        if (rest[strlen(" rwx")] == 's' &&
            syscall(SYS_mmap, low, high - low, PROT_READ | PROT_WRITE,
                    MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == -1) {
            return false;
        }
    }
    return true;
}

static bool lead_outputs_to(int record, const struct rehearsal *rehearsal) {
    for (size_t i = 0; i < rehearsal->output_count; i++) {
        if (dup2(record, rehearsal->outputs[i]) < 0) {
            return false;
        }
    }
    unsigned first = 0;
    for (size_t i = 0; i < rehearsal->output_count; i++) {
        unsigned output = (unsigned)rehearsal->outputs[i];
        if (first < output && close_range(first, output - 1, 0) != 0) {
            return false;
        }
        first = output + 1;
    }
    return close_range(first, UINT_MAX, 0) == 0;
}

static bool take_signals(int seconds) {
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGPROF);
    struct sigaction action = {.sa_handler = leave_step, .sa_flags = SA_NODEFER | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        sigdelset(&blocked, crashes[i]);
        if (sigaction(crashes[i], &action, NULL) != 0) {
            return false;
        }
    }
    return sigaction(SIGPROF, &(struct sigaction){.sa_handler = give_up}, NULL) == 0 &&
           setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL) == 0 &&
           sigprocmask(SIG_SETMASK, &blocked, NULL) == 0;
}

static void add_rules(struct sock_fprog *program, const unsigned *calls, size_t count,
                      unsigned answer) {
    for (size_t i = 0; i < count; i++) {
        program->filter[program->len++] =
            (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i], 0, 1);
        program->filter[program->len++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, answer);
    }
}

/* Any other call fails, as it might anywhere. */
static bool restrict_calls(void) {
    struct sock_filter filter[2 * (COUNT_OF(allowed_calls) + COUNT_OF(feigned_calls)) + 2] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    struct sock_fprog program = {1, filter};
    add_rules(&program, allowed_calls, COUNT_OF(allowed_calls), SECCOMP_RET_ALLOW);
    add_rules(&program, feigned_calls, COUNT_OF(feigned_calls), SECCOMP_RET_ERRNO | 0);
    filter[program.len++] =
        (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM);
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0) == 0;
}

/* A case may have chosen another zone or locale, which changes how a date is spelt and no more. */
static void forget_region(void) {
    (void)setenv("TZ", "UTC0", true); /* it cannot fail but for memory */
    tzset();
    (void)setlocale(LC_ALL, "C");
}

static bool survives(const struct rehearsal *rehearsal, size_t index) {
    if (sigsetjmp(next_step, 0) != 0) {
        return false;
    }
    rehearsal->step(rehearsal->context, index);
    return true;
}

static int play(const struct rehearsal *rehearsal, int record, const char *maps) {
    if (!take_signals(rehearsal->seconds) || !replace_functions() || !blank_shared_memory(maps) ||
        !lead_outputs_to(record, rehearsal) || !restrict_calls()) {
        return STATUS_UNCONFINED;
    }
    forget_region();
    int count = 0;
    for (size_t i = 0; i < rehearsal->step_count; i++) {
        count += !survives(rehearsal, i);
    }
    return STATUS_DONE + MIN(count, MOST_CRASHES);
}

/* Returns the child's exit status. Unlike fork(), this runs no handler of users' code, sends no
 * SIGCHLD, and is hidden from a debugger. */
static int play_in_child(const struct rehearsal *rehearsal, int record) {
    struct buffer maps = {0};
    long child = file_read(&maps, "/proc/thread-self/maps", SIZE_MAX) == 0 && buffer_string(&maps)
                     ? syscall(SYS_clone, CLONE_UNTRACED, 0, 0, 0, 0)
                     : -1;
    if (child == 0) {
        syscall(SYS_exit_group, play(rehearsal, record, maps.bytes));
    }
    buffer_dispose(&maps);
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid((pid_t)child, &status, __WALL)) < 0) {
        return STATUS_UNCONFINED;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_GIVEN_UP;
}

bool rehearse(struct rehearsed *out, const struct rehearsal *rehearsal) {
    int record = descriptor_open_memory("rehearsal");
    if (record < 0) {
        return false;
    }
    /* Every write is added at the end, so that none hides another. */
    int status = fcntl(record, F_SETFL, O_APPEND) == 0 ? play_in_child(rehearsal, record)
                                                       : STATUS_UNCONFINED;
    struct buffer written = {0};
    bool is_known = status != STATUS_UNCONFINED &&
                    file_read(&written, descriptor_path(record).text, SIZE_MAX) == 0;
    *out = (struct rehearsed){written.size, hash_bytes(0, buffer_string(&written), written.size),
                              status == STATUS_GIVEN_UP ? REHEARSAL_GIVEN_UP : status};
    buffer_dispose(&written);
    close(record);
    return is_known;
}
