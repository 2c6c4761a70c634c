#include "runtime/host/output.h"

#include "runtime/platform/descriptors.h"
#include "runtime/platform/wakeups.h"
#include "runtime/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    HEAD_SIZE = 32 << 10,
    TAIL_SIZE = 32 << 10,
    READ_SIZE = 64 << 10,
    LARGEST_PIPE = 1 << 20,
    MARK_ROOM = 64
};

int output_open(struct output *output, int target) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return -1;
    }
    output->target = target;
    output->pipe = ends[0];
    if (fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0 || dup2(ends[1], target) < 0) {
        return -1;
    }
    return close(ends[1]);
}

static void drop_middle(struct output *output) {
    struct buffer *kept = &output->kept;
    size_t wanted = HEAD_SIZE + MARK_ROOM + TAIL_SIZE;
    if (kept->size > wanted) {
        memmove(kept->bytes + wanted - TAIL_SIZE, kept->bytes + kept->size - TAIL_SIZE, TAIL_SIZE);
        output->dropped += kept->size - wanted;
        kept->size = wanted;
    }
}

/* The bytes have been read into the room after those that are kept. */
static void take_in(struct output *output, size_t size) {
    const char *bytes = output->kept.bytes + output->kept.size;
    recording_add(&output->recording, bytes, size);
    if (output->is_relayed) {
        /* Without us, the case's own write would have failed in silence. */
        (void)file_write_all(output->target, bytes, size);
    } else {
        output->kept.size += size;
        drop_middle(output);
    }
}

size_t output_drain(struct output *output) {
    size_t total = 0;
    while (output->pipe >= 0 && total <= LARGEST_PIPE) {
        /* A keeper whose cases are silent never grows its heap, which keeps its forks cheap. */
        size_t room = total > 0 || output->kept.size > 0 ? READ_SIZE : MARK_ROOM;
        ssize_t got = read(output->pipe, buffer_reserve(&output->kept, room), room);
        if (got <= 0) {
            break;
        }
        take_in(output, (size_t)got);
        total += (size_t)got;
    }
    return total;
}

/* Returns 0 or an errno. The pipe is opened for writing too, so that it never reports a hang-up. */
static int start_recording(struct output *output, int stream, pid_t worker) {
    output->recording.is_on = true;
    if (output->pipe >= 0) {
        return 0;
    }
    output->pipe = descriptor_open_again(worker, slate->parcels[stream].relay,
                                         O_RDWR | O_NONBLOCK | O_CLOEXEC);
    output->target = stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO;
    output->is_relayed = output->pipe >= 0;
    return output->is_relayed ? 0 : errno;
}

static void stop_recording(struct output *output) {
    recording_stop(&output->recording);
    if (output->is_relayed) {
        close(output->pipe);
        output->pipe = -1;
        output->is_relayed = false;
    }
}

void output_serve(struct output *output, int stream, enum slate_request request, pid_t worker) {
    if (output_drain(output) > 0) {
        atomic_store(&slate->holds_output, true);
    }
    if (request == REQUEST_START_RECORDING) {
        slate->parcels[stream].error = start_recording(output, stream, worker);
    } else if (request == REQUEST_STOP_RECORDING) {
        stop_recording(output);
    } else {
        recording_send(&output->recording, &slate->parcels[stream]);
    }
}

static void mark_cut(struct output *output) {
    struct buffer *kept = &output->kept;
    char *mark = kept->bytes + HEAD_SIZE;
    int size = snprintf(mark, MARK_ROOM, "\n[... %" PRIu64 " bytes cut ...]\n",
                        output->dropped + MARK_ROOM);
    memmove(mark + size, mark + MARK_ROOM, TAIL_SIZE);
    kept->size -= (size_t)(MARK_ROOM - size);
}

struct tine_text output_take(struct output *output) {
    stop_recording(output);
    if (output->dropped > 0) {
        mark_cut(output);
    }
    struct tine_text text = {output->kept.bytes, output->kept.size};
    output->kept.size = 0;
    output->dropped = 0;
    return text;
}

int output_watch(const struct output *out, const struct output *err) {
    const int pipes[] = {out->pipe, err->pipe};
    return wakeup_open_watch(pipes, COUNT_OF(pipes));
}

void output_restore(const struct output *output) {
    if (output->pipe >= 0 && !output->is_relayed) {
        /* This cannot fail on a pipe that we hold open. */
        (void)fcntl(output->target, F_SETFL, 0);
    }
}
