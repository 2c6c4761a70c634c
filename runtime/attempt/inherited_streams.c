#include "runtime/attempt/inherited_streams.h"

#include "runtime/case/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static struct stream {
    ino_t earlier;
    bool is_redirected;
    int copy; /* 0 if there is none */
} streams[STDERR_FILENO + 1];

/* 0 unless it is a regular file. */
static ino_t file_of(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? status.st_ino : 0;
}

void inherited_streams_expect(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        streams[fd].earlier = file_of(fd);
    }
}

void inherited_streams_note(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stream *stream = &streams[fd];
        ino_t file = file_of(fd);
        stream->is_redirected = file != 0 && (stream->is_redirected || file != stream->earlier);
        if (stream->is_redirected && fd != STDIN_FILENO) {
            stream->copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        }
        if (stream->copy < 0) {
            journal_add(&(struct entry){.kind = TINE_MISUSE},
                        "cannot keep descriptor %d for the cases: %s", fd, strerror(errno));
        }
    }
}

bool inherited_streams_include(int fd) {
    return streams[fd].is_redirected;
}

int inherited_streams_take_up(void) {
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        int copy = streams[fd].copy;
        if (copy > 0) {
            streams[fd].copy = 0;
            if (dup2(copy, fd) < 0 || close(copy) != 0) {
                return -1;
            }
        }
    }
    return 0;
}
