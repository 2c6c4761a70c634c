/* What the JSON and the column readers share: building one event after another. */
#ifndef TOOLS_REGRESS_EVENTS_READER_H
#define TOOLS_REGRESS_EVENTS_READER_H

#include "runtime/support/map.h"
#include "tools/regress/events/events.h"

struct event_reader {
    struct arena *arena;
    const struct event_format *format;
    const char *path;
    struct buffer text;
    const char *remainder;
    struct labels header;

    struct map names;       /* each label and feature name is stored once */
    struct buffer labels;   /* of the event being read */
    struct buffer features; /* likewise */
    LIST(struct event) events;
};

/* Each returns a problem. */
const char *reader_read_json(struct event_reader *reader);
const char *reader_read_columns(struct event_reader *reader);

bool reader_ignores(const struct event_reader *reader, const char *name);

/* These copy their text. */
void reader_add_label(struct event_reader *reader, const char *label);
void reader_add_feature(struct event_reader *reader, struct feature feature);

/* The labels added since the last event, sorted. */
struct labels reader_take_labels(struct event_reader *reader);

/* Makes an event of the labels and features added since the last one. */
void reader_add_event(struct event_reader *reader, double time);

/* Frees the reader's buffers, and gives what it read, in the file's order. */
struct events reader_finish(struct event_reader *reader);

#endif
