#include "tools/regress/input.h"

#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <errno.h>

enum {
    LARGEST_TEXT = 1 << 30
};

const char *input_system_problem(struct arena *arena, const char *place) {
    return arena_format(arena, "%s: %s", place, strerror(errno));
}

const char *input_read_text(struct arena *arena, struct buffer *text, const char *path) {
    if (file_read(text, path, LARGEST_TEXT) != 0) {
        return errno == EFBIG ? arena_format(arena, "%s: larger than the limit of 1 GiB", path)
                              : input_system_problem(arena, path);
    }
    buffer_consume(text, text_byte_order_mark(buffer_string(text)));
    if (strlen(buffer_string(text)) != text->size) {
        return arena_format(arena, "%s: holds NUL bytes; it must be UTF-8 text, not UTF-16", path);
    }
    return NULL;
}

const char *input_read_json(struct arena *arena, json_t **document, const char *path) {
    struct buffer text = {0};
    const char *problem = input_read_text(arena, &text, path);
    json_error_t error;
    *document = problem ? NULL : json_loadb(text.bytes, text.size, JSON_REJECT_DUPLICATES, &error);
    if (!problem && !*document) {
        problem = arena_format(arena, "%s:%d:%d: %s", path, error.line, error.column, error.text);
    }
    buffer_dispose(&text);
    return problem;
}

char *input_next_line(char **rest) {
    char *line = *rest;
    if (*line == '\0') {
        return NULL;
    }
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');
    *end = '\0';
    return line;
}

const char *input_read_json_lines(struct arena *arena, json_t **list, const char *path) {
    struct buffer text = {0};
    const char *problem = input_read_text(arena, &text, path);
    *list = json_array();
    char *rest = buffer_string(&text);
    size_t number = 1;
    for (char *line; !problem && (line = input_next_line(&rest)); number++) {
        if (line[strspn(line, " \t")] == '\0') {
            continue;
        }
        json_error_t error;
        json_t *value = json_loads(line, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
        if (!value) {
            problem = arena_format(arena, "%s:%zu: %s", path, number, error.text);
        } else if (json_array_append_new(*list, value) != 0) {
            memory_exhausted();
        }
    }
    buffer_dispose(&text);
    return problem;
}

const char *input_path_from(struct arena *arena, const char *folder, const char *path) {
    return path[0] == '/' ? path : arena_format(arena, "%s/%s", folder, path);
}
