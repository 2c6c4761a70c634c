#include "runtime/platform/file_times.h"

#include "runtime/support/clock.h"

#include <fcntl.h>
#include <sys/stat.h>

static int64_t nanoseconds(struct statx_timestamp time) {
    return clock_nanoseconds((struct timespec){time.tv_sec, time.tv_nsec});
}

struct file_times file_times_of(const char *path) {
    struct statx status;
    if (statx(AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
        !S_ISREG(status.stx_mode)) {
        return (struct file_times){0};
    }
    return (struct file_times){status.stx_mask & STATX_BTIME ? nanoseconds(status.stx_btime) : 0,
                               nanoseconds(status.stx_mtime), nanoseconds(status.stx_ctime),
                               nanoseconds(status.stx_atime)};
}
