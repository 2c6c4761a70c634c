#include "runtime/host/output.h"

#include "runtime/platform/descriptors.h"
#include "runtime/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    HEAD_SIZE = 32 << 10,
    TAIL_SIZE = 32 << 10,
    READ_SIZE = 64 << 10,
    LARGEST_PIPE = 1 << 20,
    MARK_ROOM = 64
};

static int target_of(const struct output *output) {
    return output->stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO;
}

int output_open(struct output *output) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return -1;
    }
    output->pipe = ends[0];
    if (fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0 || dup2(ends[1], target_of(output)) < 0) {
        return -1;
    }
    return close(ends[1]);
}

void output_close(struct output *output) {
    if (output->pipe >= 0) {
        close(output->pipe);
    }
    buffer_dispose(&output->kept);
}

/* Drops what passing cases have printed. One that prints enough to lose its middle waits for a
 * report instead. */
static void forget_unwanted(struct output *output) {
    uint64_t unwanted = atomic_load(&slate->printed[output->stream].unwanted);
    uint64_t more = unwanted > output->forgotten ? unwanted - output->forgotten : 0;
    size_t size = output->dropped > 0 ? 0 : MIN(more, output->kept.size);
    buffer_consume(&output->kept, size);
    output->forgotten += size;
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

static void take_in(struct output *output, const char *bytes, size_t size) {
    recording_add(&output->recording, bytes, size);
    if (output->is_relayed) {
        /* Without us, the case's own write would have failed in silence. */
        (void)file_write_all(target_of(output), bytes, size);
    } else {
        buffer_add(&output->kept, bytes, size);
        output->read += size;
        forget_unwanted(output);
        drop_middle(output);
    }
}

size_t output_drain(struct output *output) {
    _Atomic uint64_t *told = &slate->printed[output->stream].read;
    atomic_store(told, BEING_READ);
    char bytes[READ_SIZE];
    size_t total = 0;
    while (output->pipe >= 0 && total <= LARGEST_PIPE) {
        ssize_t got = read(output->pipe, bytes, sizeof bytes);
        if (got <= 0) {
            break;
        }
        take_in(output, bytes, (size_t)got);
        total += (size_t)got;
    }
    atomic_store(told, output->read);
    return total;
}

/* Returns 0 or an errno. The pipe is opened for writing too, so that it never reports a hang-up. */
static int start_recording(struct output *output, pid_t worker) {
    output->recording.is_on = true;
    if (output->pipe >= 0) {
        return 0;
    }
    output->pipe = descriptor_open_again(worker, slate->parcels[output->stream].relay,
                                         O_RDWR | O_NONBLOCK | O_CLOEXEC);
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

void output_serve(struct output *output, enum slate_request request, pid_t worker) {
    output_drain(output);
    if (request == REQUEST_START_RECORDING) {
        slate->parcels[output->stream].error = start_recording(output, worker);
    } else if (request == REQUEST_STOP_RECORDING) {
        stop_recording(output);
    } else {
        recording_send(&output->recording, &slate->parcels[output->stream]);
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
    forget_unwanted(output);
    if (output->dropped > 0) {
        mark_cut(output);
    }
    struct tine_text text = {output->kept.bytes, output->kept.size};
    output->kept.size = 0;
    output->read = 0;
    output->forgotten = 0;
    output->dropped = 0;
    atomic_store(&slate->printed[output->stream].read, 0);
    atomic_store(&slate->printed[output->stream].unwanted, 0);
    return text;
}

void output_restore(const struct output *output) {
    if (output->pipe >= 0 && !output->is_relayed) {
        /* This cannot fail on a pipe that we hold open. */
        (void)fcntl(target_of(output), F_SETFL, 0);
    }
}
