#include "tools/regress/config.h"

#include "runtime/support/text.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

enum {
    CONFIG_VERSION = 1,
    DEFAULT_TIMEOUT = 600,
    LONGEST_NAME = 100,
};

enum placeholder {
    INPUT,
    OUTPUT_DIR,
    NAME,
    STEM,
    PLACEHOLDERS,
};

static const char *const placeholders[PLACEHOLDERS] = {
    [INPUT] = "{input}",
    [OUTPUT_DIR] = "{output_dir}",
    [NAME] = "{name}",
    [STEM] = "{stem}",
};

static const char *stem_of(struct arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? arena_copy(arena, name, (size_t)(dot - name)) : name;
}

/* PLACEHOLDERS if the text starts with none. */
static enum placeholder placeholder_at(const char *text) {
    enum placeholder which = 0;
    while (which < PLACEHOLDERS && !text_starts_with(text, placeholders[which])) {
        which++;
    }
    return which;
}

const char *config_expand(struct arena *arena, const struct config *config,
                          const struct entry *entry, const char *output_dir, const char *text) {
    const char *values[PLACEHOLDERS + 1] = {
        [INPUT] = input_path_from(arena, config->folder, entry->file),
        [OUTPUT_DIR] = output_dir,
        [NAME] = entry->name,
        [STEM] = stem_of(arena, entry->file),
    };
    struct buffer expanded = {0};
    while (*text) {
        enum placeholder which = placeholder_at(text);
        if (values[which]) {
            buffer_add_string(&expanded, values[which]);
            text += strlen(placeholders[which]);
        } else {
            buffer_add_char(&expanded, *text++);
        }
    }
    return arena_take(arena, &expanded);
}

bool config_is_plain_name(const char *text) {
    struct buffer visible = {0};
    size_t size = strlen(text);
    text_add_visible_line(&visible, text, size);
    bool all_visible = text_equal(buffer_string(&visible), text);
    buffer_dispose(&visible);
    return all_visible && size > 0 && size <= LONGEST_NAME && text[0] != '.' && !strchr(text, '/');
}

/* Braces inside a longer word may be a script's own, so only a whole word is held to be a typo. */
static void check_word(const struct fields *fields, const char *word) {
    size_t letters = word[0] == '{' ? strspn(word + 1, "abcdefghijklmnopqrstuvwxyz_-") : 0;
    if (letters > 0 && word[letters + 1] == '}' && placeholder_at(word) == PLACEHOLDERS) {
        fields_reject(fields, "command",
                      "unknown placeholder in '%s'; there are {input}, {output_dir}, {name} and "
                      "{stem}",
                      word);
    }
}

static void parse_command(struct config *config, const struct fields *fields) {
    config->command = fields_strings(fields, "command");
    fields_required_list(fields, "command");
    for (size_t i = 0; i < config->command.count; i++) {
        check_word(fields, config->command.items[i]);
    }
}

/* The optional key's value, which must be one of the outputs. */
static const char *parse_output_name(const struct config *config, const struct fields *fields,
                                     const char *key, const char *fallback) {
    const char *output = fields_string(fields, key, fallback);
    if (output && !string_list_has(config->outputs, output)) {
        fields_reject(fields, key, "'%s' is not among the \"outputs\"", output);
    }
    return output;
}

static void parse_outputs(struct config *config, const struct fields *fields) {
    config->outputs = fields_strings(fields, "outputs");
    fields_required_list(fields, "outputs");
    for (size_t i = 0; i < config->outputs.count; i++) {
        const char *output = config->outputs.items[i];
        const char *framed = arena_format(fields->arena, "/%s/", output);
        if (strstr(framed, "//") || strstr(framed, "/../") || strstr(output, placeholders[INPUT]) ||
            strstr(output, placeholders[OUTPUT_DIR])) {
            fields_reject(
                fields, "outputs",
                "'%s' must be a file's name inside the output folder, such as events.json", output);
        }
    }
    config->stdout_output = parse_output_name(config, fields, "stdout", NULL);
}

static const char *likely_event_output(const struct config *config) {
    if (string_list_has(config->outputs, "events.json")) {
        return "events.json";
    }
    for (size_t i = 0; i < config->outputs.count; i++) {
        if (text_ends_with(config->outputs.items[i], ".json")) {
            return config->outputs.items[i];
        }
    }
    return NULL;
}

static void add_layout(struct event_format *format, const struct fields *fields, const char *key,
                       json_t *list) {
    string_list columns = fields_strings_in(fields, key, list);
    size_t times = 0;
    for (size_t i = 0; i < columns.count; i++) {
        times += text_equal(columns.items[i], format->time_key);
    }
    if (times != 1) {
        fields_reject(fields, key, "exactly one must be \"%s\"", format->time_key);
    }
    if (event_format_layout(format, columns.count)) {
        fields_reject(fields, key, "an earlier list has %zu columns too", columns.count);
    }
    LIST_ADD(fields->arena, &format->layouts, columns);
}

