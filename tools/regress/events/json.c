/* Events as JSON: a list of objects, alone or under a key; or one object on each line. */
#include "runtime/support/text.h"
#include "tools/regress/events/reader.h"

#include <stdlib.h>

enum {
    PARSE_FLAGS = JSON_REJECT_DUPLICATES | JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY,
};

static const char spaces[] = " \t\r\n";

/* The same text for equal values. */
static const char *canonical_text(struct arena *arena, const json_t *value) {
    size_t flags = JSON_SORT_KEYS | JSON_COMPACT | JSON_ENCODE_ANY;
    size_t size = json_dumpb(value, NULL, 0, flags);
    char *text = arena_alloc(arena, size + 1);
    if (size == 0 || json_dumpb(value, text, size, flags) != size) {
        memory_exhausted();
    }
    return text;
}

/* Lists and objects are flattened, to names such as mfcc[2] and band.low. */
static void add_feature(struct event_reader *reader, const char *name, json_t *value) {
    if (reader_ignores(reader, name)) {
        return;
    }
    struct buffer inner_name = {0};
    const char *key = NULL;
    json_t *inner = NULL;
    size_t index = 0;
    if (json_is_number(value)) {
        reader_add_feature(reader, (struct feature){name, .number = json_number_value(value)});
    } else if (json_array_size(value) > 0) {
        json_array_foreach(value, index, inner) {
            inner_name.size = 0;
            buffer_format(&inner_name, "%s[%zu]", name, index);
            add_feature(reader, buffer_string(&inner_name), inner);
        }
    } else if (json_object_size(value) > 0) {
        json_object_foreach(value, key, inner) {
            inner_name.size = 0;
            buffer_format(&inner_name, "%s.%s", name, key);
            add_feature(reader, buffer_string(&inner_name), inner);
        }
    } else {
        const char *text = canonical_text(reader->arena, value);
        reader_add_feature(reader, (struct feature){name, .text = text});
    }
    buffer_dispose(&inner_name);
}

static void add_features(struct event_reader *reader, json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        add_feature(reader, key, value);
    }
}

static bool add_label(struct event_reader *reader, const json_t *label) {
    char text[32];
    if (json_is_string(label)) {
        reader_add_label(reader, json_string_value(label));
    } else if (json_is_integer(label)) {
        snprintf(text, sizeof text, "%" JSON_INTEGER_FORMAT, json_integer_value(label));
        reader_add_label(reader, text);
    } else if (json_is_real(label)) {
        snprintf(text, sizeof text, "%.15g", json_number_value(label));
        reader_add_label(reader, text);
    }
    return json_is_string(label) || json_is_number(label);
}

static bool add_labels(struct event_reader *reader, const json_t *labels) {
    if (!json_is_array(labels)) {
        return json_is_null(labels) || add_label(reader, labels);
    }
    bool fine = true;
    for (size_t i = 0; fine && i < json_array_size(labels); i++) {
        fine = add_label(reader, json_array_get(labels, i));
    }
    return fine;
}

static const char *event_problem(struct event_reader *reader, const char *key, const char *fault) {
    return arena_format(reader->arena, "%s: event %zu: \"%s\" %s", reader->path,
                        reader->events.count + 1, key, fault);
}

