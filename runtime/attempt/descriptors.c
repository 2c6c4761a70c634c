#include "runtime/attempt/descriptors.h"

#include "runtime/case/journal.h"
#include "runtime/case/run_options.h"
#include "runtime/support/buffer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct buffer noted;

static bool has_position(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
           lseek(fd, 0, SEEK_CUR) >= 0;
}

void descriptors_note(void) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) {
        journal_add(&(struct entry){.kind = TINE_MISUSE}, "cannot list /proc/self/fd: %s",
                    strerror(errno));
        return;
    }
    /* Those above the limit are valgrind's own. */
    long limit = run_options.flags & RUN_VALGRIND ? sysconf(_SC_OPEN_MAX) : LONG_MAX;
    noted.size = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && fd < limit && fd != dirfd(folder) && has_position(fd)) {
            buffer_add(&noted, &fd, sizeof fd);
        }
    }
    closedir(folder);
}

static int reopen(int fd) {
    char path[sizeof "/proc/self/fd/-2147483648"];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    int flags = fcntl(fd, F_GETFL);
    int on_exec = fcntl(fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0;
    int fresh = open(path, flags & (O_ACCMODE | O_APPEND | O_NONBLOCK | O_SYNC | O_DIRECT));
    if (fresh < 0) {
        return -1;
    }
    bool is_placed = lseek(fresh, lseek(fd, 0, SEEK_CUR), SEEK_SET) >= 0;
    int status = is_placed && dup3(fresh, fd, on_exec) >= 0 ? 0 : -1;
    close(fresh);
    return status;
}

void descriptors_unshare(void) {
    const int *fds = (const int *)noted.bytes;
    for (size_t i = 0; i < noted.size / sizeof *fds; i++) {
        if (reopen(fds[i]) != 0) {
            journal_add(&(struct entry){.kind = TINE_MISUSE},
                        "cannot reopen descriptor %d, which a wide fixture left open, so cases "
                        "would share its position: %s",
                        fds[i], strerror(errno));
        }
    }
}
