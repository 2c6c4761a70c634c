#include "runtime/attempt/inherited_streams.h"

#include "runtime/case/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static struct stream {
    struct stat earlier;
    bool is_redirected;
    int copy; /* 0 if there is none */
} streams[STDERR_FILENO + 1];

/* All zero if it is closed. */
static struct stat file_of(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? status : (struct stat){0};
}

static bool is_same(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* One output that is led to the other is still captured. */
static bool is_led_away(int fd) {
    struct stat now = file_of(fd);
    int other = fd == STDIN_FILENO ? fd : STDOUT_FILENO + STDERR_FILENO - fd;
    if (is_same(&now, &streams[fd].earlier)) {
        return streams[fd].is_redirected && now.st_ino != 0;
    }
    return now.st_ino != 0 &&
           (streams[other].is_redirected || !is_same(&now, &streams[other].earlier));
}

void inherited_streams_expect(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        streams[fd].earlier = file_of(fd);
    }
}

void inherited_streams_note(void) {
    const bool is_redirected[] = {is_led_away(STDIN_FILENO), is_led_away(STDOUT_FILENO),
                                  is_led_away(STDERR_FILENO)};
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stream *stream = &streams[fd];
        stream->is_redirected = is_redirected[fd];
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

void inherited_streams_release(void) {
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        if (streams[fd].copy > 0) {
            close(streams[fd].copy);
        }
    }
}
