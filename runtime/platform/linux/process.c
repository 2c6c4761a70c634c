#include "runtime/platform/process.h"

#include "runtime/platform/got.h"
#include "runtime/support/clock.h"
#include "runtime/support/files.h"
#include "runtime/support/memory.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FIRST_PAUSE_US = 1000,
    LAST_PAUSE_US = 2000000,
    LONGEST_STATUS = 1 << 20,
    FIRST_TIMER_OF_QEMU = 0x0caf0000,

    /* How often the deadline is looked at, and the child too where there is no pidfd. */
    TICK_MS = 5
};

bool process_may_get_fork_handlers(const struct link_map *object) {
    return got_has_slot(object, "__register_atfork") && object != object_at((void *)process_fork);
}

/* Each object is looked at once, unless the last that was looked at has been unloaded. */
static bool may_have_fork_handlers(void) {
    static const struct link_map *last_seen;
    static bool is_found;
    const struct link_map *object = object_first();
    while (object && object != last_seen) {
        object = object_next(object);
    }
    for (object = object ? object_next(object) : object_first(); object && !is_found;
         object = object_next(object)) {
        is_found = process_may_get_fork_handlers(object);
        last_seen = object;
    }
    return is_found;
}

pid_t process_fork(bool may_be_bare) {
    bool is_bare = may_be_bare && __libc_single_threaded && !may_have_fork_handlers();
    pid_t (*const fork_once)(void) = is_bare ? _Fork : fork;
    pid_t pid = fork_once();
    for (useconds_t pause = FIRST_PAUSE_US; pid < 0 && pause < LAST_PAUSE_US; pause *= 2) {
        usleep(pause);
        pid = fork_once();
    }
    return pid;
}

/* After a fork each part of libc that is entered costs a page fault, so all calls go through one.
 */
int process_stand_apart(const sigset_t *mask) {
    bool is_apart =
        syscall(SYS_setpgid, 0, 0) == 0 && syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        (!mask || syscall(SYS_rt_sigprocmask, SIG_SETMASK, mask, NULL, NSIG / CHAR_BIT) == 0);
    return is_apart ? 0 : -1;
}

void process_close(int fd) {
    syscall(SYS_close, fd);
}

int process_forbid_core_file(void) {
    return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
}

/* Only kernels with Yama know this request, and only they need it. */
void process_allow_debugger(pid_t debugger) {
    (void)prctl(PR_SET_PTRACER, debugger, 0, 0, 0);
}

/* The number after a label in the process's status, or 0. */
static pid_t read_status(pid_t pid, const char *label) {
    char path[sizeof "/proc/-2147483648/status"];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    struct buffer status = {0};
    const char *line = file_read(&status, path, LONGEST_STATUS) == 0
                           ? strstr(buffer_string(&status), label)
                           : NULL;
    pid_t number = line ? (pid_t)strtol(line + strlen(label), NULL, 10) : 0;
    buffer_dispose(&status);
    return number;
}

bool process_has_debugger(void) {
    return read_status(getpid(), "\nTracerPid:") != 0;
}

const char *process_installation(struct arena *arena) {
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) {
        return NULL;
    }
    return arena_string(arena, dirname(dirname(program)));
}

pid_t process_parent_of(pid_t pid) {
    return read_status(pid, "\nPPid:");
}

pid_t process_reap(int *status) {
    return waitpid(-1, status, WNOHANG | __WALL);
}

pid_t process_thread_id(void) {
    return gettid();
}

bool process_is_in_main_thread(void) {
    return gettid() == getpid();
}

int process_signal_main_thread(pid_t pid, int signal) {
    return tgkill(pid, pid, signal);
}

/* The folder has two links of its own, and one for each thread. */
size_t process_count_threads(void) {
    struct stat tasks;
    return __libc_single_threaded || stat("/proc/self/task", &tasks) != 0 ? 1 : tasks.st_nlink - 2;
}

