#include "runtime/platform/descriptors.h"

#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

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

/* The start of the name by which the kernel knows it, or "". */
static struct descriptor_path target_of(int fd) {
    struct descriptor_path target = {""};
    bool is_read = readlink(descriptor_path(fd).text, target.text, sizeof target.text - 1) > 0;
    return is_read ? target : (struct descriptor_path){""};
}

static bool is_own_peer(int fd) {
    struct sockaddr_storage address;
    struct ucred peer;
    return getpeername(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0 &&
           getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.pid == getpid();
}

bool descriptor_is_own_channel(int fd) {
    struct descriptor_path target = target_of(fd);
    if (text_starts_with(target.text, "pipe:")) {
        return (fcntl(fd, F_GETFL) & O_ACCMODE) != O_WRONLY;
    }
    if (text_starts_with(target.text, "anon_inode:")) {
        return !strstr(target.text, "signalfd"); /* each process reads its own signals */
    }
    return TEXT_MATCHES_ANY(text_equal, target.text, "/dev/ptmx", "/dev/pts/ptmx") ||
           is_own_peer(fd);
}

bool descriptor_describes_process(int fd) {
    char folder[sizeof "/proc/-2147483648/"];
    snprintf(folder, sizeof folder, "/proc/%d/", getpid());
    return text_starts_with(target_of(fd).text, folder);
}
