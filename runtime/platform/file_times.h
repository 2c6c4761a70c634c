#ifndef RUNTIME_PLATFORM_FILE_TIMES_H
#define RUNTIME_PLATFORM_FILE_TIMES_H

#include <stdint.h>

/* By clock_wall(). All are 0 if there is no file, and `born` if its file system does not tell. */
struct file_times {
    int64_t born;
    int64_t modified;
    int64_t changed;
    int64_t accessed; /* most systems note only the first reading after a change, and one a day */
};

struct file_times file_times_of(const char *path);

#endif
