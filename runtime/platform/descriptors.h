/* Open descriptors, beyond what POSIX tells. Each call returns -1 with errno set if it fails. */
#ifndef RUNTIME_PLATFORM_DESCRIPTORS_H
#define RUNTIME_PLATFORM_DESCRIPTORS_H

#include <stdbool.h>
#include <sys/types.h>

/* Visits those of this process. */
int descriptors_visit(void (*visit)(int fd, void *context), void *context);

/* A file that has no name, lies in memory, and is closed by exec. */
int descriptor_open_memory(const char *label);

/* The name by which a process opens anew what it has open as `fd`. */
struct descriptor_path {
    char text[40];
};

struct descriptor_path descriptor_path(int fd);

/* Opens anew what process `pid` has open as `fd`, or what this one has if `pid` is 0. */
int descriptor_open_again(pid_t pid, int fd, int flags);

enum lock_holder {
    LOCK_OF_NOBODY,
    LOCK_OF_FILE,   /* it goes with the open file, as one of flock() does */
    LOCK_OF_PROCESS /* one of fcntl(F_SETLK), which no child has, and which any close() ends */
};

/* The lock that was taken through this descriptor. */
enum lock_holder descriptor_lock(int fd);

/* Whether it is a channel that only this process and its children can fill or drain: the reading
 * end of a pipe, a socket pair, a pseudo-terminal, or a queue of events such as epoll's. */
bool descriptor_is_own_channel(int fd);

/* Whether it is a file that tells of this process, and would tell a child nothing of itself. */
bool descriptor_describes_process(int fd);

#endif