static void parse_columns(struct event_format *format, const struct fields *fields) {
    json_t *columns = fields_get(fields, "columns");
    if (json_is_array(json_array_get(columns, 0))) {
        for (size_t i = 0; i < json_array_size(columns); i++) {
            add_layout(format, fields, arena_format(fields->arena, "columns[%zu]", i),
                       json_array_get(columns, i));
        }
    } else if (columns) {
        add_layout(format, fields, "columns", columns);
    }
    const char *separator = fields_string(fields, "separator", "");
    if (strlen(separator) > 1) {
        fields_reject(fields, "separator", "must be one character");
    }
    format->separator = separator[0];
    format->header = fields_flag(fields, "header");
}

static void parse_event_format(struct event_format *format, const struct fields *fields) {
    format->list_key = fields_string(fields, "list", NULL);
    format->time_key = fields_string(fields, "time", format->time_key);
    format->labels_key = fields_string(fields, "labels", format->labels_key);
    format->features_key = fields_string(fields, "features", format->features_key);
    format->ignored = fields_strings(fields, "ignore");
    format->window = fields_number(fields, "window", format->window);
    format->time_tolerance = fields_number(fields, "time_tolerance", format->time_tolerance);
    struct tolerance *tolerance = &format->feature_tolerance;
    tolerance->relative = fields_number(fields, "feature_tolerance", tolerance->relative);
    tolerance->absolute = fields_number(fields, "feature_absolute_tolerance", 0);
    parse_columns(format, fields);
}

static void parse_syntax(struct event_format *format, const struct fields *fields,
                         const char *output) {
    bool lines = fields_flag(fields, "json_lines");
    if (lines && (format->layouts.count > 0 || format->list_key)) {
        fields_reject(fields, "json_lines", "does not go with \"columns\" or \"list\"");
    }
    if (format->layouts.count > 0) {
        format->syntax = SYNTAX_COLUMNS;
    } else if (lines || (!format->list_key && rule_for_name(output).method == METHOD_JSON_LINES)) {
        format->syntax = SYNTAX_JSON_LINES;
    }
    format->allow_empty = fields_flag(fields, "allow_empty");
    if (format->allow_empty && format->syntax == SYNTAX_JSON) {
        fields_reject(fields, "allow_empty", "is for columns and JSON Lines; JSON says []");
    }
}

static void parse_events(struct config *config, const struct fields *outer) {
    static const char *const known[] = {
        "file",
        "list",
        "time",
        "labels",
        "features",
        "ignore",
        "json_lines",
        "columns",
        "separator",
        "header",
        "allow_empty",
        "window",
        "time_tolerance",
        "feature_tolerance",
        "feature_absolute_tolerance",
        NULL,
    };
    json_t *events = fields_get(outer, "events");
    config->events = event_format_default;
    config->event_output = json_is_false(events) ? NULL : likely_event_output(config);
    if (!events || json_is_false(events)) {
        return;
    }
    struct fields fields = fields_enter(outer, "events", events);
    fields_allow(&fields, known);
    const char *only = config->outputs.count == 1 ? config->outputs.items[0] : config->event_output;
    config->event_output = parse_output_name(config, &fields, "file", only);
    if (!config->event_output) {
        fields_reject(&fields, "file", "is missing; say which output holds the events");
        return;
    }
    parse_event_format(&config->events, &fields);
    parse_syntax(&config->events, &fields, config->event_output);
}

static void parse_rules(struct config *config, const struct fields *outer) {
    json_t *rules = fields_get(outer, "compare");
    if (!rules) {
        return;
    }
    struct fields fields = fields_enter(outer, "compare", rules);
    const char *output = NULL;
    json_t *value = NULL;
    json_object_foreach(rules, output, value) {
        if (!string_list_has(config->outputs, output)) {
            fields_reject(&fields, output, "is not among the \"outputs\"");
        } else if (config->event_output && text_equal(output, config->event_output)) {
            fields_reject(&fields, output,
                          "is the event file; set \"events\" to false, or name another file there");
        }
        struct rule *rule = ARENA_NEW(outer->arena, struct rule);
        *rule = rule_parse(&fields, output);
        map_set(outer->arena, &config->rules, output, rule);
    }
}

static struct labels parse_expected(const struct fields *fields) {
    string_list names = {0};
    if (json_is_array(fields_get(fields, "expect"))) {
        names = fields_strings(fields, "expect");
    } else {
        LIST_ADD(fields->arena, &names, fields_required_string(fields, "expect"));
    }
    struct labels labels = {names.items, names.count};
    labels_sort(labels);
    return labels;
}

static struct entry parse_entry(const struct config *config, const struct fields *fields) {
    static const char *const known[] = {"name", "file", "kind", "expect", "description", NULL};
    fields_allow(fields, known);
    struct entry entry = {.name = fields_required_string(fields, "name")};
    if (!config_is_plain_name(entry.name)) {
        fields_reject(fields, "name", "must be " PLAIN_NAME_RULE);
    }
    entry.file = fields_required_string(fields, "file");

