/* A keeper's end of the stdout or stderr of its workers. However much is printed, it keeps only the
 * head and the tail. */
#ifndef RUNTIME_HOST_OUTPUT_H
#define RUNTIME_HOST_OUTPUT_H

#include "runtime/host/recording.h"

#include <sys/types.h>

struct output {
    int stream; /* STREAM_OUT or STREAM_ERR */
    int pipe;   /* -1 if nothing is captured */
    struct buffer kept;
    uint64_t read;      /* since the last was taken */
    uint64_t forgotten; /* of that, as unwanted */
    uint64_t dropped;   /* from the middle */
    struct recording recording;
    bool is_relayed; /* under -s: the pipe is open only for the recording, and is copied to our own
                        stream */
};

/* Points this process's own stream at a new pipe. Returns 0 or -1. */
int output_open(struct output *output);
void output_close(struct output *output);

/* Reads what is waiting, but not without end. Returns how much that was. */
size_t output_drain(struct output *output);

/* Returns what was printed since the last call, valid until the next drain. */
struct tine_text output_take(struct output *output);

/* Answers one of the worker's requests about recording, for one stream. */
void output_serve(struct output *output, enum slate_request request, pid_t worker);

/* Undoes what a worker did to the pipe itself, such as making it non-blocking. */
void output_restore(const struct output *output);

#endif
