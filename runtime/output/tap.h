/* Lets a case read what it prints. The output still goes its usual way, to the report or under -s
 * to the terminal; the keeper copies it while any tap is open. */
#ifndef RUNTIME_OUTPUT_TAP_H
#define RUNTIME_OUTPUT_TAP_H

#include "runtime/case/slate.h"
#include "runtime/support/buffer.h"

struct tap {
    struct buffer unread[STREAM_COUNT];
    bool reads_out; /* stderr is always read */
    bool is_open;
    struct tap *next;
};

/* Any thread may call these, but no forked child: that, like any failure, ends the case. */
void tap_open(struct tap *tap);

/* Hands over all that has been printed since the last call. The caller disposes of the buffers. */
void tap_take(struct tap *tap, struct buffer taken[STREAM_COUNT]);

/* Does nothing to a closed tap. */
void tap_close(struct tap *tap);

#endif
