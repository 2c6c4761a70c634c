/* Runs one program to its end, with files in memory for what it writes. */
#ifndef TOOLS_EMBED_CHILD_H
#define TOOLS_EMBED_CHILD_H

#include <stdbool.h>

struct child {
    int stream_fd; /* the program has it as SUBPROCESS_CHANNEL */
    int errors_fd; /* its standard error, if it is silent */
    int wait_status;
};

/* `folder` may be NULL. Returns 0 or an error number; dispose of the child either way. */
int child_run(struct child *child, const char *const *argv, const char *folder, bool is_silent);

void child_dispose(struct child *child);

#endif
