#include "runtime/support/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 16384,
    MOST_LINKS = 40, /* as the kernel has it */
    LONGEST_DRAFT_NAME = NAME_MAX - sizeof ".2147483647-0123456789abcdef.part"
};

/* Closes `fd` and returns the first failure, with its errno. */
static int close_after(int fd, int status) {
    int cause = errno;
    if (close(fd) != 0 && status == 0) {
        return -1;
    }
    errno = cause;
    return status;
}

static int read_all(struct buffer *out, int fd, size_t limit) {
    for (size_t total = 0; total <= limit;) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, buffer_reserve(out, READ_SIZE), READ_SIZE));
        if (got <= 0) {
            return (int)got;
        }
        out->size += (size_t)got;
        total += (size_t)got;
    }
    errno = EFBIG;
    return -1;
}

int file_read(struct buffer *out, const char *path, size_t limit) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd < 0 ? -1 : close_after(fd, read_all(out, fd, limit));
}

bool files_are_same(const char *left, const char *right, size_t limit) {
    struct buffer a = {0};
    struct buffer b = {0};
    bool are_same = file_read(&a, left, limit) == 0 && file_read(&b, right, limit) == 0 &&
                    a.size == b.size && memcmp(buffer_string(&a), buffer_string(&b), a.size) == 0;
    buffer_dispose(&a);
    buffer_dispose(&b);
    return are_same;
}

/* A pipe or terminal that we share may have been made non-blocking by another program. */
static bool await_room(int fd) {
    return errno == EAGAIN && TEMP_FAILURE_RETRY(poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1)) > 0;
}

int file_write_all(int fd, const void *bytes, size_t size) {
    const char *next = bytes;
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, next, size));
        if (written >= 0) {
            next += written;
            size -= (size_t)written;
        } else if (!await_room(fd)) {
            return -1;
        }
    }
    return 0;
}

/* Opened anew, a file would have a second position, and a socket cannot be. -1 for all others. */
static int own_stream_for(const struct stat *file) {
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat own;
        if ((S_ISREG(file->st_mode) || S_ISSOCK(file->st_mode)) && fstat(fd, &own) == 0 &&
            own.st_dev == file->st_dev && own.st_ino == file->st_ino) {
            return fd;
        }
    }
    return -1;
}

int file_create(const char *path) {
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    int own = exists ? own_stream_for(&existing) : -1;
    if (own >= 0) {
        return fcntl(own, F_DUPFD_CLOEXEC, 0);
    }
    if (!exists && folder_make_parent(path) != 0) {
        return -1;
    }
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

/* With its last slash. */
static size_t folder_size(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Unlike realpath(), this also follows a link to a file that is yet to be made. */
static void follow_links(struct buffer *path) {
    char next[PATH_MAX];
    for (int hops = 0; hops < MOST_LINKS; hops++) {
        ssize_t size = readlink(buffer_string(path), next, sizeof next);
        if (size <= 0) {
            return;
        }
        path->size = next[0] == '/' ? 0 : folder_size(path->bytes);
        buffer_add(path, next, (size_t)size);
    }
}

/* No two drafts that are open at one time have the same process and address. */
static int open_draft(struct replacement *replacement, const char *path, mode_t mode) {
    buffer_add_string(&replacement->target, path);
    follow_links(&replacement->target);
    const char *target = buffer_string(&replacement->target);
    buffer_format(&replacement->draft, "%.*s.%d-%" PRIxPTR ".part",
                  (int)folder_size(target) + LONGEST_DRAFT_NAME, target, (int)getpid(),
                  (uintptr_t)replacement);
    const char *draft = buffer_string(&replacement->draft);
    int flags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
    int fd = open(draft, flags, mode);
    /* One that is there already was left by a process that had our number. */
    if (fd < 0 && (errno == EEXIST ? unlink(draft) : folder_make_parent(draft)) == 0) {
        fd = open(draft, flags, mode);
    }
    return fd;
}

int replacement_open(struct replacement *replacement, const char *path) {
    *replacement = (struct replacement){.fd = -1};
    struct stat old;
    if (stat(path, &old) != 0) {
        replacement->fd = errno == ENOENT ? open_draft(replacement, path, 0666) : -1;
    } else if (!S_ISREG(old.st_mode) || own_stream_for(&old) >= 0) {
        replacement->fd = file_create(path);
    } else if ((replacement->fd = open_draft(replacement, path, old.st_mode & ACCESSPERMS)) >= 0) {
        /* This gives back what the umask took, where the file system has permissions. */
        (void)fchmod(replacement->fd, old.st_mode & ACCESSPERMS);
    }
    return replacement->fd < 0 ? -1 : 0;
}

int replacement_close(struct replacement *replacement, int status) {
    bool has_draft = replacement->fd >= 0 && replacement->draft.size > 0;
    status = replacement->fd < 0 ? -1 : close_after(replacement->fd, status);
    if (has_draft && status == 0) {
        status = rename(replacement->draft.bytes, replacement->target.bytes);
    }
    int cause = errno;
    if (has_draft && status != 0) {
        unlink(replacement->draft.bytes);
    }
    buffer_dispose(&replacement->target);
    buffer_dispose(&replacement->draft);
    errno = cause;
    return status;
}

int file_replace(const char *path, const void *bytes, size_t size) {
    struct replacement file;
    int status = replacement_open(&file, path);
    return replacement_close(&file, status == 0 ? file_write_all(file.fd, bytes, size) : status);
}

int folder_make(const char *path) {
    if (mkdir(path, 0777) == 0 || errno == EEXIST) {
        return 0;
    }
    if (errno != ENOENT || !strchr(path, '/') || folder_make_parent(path) != 0) {
        return -1;
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : -1;
}

int folder_make_parent(const char *path) {
    struct buffer copy = {0};
    buffer_add_string(&copy, path);
    int status = folder_make(dirname(buffer_string(&copy)));
    buffer_dispose(&copy);
    return status;
}

static int remove_at(int parent, const char *name);

static int empty_folder(int parent, const char *name) {
    /* If this fails for a reason that matters, so does the removal, which reports it. */
    (void)fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0) {
        return -1;
    }
    DIR *folder = fdopendir(fd);
    if (!folder) {
        return close_after(fd, -1);
    }
    int status = 0;
    for (const struct dirent *entry; status == 0 && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            status = remove_at(fd, entry->d_name);
        }
    }
    closedir(folder);
    return status;
}

/* What another process removes meanwhile is gone all the same. */
static int remove_at(int parent, const char *name) {
    int status = unlinkat(parent, name, AT_REMOVEDIR);
    if (status != 0 && errno == ENOTDIR) {
        status = unlinkat(parent, name, 0);
    } else if (status != 0 && errno != ENOENT) {
        status = empty_folder(parent, name) != 0 ? -1 : unlinkat(parent, name, AT_REMOVEDIR);
    }
    return status != 0 && errno == ENOENT ? 0 : status;
}

int tree_remove(const char *path) {
    return remove_at(AT_FDCWD, path);
}
