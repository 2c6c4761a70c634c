/* The events that a run has recorded, read from its answer. */
#ifndef HARNESS_SWEEP_LOG_H
#define HARNESS_SWEEP_LOG_H

#include "harness/harness.h"
#include "runtime/protocol/sweep.h"
#include "runtime/protocol/wire.h"

struct recorded_event {
    uint32_t number;
    uint32_t call; /* 0 if it is none */
    uint32_t path;
    enum swept_function function;
    uint64_t taken; /* the block that it resizes, or 0 */
    uint64_t given;
    struct wire frames; /* their numbers, innermost first */
};

struct sweep_log {
    struct arena arena;
    string_list frames;
    LIST(struct recorded_event) events;
    size_t calls; /* all that the body made, recorded or not */
};

/* Fills a zeroed log. Returns false if the answer is damaged. */
bool log_read(struct sweep_log *log, struct tine_text answer);

/* Takes the next of an event's frames that is not Tine's. Returns false after the last. */
bool log_next_frame(const struct sweep_log *log, struct wire *frames, size_t *number);

/* The event's backtrace, in the form that backtrace_attach() takes. */
const char *log_backtrace(struct sweep_log *log, const struct recorded_event *event);

#endif
