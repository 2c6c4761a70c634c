/* Things that happen at a time: what a transcriber or an onset detector writes. */
#ifndef TOOLS_REGRESS_EVENTS_EVENTS_H
#define TOOLS_REGRESS_EVENTS_EVENTS_H

#include "tools/regress/input.h"
#include "tools/regress/tolerance.h"

#include <stdbool.h>

enum event_syntax {
    SYNTAX_JSON,
    SYNTAX_JSON_LINES,
    SYNTAX_COLUMNS,
};

/* How a program spells its events, and how much they may move. */
struct event_format {
    enum event_syntax syntax;
    bool allow_empty;     /* a file of no bytes holds no events */
    const char *list_key; /* NULL when the file is the list */
    const char *time_key;
    const char *labels_key;
    const char *features_key;
    string_list ignored;

    LIST(string_list) layouts; /* the columns, for each number of fields that a row may have */
    char separator;            /* 0 for runs of blanks */
    bool header;

    double window;         /* events further apart than this are never the same one */
    double time_tolerance; /* absolute */
    struct tolerance feature_tolerance;
};

extern const struct event_format event_format_default;

/* NULL if no row may have that many fields. */
const string_list *event_format_layout(const struct event_format *format, size_t fields);

/* Sorted. */
struct labels {
    const char **names;
    size_t count;
};

/* Anything that an event says besides its time and labels. */
struct feature {
    const char *name;
    const char *text; /* NULL for a number */
    double number;
};

struct event {
    double time;
    struct labels labels;
    struct feature *features; /* sorted by name */
    size_t feature_count;
};

struct events {
    struct event *items; /* in the order of event_order() */
    size_t count;
    const char *remainder; /* what the file holds beside the list, as canonical JSON; or "" */
    struct labels header;  /* what it calls each column, such as "'start' as time" */
};

/* Returns a problem. */
const char *events_read(struct arena *arena, struct events *events, const char *path,
                        const struct event_format *format);

/* Orderings, as strcmp gives them. Each one refines the one before. */
int event_order_by_time(const struct event *left, const struct event *right);
int event_order_by_time_and_labels(const struct event *left, const struct event *right);
int event_order(const struct event *left, const struct event *right);

int labels_order(struct labels left, struct labels right);
void labels_sort(struct labels labels);

const char *labels_join(struct arena *arena, struct labels labels, const char *separator);

/* "hat+kick", or "(no label)". */
const char *labels_text(struct arena *arena, struct labels labels);

#endif
