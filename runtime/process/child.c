#include "runtime/process/child.h"

#include "runtime/platform/process.h"
#include "runtime/platform/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_SIZE = 16 << 10,
    LARGEST_PIPE = 1 << 20
};

struct attendance {
    struct child *child;
    struct awaited awaited;
};

static void close_end(int *fd) {
    if (*fd >= 0) {
        close(*fd);
        *fd = -1;
    }
}

/* A case may have closed a standard stream; a pipe under its number would be mistaken for it. */
static int above_standard(int fd) {
    if (fd >= STANDARD_STREAMS) {
        return fd;
    }
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STANDARD_STREAMS);
    close(fd);
    return moved;
}

int child_prepare(struct child *child, int first) {
    *child = (struct child){.ours = {-1, -1, -1}, .theirs = {-1, -1, -1}};
    for (int fd = first; fd < STANDARD_STREAMS; fd++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) {
            return errno;
        }
        child->ours[fd] = above_standard(ends[fd == STDIN_FILENO]);
        child->theirs[fd] = above_standard(ends[fd != STDIN_FILENO]);
        if (child->theirs[fd] < 0 || fcntl(child->ours[fd], F_SETFL, O_NONBLOCK) != 0) {
            return errno;
        }
    }
    return 0;
}

/* Until here we hold the child's ends too, so input that it never reads raises no SIGPIPE. */
void child_close(struct child *child) {
    for (int fd = 0; fd < STANDARD_STREAMS; fd++) {
        close_end(&child->ours[fd]);
        close_end(&child->theirs[fd]);
    }
}

static void feed(struct child *child) {
    struct span *input = &child->input;
    ssize_t written =
        input->size > 0 ? write(child->ours[STDIN_FILENO], input->start, input->size) : 0;
    if (written > 0) {
        input->start += written;
        input->size -= (size_t)written;
    }
    if (input->size == 0) {
        close_end(&child->ours[STDIN_FILENO]);
    }
}

/* Reads what is waiting, but not without end. */
static void drain(struct child *child, int fd) {
    char bytes[READ_SIZE];
    for (size_t total = 0; child->ours[fd] >= 0 && total <= LARGEST_PIPE;) {
        ssize_t got = read(child->ours[fd], bytes, sizeof bytes);
        if (got <= 0) {
            return;
        }
        buffer_add(&child->output[fd], bytes, (size_t)got);
        total += (size_t)got;
    }
}

static int attend(void *context) {
    struct attendance *attendance = context;
    struct child *child = attendance->child;
    feed(child);
    drain(child, STDOUT_FILENO);
    drain(child, STDERR_FILENO);
    for (int fd = 0; fd < STANDARD_STREAMS; fd++) {
        attendance->awaited.sources[fd] =
            (struct pollfd){child->ours[fd], fd == STDIN_FILENO ? POLLOUT : POLLIN, 0};
    }
    size_t most = MAX(child->output[STDOUT_FILENO].size, child->output[STDERR_FILENO].size);
    return most > LARGEST_OUTPUT ? EFBIG : 0;
}

int child_await(struct child *child, int64_t deadline) {
    struct attendance attendance = {child, {child->pid, deadline, attend, .context = &attendance}};
    int error = process_await(&attendance.awaited);
    if (error == ECHILD) {
        return error;
    }
    if (error) {
        process_kill(child->pid);
    }
    bool is_reaped = TEMP_FAILURE_RETRY(waitpid(child->pid, &child->status, 0)) > 0;
    return error || is_reaped ? error : errno;
}

const char *child_trouble(int error) {
    if (error == ECHILD) {
        return "the case ignores SIGCHLD, or reaps every child itself";
    }
    return error == EFBIG ? "it printed more than 1 GiB" : strerror(error);
}

void child_describe_end(struct draft *draft, int status) {
    if (WIFSIGNALED(status)) {
        char name[SIGNAL_NAME_SIZE];
        signal_describe(name, WTERMSIG(status));
        draft_add(draft, "died of %s", name);
    } else {
        draft_add(draft, "exited with status %d", WEXITSTATUS(status));
    }
}