    const char *kind = fields_required_string(fields, "kind");
    if (text_equal(kind, "single_hit")) {
        entry.kind = ENTRY_SINGLE_HIT;
        entry.expected = parse_expected(fields);
    } else if (text_equal(kind, "no_hit")) {
        entry.kind = ENTRY_NO_HIT;
    } else if (!text_equal(kind, "track")) {
        fields_reject(fields, "kind", "must be \"track\", \"single_hit\" or \"no_hit\", not \"%s\"",
                      kind);
    }
    if (entry.kind != ENTRY_TRACK && !config->event_output) {
        fields_reject(fields, "kind", "a %s needs an output with events; see \"events\"", kind);
    }
    if (entry.kind != ENTRY_SINGLE_HIT && fields_get(fields, "expect")) {
        fields_reject(fields, "expect", "a %s; is this a single_hit?",
                      entry.kind == ENTRY_TRACK ? "track has no known answer"
                                                : "no_hit has no labels");
    }
    return entry;
}

static struct fields entry_fields(const struct fields *outer, size_t index) {
    return fields_enter(outer, arena_format(outer->arena, "entries[%zu]", index),
                        json_array_get(fields_get(outer, "entries"), index));
}

static void parse_entries(struct config *config, const struct fields *outer) {
    size_t count = json_array_size(fields_required_list(outer, "entries"));
    config->entries.items = arena_alloc(outer->arena, count * sizeof *config->entries.items);
    for (size_t i = 0; i < count; i++) {
        struct fields fields = entry_fields(outer, i);
        struct entry *entry = &config->entries.items[config->entries.count++];
        *entry = parse_entry(config, &fields);
        if (config_entry(config, entry->name)) {
            fields_reject(&fields, "name", "'%s' is taken by an earlier entry", entry->name);
        }
        map_set(outer->arena, &config->entries_by_name, entry->name, entry);
    }
}

void config_parse(struct config *config, const struct fields *fields) {
    static const char *const known[] = {
        "version", "description", "command", "outputs",  "stdout",  "events",
        "compare", "timeout",     "archive", "baseline", "entries", NULL,
    };
    *config = (struct config){.document = json_incref(fields->object), .folder = "."};
    if (fields_number(fields, "version", CONFIG_VERSION) != CONFIG_VERSION) {
        fields_reject(fields, "version", "this tine-regress reads version %d", CONFIG_VERSION);
    }
    fields_allow(fields, known);
    parse_command(config, fields);
    parse_outputs(config, fields);
    parse_events(config, fields);
    parse_rules(config, fields);
    config->timeout = fields_number(fields, "timeout", DEFAULT_TIMEOUT);
    if (config->timeout == 0) {
        fields_reject(fields, "timeout", "must be more than 0 seconds");
    }
    config->archive = fields_string(fields, "archive", "regression-runs");
    config->baseline = fields_string(fields, "baseline", NULL);
    parse_entries(config, fields);
}

static const char *anchor_paths(struct arena *arena, struct config *config, const char *path) {
    char folder[PATH_MAX];
    if (!realpath(dirname(arena_string(arena, path)), folder)) {
        return input_system_problem(arena, path);
    }
    config->folder = arena_string(arena, folder);
    config->archive = input_path_from(arena, folder, config->archive);
    config->baseline = config->baseline ? input_path_from(arena, folder, config->baseline) : NULL;
    return NULL;
}

/* An archive may hold such a config, and must still open. */
static void require_columns(const struct config *config, const struct fields *fields) {
    const struct event_format *format = &config->events;
    if (config->event_output && (format->header || format->separator) &&
        format->syntax != SYNTAX_COLUMNS && !text_ends_with(config->event_output, ".json")) {
        fields_reject(fields, "events.columns",
                      "is missing, and \"%s\" needs it; name the columns in their order, such as "
                      "[\"time\", \"labels\"]",
                      format->header ? "header" : "separator");
    }
}

const char *config_load(struct arena *arena, struct config *config, const char *path) {
    *config = (struct config){0};
    json_t *document = NULL;
    const char *problem = input_read_json(arena, &document, path);
    if (json_is_object(document)) {
        struct fields fields = {arena, &problem, document, arena_format(arena, "%s: ", path)};
        config_parse(config, &fields);
        require_columns(config, &fields);
    } else if (!problem) {
        problem = arena_format(arena, "%s: must be an object, in { }", path);
    }
    json_decref(document);
    return problem ? problem : anchor_paths(arena, config, path);
}

void config_dispose(struct config *config) {
    json_decref(config->document);
    *config = (struct config){0};
}

const struct entry *config_entry(const struct config *config, const char *name) {
    return map_get(&config->entries_by_name, name);
}