/* Keys that the format does not name count as features, so that no change goes unseen. */
static const char *add_event(struct event_reader *reader, json_t *event) {
    const struct event_format *format = reader->format;
    const json_t *time = json_is_number(event) ? event : json_object_get(event, format->time_key);
    if (!json_is_number(time)) {
        return event_problem(reader, format->time_key,
                             time ? "is not a number"
                                  : "is missing; \"events\" in the config can name another key");
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(event, key, value) {
        if (value == time || reader_ignores(reader, key)) {
            continue;
        }
        if (text_equal(key, format->labels_key)) {
            if (!add_labels(reader, value)) {
                return event_problem(reader, key, "is not a label or a list of labels");
            }
        } else if (text_equal(key, format->features_key) && json_is_object(value)) {
            add_features(reader, value);
        } else {
            add_feature(reader, key, value);
        }
    }
    reader_add_event(reader, json_number_value(time));
    return NULL;
}

static const char *syntax_problem(struct event_reader *reader, const char *at, const char *fault) {
    size_t line = 1;
    for (const char *next = reader->text.bytes; next < at; next++) {
        line += *next == '\n';
    }
    return arena_format(reader->arena, "%s:%zu: %s", reader->path, line, fault);
}

/* Parses the value at `*at` and moves past it. Returns a problem. */
static const char *parse_value(struct event_reader *reader, json_t **value, const char **at) {
    size_t left = reader->text.size - (size_t)(*at - reader->text.bytes);
    json_error_t error;
    *value = json_loadb(*at, left, PARSE_FLAGS, &error);
    /* A label needs all its digits, but a feature may well be larger than any integer. */
    if (!*value && json_error_code(&error) == json_error_numeric_overflow) {
        *value = json_loadb(*at, left, PARSE_FLAGS | JSON_DECODE_INT_AS_REAL, &error);
    }
    *at += error.position;
    return *value ? NULL : syntax_problem(reader, *at, error.text);
}

/* Moves past any blanks, and then past `mark` if it is next. */
static bool accept(const char **at, char mark) {
    *at += strspn(*at, spaces);
    if (**at != mark) {
        return false;
    }
    (*at)++;
    return true;
}

static const char *read_event(struct event_reader *reader, const char **at) {
    json_t *event = NULL;
    const char *problem = parse_value(reader, &event, at);
    problem = problem ? problem : add_event(reader, event);
    json_decref(event);
    return problem;
}

/* One event at a time, because a tree of the whole file is ten times its size. */
static const char *read_bare_list(struct event_reader *reader, const char **at) {
    if (!accept(at, '[')) {
        return syntax_problem(
            reader, *at,
            "expected a list of events; \"events\" in the config can name the "
            "key that holds it, \"json_lines\", \"columns\" or another file, or be false");
    }
    if (accept(at, ']')) {
        return NULL;
    }
    do {
        const char *problem = read_event(reader, at);
        if (problem) {
            return problem;
        }
    } while (accept(at, ','));
    return accept(at, ']') ? NULL : syntax_problem(reader, *at, "expected ',' or ']'");
}

static const char *read_lines(struct event_reader *reader, const char **at) {
    for (*at += strspn(*at, spaces); **at; *at += strspn(*at, spaces)) {
        const char *problem = read_event(reader, at);
        if (problem) {
            return problem;
        }
        *at += strspn(*at, " \t");
        if (!strchr("\r\n", **at)) {
            return syntax_problem(reader, *at, "expected the end of the line");
        }
    }
    return NULL;
}

static const char *add_list_in(struct event_reader *reader, json_t *document) {
    const struct event_format *format = reader->format;
    const json_t *list = json_object_get(document, format->list_key);
    if (!json_is_array(list)) {
        return arena_format(reader->arena, "%s: has no list under \"%s\"", reader->path,
                            format->list_key);
    }
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < json_array_size(list); i++) {
        problem = add_event(reader, json_array_get(list, i));
    }
    json_object_del(document, format->list_key);
    for (size_t i = 0; i < format->ignored.count; i++) {
        json_object_del(document, format->ignored.items[i]);
    }
    reader->remainder = canonical_text(reader->arena, document);
    return problem;
}

static const char *read_keyed_list(struct event_reader *reader, const char **at) {
    json_t *document = NULL;
    const char *problem = parse_value(reader, &document, at);
    problem = problem ? problem : add_list_in(reader, document);
    json_decref(document);
    return problem;
}

const char *reader_read_json(struct event_reader *reader) {
    const char *at = reader->text.bytes;
    if (reader->format->syntax == SYNTAX_JSON_LINES) {
        return read_lines(reader, &at);
    }
    const char *problem =
        reader->format->list_key ? read_keyed_list(reader, &at) : read_bare_list(reader, &at);
    if (!problem && !accept(&at, '\0')) {
        return syntax_problem(reader, at, "expected the end of the file");
    }
    return problem;
}
