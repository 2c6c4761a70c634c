#include "tools/regress/events/events.h"

#include "tools/regress/events/reader.h"

#include <stdlib.h>
#include <string.h>

const struct event_format event_format_default = {
    .time_key = "time",
    .labels_key = "labels",
    .features_key = "features",
    .window = 0.025,
    .time_tolerance = 1e-9,
    .feature_tolerance.relative = 1e-9,
};

const string_list *event_format_layout(const struct event_format *format, size_t fields) {
    for (size_t i = 0; i < format->layouts.count; i++) {
        if (format->layouts.items[i].count == fields) {
            return &format->layouts.items[i];
        }
    }
    return NULL;
}

void labels_sort(struct labels labels) {
    if (labels.count > 1) {
        qsort(labels.names, labels.count, sizeof *labels.names, text_order);
    }
}

int labels_order(struct labels left, struct labels right) {
    int order = ORDER_OF(left.count, right.count);
    for (size_t i = 0; order == 0 && i < left.count; i++) {
        order = strcmp(left.names[i], right.names[i]);
    }
    return order;
}

const char *labels_join(struct arena *arena, struct labels labels, const char *separator) {
    struct buffer text = {0};
    for (size_t i = 0; i < labels.count; i++) {
        buffer_format(&text, "%s%s", i > 0 ? separator : "", labels.names[i]);
    }
    return arena_take(arena, &text);
}

const char *labels_text(struct arena *arena, struct labels labels) {
    return labels.count > 0 ? labels_join(arena, labels, "+") : "(no label)";
}

static int feature_order(const struct feature *left, const struct feature *right) {
    int order = strcmp(left->name, right->name);
    if (order == 0) {
        order = left->text && right->text ? strcmp(left->text, right->text)
                                          : ORDER_OF(left->text != NULL, right->text != NULL);
    }
    return order != 0 ? order : ORDER_OF(left->number, right->number);
}

int event_order_by_time(const struct event *left, const struct event *right) {
    return ORDER_OF(left->time, right->time);
}

int event_order_by_time_and_labels(const struct event *left, const struct event *right) {
    int order = event_order_by_time(left, right);
    return order != 0 ? order : labels_order(left->labels, right->labels);
}

int event_order(const struct event *left, const struct event *right) {
    int order = event_order_by_time_and_labels(left, right);
    if (order == 0) {
        order = ORDER_OF(left->feature_count, right->feature_count);
    }
    for (size_t i = 0; order == 0 && i < left->feature_count; i++) {
        order = feature_order(&left->features[i], &right->features[i]);
    }
    return order;
}

static int compare_events(const void *left, const void *right) {
    return event_order(left, right);
}

static void sort_events(struct events *events) {
    for (size_t i = 1; i < events->count; i++) {
        if (event_order(&events->items[i - 1], &events->items[i]) > 0) {
            LIST_SORT(events, compare_events);
            return;
        }
    }
}

const char *events_read(struct arena *arena, struct events *events, const char *path,
                        const struct event_format *format) {
    struct event_reader reader = {.arena = arena, .format = format, .path = path, .remainder = ""};
    const char *problem = input_read_text(arena, &reader.text, path);
    if (!problem) {
        problem = format->syntax == SYNTAX_COLUMNS ? reader_read_columns(&reader)
                                                   : reader_read_json(&reader);
    }
    *events = reader_finish(&reader);
    sort_events(events);
    return problem;
}
