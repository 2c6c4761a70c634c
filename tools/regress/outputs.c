#include "tools/regress/outputs.h"

#include "runtime/support/text.h"
#include "tools/regress/sounds.h"

#include "runtime/support/clock.h"
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    EVENTS_NAMED = 5
};

const char *outputs_name(struct arena *arena, const struct outputs *outputs, const char *output) {
    return config_expand(arena, outputs->config, outputs->entry, NULL, output);
}

const char *outputs_path(struct arena *arena, const struct outputs *outputs, const char *output) {
    return arena_format(arena, "%s/%s", outputs->folder, outputs_name(arena, outputs, output));
}

bool outputs_hold_events(const struct outputs *outputs, const char *output) {
    return outputs->config->event_output && text_equal(output, outputs->config->event_output);
}

struct rule outputs_rule(struct arena *arena, const struct outputs *outputs, const char *output) {
    const struct rule *rule = map_get(&outputs->config->rules, output);
    return rule ? *rule : rule_for_name(outputs_name(arena, outputs, output));
}

/* In a file of lines, a program that found nothing looks like one that failed to write. */
static const char *fault_if_empty(const struct outputs *outputs, const char *output) {
    const struct event_format *format = &outputs->config->events;
    if (!outputs_hold_events(outputs, output) || format->syntax == SYNTAX_JSON) {
        return "is empty";
    }
    if (format->allow_empty || outputs->entry->kind == ENTRY_NO_HIT) {
        return NULL;
    }
    return "is empty; if that means no events, make the entry a \"no_hit\", or set "
           "\"allow_empty\": true under \"events\"";
}

static const char *file_fault(const char *path, struct timespec since, const char *if_empty) {
    struct stat file;
    if (lstat(path, &file) != 0) {
        return errno == ENOENT ? "is missing" : strerror(errno);
    }
    if (!S_ISREG(file.st_mode)) {
        return "is not a regular file";
    }
    if (clock_is_later(since, file.st_mtim)) {
        return "is stale: it was last written before the program started";
    }
    if (file.st_size == 0 && if_empty) {
        return if_empty;
    }
    return access(path, R_OK) == 0 ? NULL : strerror(errno);
}

static const char *read_output(struct arena *arena, struct events *events,
                               const struct outputs *outputs, const char *output,
                               struct timespec since) {
    const char *path = outputs_path(arena, outputs, output);
    const char *fault = file_fault(path, since, fault_if_empty(outputs, output));
    if (fault) {
        return arena_format(arena, "%s: %s", path, fault);
    }
    if (outputs_hold_events(outputs, output)) {
        return events_read(arena, events, path, &outputs->config->events);
    }
    enum method method = outputs_rule(arena, outputs, output).method;
    if (method == METHOD_JSON) {
        json_t *document = NULL;
        const char *problem = input_read_json(arena, &document, path);
        json_decref(document);
        return problem;
    }
    return method == METHOD_SOUND || method == METHOD_SAMPLES ? sounds_check(arena, path) : NULL;
}

const char *outputs_read(struct arena *arena, struct events *events, const struct outputs *outputs,
                         struct timespec since) {
    *events = (struct events){.remainder = ""};
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < outputs->config->outputs.count; i++) {
        problem = read_output(arena, events, outputs, outputs->config->outputs.items[i], since);
    }
    return problem;
}

static const char *describe_events(struct arena *arena, const struct events *events) {
    if (events->count == 0) {
        return "no event";
    }
    const char *text = events->count == 1 ? "" : arena_format(arena, "%zu events: ", events->count);
    for (size_t i = 0; i < events->count && i < EVENTS_NAMED; i++) {
        text = arena_format(arena, "%s%s%s at %g", text, i > 0 ? ", " : "",
                            labels_text(arena, events->items[i].labels), events->items[i].time);
    }
    return events->count > EVENTS_NAMED ? arena_format(arena, "%s, ...", text) : text;
}

const char *outputs_check_answer(struct arena *arena, const struct entry *entry,
                                 const struct events *events) {
    if (entry->kind == ENTRY_NO_HIT) {
        return events->count == 0 ? NULL
                                  : arena_format(arena, "expected no event, found %s",
                                                 describe_events(arena, events));
    }
    if (entry->kind == ENTRY_TRACK ||
        (events->count == 1 && labels_order(events->items[0].labels, entry->expected) == 0)) {
        return NULL;
    }
    return arena_format(arena, "expected one %s, found %s", labels_text(arena, entry->expected),
                        describe_events(arena, events));
}
