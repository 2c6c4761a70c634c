/* Assertions on what lies at a path. */
#include "runtime/assert/site.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <tine.h>

/* Returns 0 or an errno. The test's own errno is kept, since it may assert on that next. */
static int look_at(struct stat *status, const char *path, int flags) {
    tine_depends_on(path);
    int saved_errno = errno;
    int error = fstatat(AT_FDCWD, path, status, flags) == 0 ? 0 : errno;
    errno = saved_errno;
    return error;
}

static bool find(struct stat *status, tine_site site, const char *path) {
    if (!path) {
        return tine_check(site, false, "the path is NULL");
    }
    int error = look_at(status, path, 0);
    return tine_check(site, error == 0, "%s: %s", path, strerror(error));
}

int tine_file_exists(tine_site site, const char *path) {
    struct stat status;
    return find(&status, site, path);
}

int tine_file_not_empty(tine_site site, const char *path) {
    struct stat status = {0};
    return find(&status, site, path) &&
           tine_check(site, S_ISREG(status.st_mode), "%s is not a regular file", path) &&
           tine_check(site, status.st_size > 0, "%s is empty", path);
}

int tine_no_file(tine_site site, const char *path) {
    if (!path) {
        return tine_check(site, false, "the path is NULL");
    }
    if (!*path) {
        return tine_check(site, false, "the path is empty");
    }
    struct stat status;
    int error = look_at(&status, path, AT_SYMLINK_NOFOLLOW);
    if (error && error != ENOENT && error != ENOTDIR) {
        site_misuse(site, "cannot tell: %s: %s", path, strerror(error));
    }
    return tine_check(site, error != 0, "%s exists", path);
}
