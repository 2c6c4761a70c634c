#include "runtime/platform/reaper.h"

#include "runtime/platform/process.h"
#include "runtime/support/buffer.h"
#include "runtime/support/clock.h"
#include "runtime/support/files.h"

#include <dirent.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FRUITLESS_ROUNDS = 100
};

static bool is_adopting;

bool reaper_can_adopt(void) {
    return prctl(PR_GET_CHILD_SUBREAPER, &(int){0}, 0, 0, 0) == 0;
}

int reaper_adopt(void) {
    is_adopting = prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0;
    return is_adopting || !reaper_can_adopt() ? 0 : -1;
}

bool reaper_is_adopting(void) {
    return is_adopting;
}

bool reaper_begin_adopting(void) {
    siginfo_t child;
    bool is_childless = waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0;
    return is_childless && process_count_threads() == 1 &&
           prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0;
}

void reaper_stop_adopting(void) {
    (void)prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0); /* it could be set */
}

static bool has_living_children(void) {
    pid_t pid = 0;
    do {
        pid = process_reap(NULL);
    } while (pid > 0);
    return pid == 0;
}

/* Only we can reap a child of ours, so its pid cannot be reused before the signal lands. */
static uint32_t kill_children(void) {
    DIR *processes = opendir("/proc");
    if (!processes) {
        return 0;
    }
    struct buffer killed = {0};
    pid_t self = getpid();
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 1 && process_parent_of(pid) == self && kill(pid, SIGKILL) == 0) {
            buffer_add(&killed, &pid, sizeof pid);
        }
    }
    closedir(processes);

    uint32_t count = (uint32_t)(killed.size / sizeof(pid_t));
    for (uint32_t i = 0; i < count; i++) {
        waitpid(((pid_t *)killed.bytes)[i], NULL, __WALL);
    }
    buffer_dispose(&killed);
    return count;
}

/* One that has ended, but is not yet reaped, has no program any more. */
static bool is_running(pid_t pid) {
    char path[sizeof "/proc/-2147483648/exe"];
    snprintf(path, sizeof path, "/proc/%d/exe", pid);
    return access(path, F_OK) == 0;
}

static uint32_t count_members(pid_t group) {
    DIR *processes = opendir("/proc");
    if (!processes) {
        return 0;
    }
    uint32_t count = 0;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        count += pid > 1 && getpgid(pid) == group && is_running(pid);
    }
    closedir(processes);
    return count;
}

/* A group's number is given to no one else while it has a member. */
uint32_t reaper_end_group(pid_t group, int grace_ms) {
    if (group <= 1 || kill(-group, 0) != 0) {
        return 0;
    }
    int64_t deadline = clock_now() + grace_ms * MILLISECOND;
    uint32_t count = 0;
    while ((count = count_members(group)) > 0 && clock_now() < deadline) {
        usleep(1000);
    }
    (void)kill(-group, SIGKILL); /* it may be empty by now */
    return count;
}

uint32_t reaper_end_all(int grace_ms) {
    uint32_t total = 0;
    /* Each round brings the next generation to us. One that we may not signal is left in the end.
     */
    for (int fruitless = 0; fruitless < FRUITLESS_ROUNDS && has_living_children();) {
        if (grace_ms-- > 0) {
            usleep(1000);
            continue;
        }
        uint32_t killed = kill_children();
        total += killed;
        fruitless += killed == 0;
    }
    return total;
}

/* The mark is a lower limit on file locks. Every descendant inherits it, others can read it, and
 * the kernel has not heeded it since 2.4. */
void reaper_mark(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_LOCKS, &limit) == 0 && limit.rlim_cur > 0) {
        limit.rlim_cur--;
        (void)setrlimit(RLIMIT_LOCKS, &limit); /* a limit can always be lowered */
    }
}

static bool is_marked(pid_t pid) {
    struct rlimit own;
    struct rlimit its;
    return pid > 1 && getrlimit(RLIMIT_LOCKS, &own) == 0 &&
           prlimit(pid, RLIMIT_LOCKS, NULL, &its) == 0 && its.rlim_cur < own.rlim_cur &&
           is_running(pid);
}

/* It is no child of ours, so its pid may go to another process at any time. */
static void kill_if_marked(pid_t pid) {
    int pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
    if (pidfd >= 0) {
        if (is_marked(pid)) {
            (void)syscall(SYS_pidfd_send_signal, pidfd, SIGKILL, NULL, 0); /* it may have ended */
        }
        close(pidfd);
    }
}

/* Counts the marked children of our parent. */
static uint32_t visit_marked(bool kills) {
    char path[sizeof "/proc/-2147483648/task/-2147483648/children"];
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", getppid(), getppid());
    struct buffer list = {0};
    char *next = file_read(&list, path, SIZE_MAX) == 0 ? buffer_string(&list) : "";
    uint32_t count = 0;
    for (pid_t pid; (pid = (pid_t)strtol(next, &next, 10)) > 0;) {
        bool is_wanted = is_marked(pid);
        count += is_wanted;
        if (is_wanted && kills) {
            kill_if_marked(pid);
        }
    }
    buffer_dispose(&list);
    return count;
}

uint32_t reaper_end_marked(int grace_ms) {
    int64_t deadline = clock_now() + grace_ms * MILLISECOND;
    uint32_t count = 0;
    while ((count = visit_marked(false)) > 0 && clock_now() < deadline) {
        usleep(1000);
    }
    for (int round = 0; count > 0 && round < FRUITLESS_ROUNDS && visit_marked(true) > 0; round++) {
        usleep(1000);
    }
    return count;
}
