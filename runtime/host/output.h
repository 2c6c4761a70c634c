/* A keeper's end of the stdout or stderr of its workers. However much is printed, it keeps only the
 * head and the tail. */
#ifndef RUNTIME_HOST_OUTPUT_H
#define RUNTIME_HOST_OUTPUT_H

#include "runtime/host/recording.h"

#include <sys/types.h>

struct output {
    int pipe; /* -1 if nothing is captured */
    int target;
    struct buffer kept;
    uint64_t dropped;
    struct recording recording;
    bool is_relayed; /* under -s: the pipe is open only for the recording, and is copied to `target`
                      */
};

/* Points this process's descriptor `target` at a new pipe. Returns 0 or -1. */
int output_open(struct output *output, int target);

/* Reads what is waiting, but not without end. Returns how much that was. */
size_t output_drain(struct output *output);

/* Returns what was printed since the last call, valid until the next drain. */
struct tine_text output_take(struct output *output);

/* Answers one of the worker's requests about recording, for one stream. */
void output_serve(struct output *output, int stream, enum slate_request request, pid_t worker);

/* Returns a watch for wakeup_is_ready() over both pipes, or -1. */
int output_watch(const struct output *out, const struct output *err);

/* Undoes what a worker did to the pipe itself, such as making it non-blocking. */
void output_restore(const struct output *output);

#endif
