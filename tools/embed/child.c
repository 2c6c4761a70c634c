#include "tools/embed/child.h"

#include "runtime/platform/descriptors.h"
#include "runtime/platform/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Its number is above those that the child's are moved to, even if the caller closed stdin. */
static int open_memory_file(int *fd) {
    int low = descriptor_open_memory("tine-run");
    if (low < 0) {
        return errno;
    }
    *fd = fcntl(low, F_DUPFD_CLOEXEC, SUBPROCESS_CHANNEL + 1);
    int error = *fd < 0 ? errno : 0;
    close(low);
    return error;
}

int child_run(struct child *child, const char *const *argv, const char *folder, bool is_silent) {
    *child = (struct child){.stream_fd = -1, .errors_fd = -1};
    int error = open_memory_file(&child->stream_fd);
    error = error ? error : open_memory_file(&child->errors_fd);
    if (error) {
        return error;
    }
    struct subprocess runner = {
        .words = argv,
        .folder = folder,
        .streams = {SUBPROCESS_OURS, SUBPROCESS_OURS, SUBPROCESS_OURS},
        .channel = child->stream_fd,
    };
    if (is_silent) {
        runner.streams[STDOUT_FILENO] = SUBPROCESS_NULL;
        runner.streams[STDERR_FILENO] = child->errors_fd;
    } else {
        fflush(stdout); /* so that what the caller has printed comes first */
    }
    pid_t pid = 0;
    error = subprocess_start(&pid, &runner);
    return error ? error : subprocess_wait(pid, &child->wait_status);
}

void child_dispose(struct child *child) {
    if (child->stream_fd >= 0) {
        close(child->stream_fd);
    }
    if (child->errors_fd >= 0) {
        close(child->errors_fd);
    }
}
