/* What POSIX has no call for, about this process and its children. Unless more is said, a call
 * returns 0, or -1 with errno set. */
#ifndef RUNTIME_PLATFORM_PROCESS_H
#define RUNTIME_PLATFORM_PROCESS_H

#include "runtime/support/arena.h"

#include "runtime/platform/objects.h"

#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* fork(), waiting some seconds for resources if they are short. With `may_be_bare` it skips libc's
 * preparations where no thread and no handler of users' code needs them. */
pid_t process_fork(bool may_be_bare);

/* Whether that object of users' code may call pthread_atfork(). */
bool process_may_get_fork_handlers(const struct link_map *object);

/* In a new child: gives it a process group of its own and that signal mask, unless it is NULL, and
 * has it killed when its parent ends. */
int process_stand_apart(const sigset_t *mask);

/* close(), which costs a new child no page fault. */
void process_close(int fd);

int process_forbid_core_file(void);

/* Lets that process, and its children, attach a debugger. */
void process_allow_debugger(pid_t debugger);
bool process_has_debugger(void);

/* The installation whose bin/ holds this program. NULL, with errno set, if it is unknown. */
const char *process_installation(struct arena *arena);

/* 0 if it is unknown. */
pid_t process_parent_of(pid_t pid);

/* Reaps a child of any kind that has ended. Returns what waitpid() does with WNOHANG. */
pid_t process_reap(int *status);

pid_t process_thread_id(void);
bool process_is_in_main_thread(void);
int process_signal_main_thread(pid_t pid, int signal);
size_t process_count_threads(void);
bool process_has_more_threads_than(size_t count);

/* Whether a child would have fewer, even after the fork handlers. True if that cannot be told. */
bool process_fork_loses_threads(void);

/* How often the calling thread has given up its processor unforced, or -1. */
long process_count_thread_sleeps(void);

/* Whether an alarm, an interval timer or a POSIX timer is there. No fork carries those. */
bool process_has_timers(void);

/* Returns a flag that reads true here and false in any child, or NULL. */
const bool *process_new_unforked_flag(void);

struct awaited {
    pid_t child;
    int64_t deadline; /* by clock_now(); 0 for none */

    /* May be NULL. It is called at first, whenever one of `sources` is ready, at short intervals,
     * and once more after the child's end. Anything but 0 ends the wait. */
    int (*attend)(void *context);
    void *context;
    struct pollfd sources[3]; /* those with no events are left out; `attend` may change them */
};

/* Waits for the child's end. It is not reaped, so its pid stays good for signals. Returns 0,
 * ETIMEDOUT, another errno, or what `attend` returned. */
int process_await(struct awaited *awaited);

/* Kills a child that is not reaped, with its process group if it leads one. */
void process_kill(pid_t child);

#endif
