/* Finding, starting and waiting for other programs, with no shell. Safe from several threads. */
#ifndef RUNTIME_PLATFORM_SUBPROCESS_H
#define RUNTIME_PLATFORM_SUBPROCESS_H

#include "runtime/support/arena.h"
#include "runtime/support/buffer.h"

#include <stdbool.h>
#include <sys/types.h>

/* What exec searches when PATH is not set. */
#define DEFAULT_PATH "/bin:/usr/bin"

enum {
    SUBPROCESS_OURS = -1, /* for a stream: the same as this process's */
    SUBPROCESS_NULL = -2, /* for a stream: /dev/null */
    SUBPROCESS_CHANNEL = 3
};

/* No child has signals blocked, or ignores SIGPIPE or SIGXFSZ. One that leaves our group ignores
 * none at all; one that stays must share our fate under nohup. */
enum subprocess_company {
    SUBPROCESS_IN_OUR_GROUP,
    SUBPROCESS_IN_OWN_GROUP,
    SUBPROCESS_IN_OWN_SESSION
};

struct subprocess {
    const char *const *words;       /* ends with NULL */
    const char *program;            /* NULL for the first word, which is looked for on our PATH */
    const char *const *environment; /* NULL for ours */
    const char *folder;             /* NULL for ours */
    int streams[3];                 /* its input, output and errors: always give all three */
    int channel;                    /* unless 0, it gets this descriptor as SUBPROCESS_CHANNEL */
    bool closes_the_rest;           /* of our descriptors */
    enum subprocess_company company;
};

/* Both return 0 or an error number. `status` is as waitpid() gives it. */
int subprocess_start(pid_t *pid, const struct subprocess *subprocess);
int subprocess_wait(pid_t pid, int *status);

/* Waits, and says whether it exited with status 0. */
bool subprocess_succeeds(pid_t pid);

/* Appends what the command prints, and says whether it succeeded within half a minute. */
bool subprocess_ask(struct buffer *answer, const char *const *words);

/* The file that exec would run for `name` from `folder` (NULL for ours) if PATH were `search_path`
 * (NULL for unset), spelled as from that folder. NULL if there is none. */
const char *subprocess_find(struct arena *arena, const char *name, const char *search_path,
                            const char *folder);

#endif