/* A thread that has just been joined may be listed a moment longer. */
bool process_has_more_threads_than(size_t count) {
    for (int look = 0; look < 5 && process_count_threads() > count; look++) {
        usleep(1000);
    }
    return process_count_threads() > count;
}

/* An emulator and a sanitizer start theirs again in a child, and OpenBLAS ends its own first. */
bool process_fork_loses_threads(void) {
    if (process_count_threads() == 1) {
        return false;
    }
    pid_t child = fork();
    if (child == 0) {
        size_t count = process_count_threads();
        _exit(count < UCHAR_MAX ? (int)count : UCHAR_MAX);
    }
    int status = 0;
    return child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || !WIFEXITED(status) ||
           process_has_more_threads_than(WEXITSTATUS(status));
}

long process_count_thread_sleeps(void) {
    struct rusage counts;
    return getrusage(RUSAGE_THREAD, &counts) == 0 ? counts.ru_nvcsw : -1;
}

/* The kernel numbers a process's POSIX timers from 0, so the next number tells how many it made. */
static bool has_posix_timers(void) {
    int next = 0;
    if (syscall(SYS_timer_create, CLOCK_MONOTONIC, NULL, &next) != 0) {
        return false;
    }
    syscall(SYS_timer_delete, next);
    for (int timer = next < FIRST_TIMER_OF_QEMU ? 0 : FIRST_TIMER_OF_QEMU; timer < next; timer++) {
        struct itimerspec setting;
        if (syscall(SYS_timer_gettime, timer, &setting) == 0) {
            return true;
        }
    }
    return false;
}

bool process_has_timers(void) {
    static const int kinds[] = {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct itimerval timer;
        if (getitimer(kinds[i], &timer) == 0 && timerisset(&timer.it_value)) {
            return true;
        }
    }
    return has_posix_timers();
}

/* qemu-user says yes to any advice, even to nonsense, and follows none. */
const bool *process_new_unforked_flag(void) {
    size_t size = (size_t)getpagesize();
    bool *page = memory_map(size, MAP_PRIVATE);
    if (!page || madvise(page, size, -1) == 0 || madvise(page, size, MADV_WIPEONFORK) != 0) {
        return NULL;
    }
    *page = true;
    return page;
}

/* Returns 0 or an errno. */
static int sleep_until_news(const struct awaited *awaited, int pidfd) {
    struct pollfd sources[COUNT_OF(awaited->sources) + 1] = {{pidfd, POLLIN, 0}};
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(awaited->sources); i++) {
        if (awaited->sources[i].events) {
            sources[count++] = awaited->sources[i];
        }
    }
    return poll(sources, count, TICK_MS) < 0 && errno != EINTR ? errno : 0;
}

static int await_with(struct awaited *awaited, int pidfd) {
    for (;;) {
        siginfo_t end = {0};
        if (waitid(P_PID, (id_t)awaited->child, &end, WEXITED | WNOHANG | WNOWAIT) != 0) {
            return errno;
        }
        int trouble = awaited->attend ? awaited->attend(awaited->context) : 0;
        if (trouble || end.si_pid != 0) {
            return trouble;
        }
        if (awaited->deadline > 0 && clock_now() > awaited->deadline) {
            return ETIMEDOUT;
        }
        trouble = sleep_until_news(awaited, pidfd);
        if (trouble) {
            return trouble;
        }
    }
}

int process_await(struct awaited *awaited) {
    int pidfd = (int)syscall(SYS_pidfd_open, awaited->child, 0);
    int result = await_with(awaited, pidfd);
    if (pidfd >= 0) {
        close(pidfd);
    }
    return result;
}

/* Neither its pid nor a group of that number can be anyone else's. */
void process_kill(pid_t child) {
    if (child > 1) {
        (void)kill(-child, SIGKILL); /* there is none, unless it leads one */
        (void)kill(child, SIGKILL);
    }
}
