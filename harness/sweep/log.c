#include "harness/sweep/log.h"

#include <sys/param.h>

static void read_event(struct sweep_log *log, struct wire *in) {
    struct recorded_event event = {.number = (uint32_t)wire_number(in)};
    event.call = (uint32_t)wire_number(in);
    event.path = (uint32_t)wire_number(in);
    uint64_t function = wire_number(in);
    event.function = (enum swept_function)MIN(function, SWEPT_NONE);
    event.taken = wire_number(in);
    event.given = wire_number(in);
    event.frames = *in;
    LIST_ADD(&log->arena, &log->events, event);
    log->calls = MAX(log->calls, event.call);
}

bool log_read(struct sweep_log *log, struct tine_text answer) {
    struct wire in = wire_over(arena_copy(&log->arena, answer.bytes, answer.size), answer.size);
    for (struct message record; !in.broken && wire_message(&record, &in);) {
        if (record.type == RECORD_FRAME) {
            LIST_ADD(&log->arena, &log->frames, wire_string(&record.body));
        } else if (record.type == RECORD_EVENT) {
            read_event(log, &record.body);
        } else {
            log->calls = wire_number(&record.body);
        }
        in.broken |= record.body.broken;
    }
    return !in.broken && in.next == in.end;
}

bool log_next_frame(const struct sweep_log *log, struct wire *frames, size_t *number) {
    while (frames->next < frames->end) {
        *number = wire_number(frames);
        if (*number < log->frames.count && *log->frames.items[*number]) {
            return true;
        }
    }
    return false;
}

const char *log_backtrace(struct sweep_log *log, const struct recorded_event *event) {
    struct buffer lines = {0};
    struct wire frames = event->frames;
    for (size_t number = 0; log_next_frame(log, &frames, &number);) {
        buffer_add_string(&lines, log->frames.items[number]);
    }
    return arena_take(&log->arena, &lines);
}
