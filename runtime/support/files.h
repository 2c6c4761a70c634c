/* Whole-file operations. Each returns 0, or -1 with errno set. */
#ifndef RUNTIME_SUPPORT_FILES_H
#define RUNTIME_SUPPORT_FILES_H

#include "runtime/support/buffer.h"

#include <stdbool.h>
#include <sys/types.h>

/* Appends the file to `out`. Fails with EFBIG past `limit` bytes. */
int file_read(struct buffer *out, const char *path, size_t limit);

/* False too if either cannot be read. */
bool files_are_same(const char *left, const char *right, size_t limit);

/* Writes every byte, through short writes, interruptions and a full pipe. */
int file_write_all(int fd, const void *bytes, size_t size);

/* Opens a file to be written in place, making its folders, and returns the descriptor. It is
 * emptied unless it is our own standard output or error, which is added to. */
int file_create(const char *path);

/* Readers see the old file or the new one, never a part. Missing folders are made, a link is
 * followed and permissions are kept. A device, a pipe or our own output is written in place. */
int file_replace(const char *path, const void *bytes, size_t size);

/* The same for contents that are written to `fd` bit by bit. */
struct replacement {
    int fd;
    struct buffer target;
    struct buffer draft; /* empty when writing in place */
};

/* Close it even after a failure. It takes its place only if `status` is 0. */
int replacement_open(struct replacement *replacement, const char *path);
int replacement_close(struct replacement *replacement, int status);

/* Makes the folder and its parents, unless they exist. */
int folder_make(const char *path);

/* Makes the folder that will hold `path`. */
int folder_make_parent(const char *path);

/* Removes a file or a whole folder, read-only parts too, without following links. */
int tree_remove(const char *path);

#endif
