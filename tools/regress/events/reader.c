#include "tools/regress/events/reader.h"

#include "runtime/support/text.h"

#include <stdlib.h>

static const char *intern(struct event_reader *reader, const char *name) {
    char *stored = map_get(&reader->names, name);
    if (!stored) {
        stored = arena_string(reader->arena, name);
        map_set(reader->arena, &reader->names, stored, stored);
    }
    return stored;
}

bool reader_ignores(const struct event_reader *reader, const char *name) {
    return string_list_has(reader->format->ignored, name);
}

void reader_add_label(struct event_reader *reader, const char *label) {
    label = intern(reader, label);
    buffer_add(&reader->labels, &label, sizeof label);
}

void reader_add_feature(struct event_reader *reader, struct feature feature) {
    feature.name = intern(reader, feature.name);
    feature.text = feature.text ? intern(reader, feature.text) : NULL;
    buffer_add(&reader->features, &feature, sizeof feature);
}

/* Moves the buffer's contents to the arena. */
static void *take(struct arena *arena, struct buffer *buffer) {
    size_t size = buffer->size;
    buffer->size = 0;
    return size > 0 ? memcpy(arena_alloc(arena, size), buffer->bytes, size) : NULL;
}

static int compare_feature_names(const void *left, const void *right) {
    return strcmp(((const struct feature *)left)->name, ((const struct feature *)right)->name);
}

struct labels reader_take_labels(struct event_reader *reader) {
    struct labels labels = {.count = reader->labels.size / sizeof *labels.names};
    labels.names = take(reader->arena, &reader->labels);
    labels_sort(labels);
    return labels;
}

void reader_add_event(struct event_reader *reader, double time) {
    struct event event = {
        .time = time,
        .labels = reader_take_labels(reader),
        .feature_count = reader->features.size / sizeof *event.features,
    };
    event.features = take(reader->arena, &reader->features);
    if (event.feature_count > 1) {
        qsort(event.features, event.feature_count, sizeof *event.features, compare_feature_names);
    }
    LIST_ADD(reader->arena, &reader->events, event);
}

struct events reader_finish(struct event_reader *reader) {
    buffer_dispose(&reader->text);
    buffer_dispose(&reader->labels);
    buffer_dispose(&reader->features);
    return (struct events){reader->events.items, reader->events.count, reader->remainder,
                           reader->header};
}
