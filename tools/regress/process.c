#include "tools/regress/process.h"

#include "runtime/platform/process.h"
#include "runtime/platform/subprocess.h"
#include "runtime/support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LARGEST_STREAM = 1 << 30,
    LONGEST_TIMEOUT = 1000000000
};

static atomic_bool interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = true;
}

void process_catch_interrupts(void) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        if (signal(interrupts[i], note_interrupt) == SIG_IGN) {
            signal(interrupts[i], SIG_IGN); /* as under nohup */
        }
    }
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, no exit status could be had */
}

bool process_interrupted(void) {
    return interrupted;
}

static bool is_flooded(int fd) {
    struct stat file;
    return fstat(fd, &file) == 0 && file.st_size > LARGEST_STREAM;
}

static int attend(void *context) {
    const struct process *process = context;
    if (interrupted) {
        return EINTR;
    }
    return is_flooded(process->stdout_fd) || is_flooded(process->stderr_fd) ? EFBIG : 0;
}

/* Returns NULL when the process has ended, or why it must be stopped. */
static const char *watch(struct arena *arena, pid_t pid, const struct process *process) {
    int64_t deadline = clock_now() + (int64_t)(MIN(process->timeout, LONGEST_TIMEOUT) * SECOND);
    int error = process_await(&(struct awaited){pid, deadline, attend, .context = (void *)process});
    switch (error) {
    case 0:
        return NULL;
    case EINTR:
        return "interrupted";
    case ETIMEDOUT:
        return arena_format(arena, "timed out after %g s", process->timeout);
    case EFBIG:
        return "printed more than the limit of 1 GiB";
    default:
        return arena_format(arena, "cannot watch over it: %s", strerror(error));
    }
}

static bool kills_when_ready(int fd, pid_t group) {
    return fcntl(fd, F_SETOWN, -group) == 0 && fcntl(fd, F_SETSIG, SIGKILL) == 0 &&
           fcntl(fd, F_SETFL, O_ASYNC) == 0;
}

/* No handler sees SIGKILL, but the kernel closes our files. When one end of a pipe closes, it
 * signals the owner of the other: so the whole group dies with us, whichever end goes first. */
static const char *watch_on_a_leash(struct arena *arena, pid_t pid, const struct process *process) {
    int leash[2];
    if (pipe2(leash, O_CLOEXEC) != 0) {
        return arena_format(arena, "cannot watch over it: %s", strerror(errno));
    }
    const char *problem = kills_when_ready(leash[0], pid) && kills_when_ready(leash[1], pid)
                              ? watch(arena, pid, process)
                              : arena_format(arena, "cannot watch over it: %s", strerror(errno));
    close(leash[0]);
    close(leash[1]);
    return problem;
}

static const char *describe_end(struct arena *arena, int status) {
    if (WIFSIGNALED(status)) {
        return arena_format(arena, "killed by signal %d (%s)", WTERMSIG(status),
                            strsignal(WTERMSIG(status)));
    }
    return status == 0 ? NULL : arena_format(arena, "exited with status %d", WEXITSTATUS(status));
}

const char *process_run(struct arena *arena, const struct process *process) {
    if (interrupted) {
        return "interrupted";
    }
    pid_t pid = 0;
    struct subprocess program = {
        .words = process->words,
        .folder = process->folder,
        .streams = {SUBPROCESS_NULL, process->stdout_fd, process->stderr_fd},
        .company = SUBPROCESS_IN_OWN_GROUP,
    };
    int error = subprocess_start(&pid, &program);
    if (error != 0 || pid <= 1) {
        return arena_format(arena, "cannot start '%s' in %s: %s", process->words[0],
                            process->folder, strerror(error));
    }
    const char *problem = watch_on_a_leash(arena, pid, process);
    process_kill(pid);
    int status = 0;
    error = subprocess_wait(pid, &status);
    if (error != 0) {
        return arena_format(arena, "cannot learn how it ended: %s", strerror(error));
    }
    return problem ? problem : describe_end(arena, status);
}
