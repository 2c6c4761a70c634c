#include "runtime/platform/descriptors.h"

#include "runtime/support/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LONGEST_INFO = 1 << 20
};

int descriptors_visit(void (*visit)(int fd, void *context), void *context) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) {
        return -1;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (entry->d_name[0] != '.' && fd != dirfd(folder)) {
            visit(fd, context);
        }
    }
    return closedir(folder);
}

int descriptor_open_memory(const char *label) {
    return memfd_create(label, MFD_CLOEXEC);
}

/* /proc/self lists nothing once the main thread has ended. */
struct descriptor_path descriptor_path(int fd) {
    struct descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/thread-self/fd/%d", fd);
    return path;
}

int descriptor_open_again(pid_t pid, int fd, int flags) {
    if (pid == 0) {
        return open(descriptor_path(fd).text, flags);
    }
    char path[sizeof "/proc/-2147483648/fd/-2147483648"];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", pid, fd);
    return open(path, flags);
}

enum lock_holder descriptor_lock(int fd) {
    char path[sizeof "/proc/self/fdinfo/-2147483648"];
    snprintf(path, sizeof path, "/proc/self/fdinfo/%d", fd);
    struct buffer info = {0};
    const char *text = file_read(&info, path, LONGEST_INFO) == 0 ? buffer_string(&info) : "";
    bool is_of_file = strstr(text, " FLOCK ") || strstr(text, " OFDLCK ");
    bool is_of_process = strstr(text, " POSIX ");
    buffer_dispose(&info);
    if (is_of_process) {
        return LOCK_OF_PROCESS;
    }
    return is_of_file ? LOCK_OF_FILE : LOCK_OF_NOBODY;
}
