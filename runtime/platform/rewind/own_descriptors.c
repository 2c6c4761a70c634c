#include "runtime/platform/rewind/own_descriptors.h"

#include "runtime/platform/rewind/tape.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_INHERITED = 128,
    /* Those with higher numbers are vetted at each use. */
    REMEMBERED = 64
};

static struct descriptors {
    bool is_listed;
    bool has_made;
    uint64_t vetted;
    size_t inherited_count;
    unsigned inherited[MOST_INHERITED]; /* rising, as the kernel lists them */
    _Alignas(struct dirent64) char entries[1024];
} * own;

void own_open(void) {
    own = tape_take(sizeof *own);
}

static bool note_inherited(const char *name, unsigned folder) {
    unsigned fd = 0;
    for (const char *digit = name; *digit; digit++) {
        fd = 10 * fd + (unsigned)(*digit - '0');
    }
    if (*name == '.' || fd == folder) {
        return true;
    }
    if (own->inherited_count == MOST_INHERITED) {
        return false;
    }
    own->inherited[own->inherited_count++] = fd;
    return true;
}

static bool read_list(unsigned folder) {
    long size = 0;
    while ((size = RAW(getdents64, folder, (uintptr_t)own->entries, sizeof own->entries)) > 0) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(own->entries + at);
            if (!note_inherited(entry->d_name, folder)) {
                return false;
            }
            at += entry->d_reclen;
        }
    }
    return size == 0;
}

/* This waits for the first call that needs it, since many processes make none. */
static bool list_inherited(void) {
    if (!own->is_listed) {
        long folder = RAW(open, (uintptr_t) "/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        own->is_listed = folder >= 0 && read_list((unsigned)folder);
        if (folder >= 0) {
            RAW(close, folder);
        }
    }
    return own->is_listed;
}

static bool is_own(int fd) {
    if (!list_inherited()) {
        return false;
    }
    for (size_t i = 0; i < own->inherited_count; i++) {
        if (own->inherited[i] == (unsigned)fd) {
            return false;
        }
    }
    return true;
}

bool own_may_make(void) {
    own->has_made = true;
    return list_inherited();
}

static bool is_same_file(int fd, int other) {
    struct stat first = {0};
    struct stat second = {0};
    return RAW(fstat, fd, (uintptr_t)&first) == 0 && RAW(fstat, other, (uintptr_t)&second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* Through /dev/stdout a case would print unseen. */
static bool is_harmless(int fd, long file_system) {
    if (file_system == PIPEFS_MAGIC) {
        return !is_same_file(fd, STDOUT_FILENO) && !is_same_file(fd, STDERR_FILENO);
    }
    return file_system != PROC_SUPER_MAGIC && file_system != CGROUP_SUPER_MAGIC &&
           file_system != CGROUP2_SUPER_MAGIC;
}

static uint64_t bit_of(int fd) {
    return fd >= 0 && fd < REMEMBERED ? UINT64_C(1) << fd : 0;
}

bool own_may_use(int fd) {
    if (own->vetted & bit_of(fd)) {
        return true;
    }
    if (!is_own(fd)) {
        return false;
    }
    struct statfs status = {0};
    long result = RAW(fstatfs, fd, (uintptr_t)&status);
    if (result != 0 || !is_harmless(fd, status.f_type)) {
        return result == -EBADF; /* the case's call will fail in the same way */
    }
    own->vetted |= bit_of(fd);
    return true;
}

static enum ruling give_up_number(int fd) {
    own->vetted &= ~bit_of(fd);
    return is_own(fd) ? PASSED : REFUSED;
}

enum ruling own_close(struct trap *trap) {
    return give_up_number((int)trap->call.arguments[0]);
}

enum ruling own_duplicate_onto(struct trap *trap) {
    return give_up_number((int)trap->call.arguments[1]);
}

bool own_undo(void) {
    if (!own->has_made) {
        return true;
    }
    own->has_made = false;
    own->vetted = 0;
    unsigned first = 0;
    for (size_t i = 0; i < own->inherited_count; first = own->inherited[i++] + 1) {
        if (first < own->inherited[i] && RAW(close_range, first, own->inherited[i] - 1) != 0) {
            return false;
        }
    }
    return RAW(close_range, first, UINT_MAX) == 0;
}
