#include "plugins/json/emit.h"

#include "runtime/support/text.h"

#include <jansson.h>
#include <math.h>

static void begin_value(struct buffer *out, const char *key) {
    bool is_first = out->size == 0 || strchr("{[\n", out->bytes[out->size - 1]);
    if (!is_first) {
        buffer_add_char(out, ',');
    }
    if (key) {
        buffer_add_char(out, '"');
        buffer_add_string(out, key);
        buffer_add_string(out, "\":");
    }
}

void emit_object(struct buffer *out, const char *key) {
    begin_value(out, key);
    buffer_add_char(out, '{');
}

void emit_object_end(struct buffer *out) {
    buffer_add_char(out, '}');
}

void emit_array(struct buffer *out, const char *key) {
    begin_value(out, key);
    buffer_add_char(out, '[');
}

void emit_array_end(struct buffer *out) {
    buffer_add_char(out, ']');
}

void emit_line_end(struct buffer *out) {
    buffer_add_char(out, '\n');
}

static int collect(const char *bytes, size_t size, void *out) {
    buffer_add(out, bytes, size);
    return 0;
}

static bool needs_escapes(const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '"' || bytes[i] == '\\' || (unsigned char)bytes[i] < ' ') {
            return true;
        }
    }
    return false;
}

void emit_text(struct buffer *out, const char *key, struct tine_text text) {
    begin_value(out, key);
    size_t quote = out->size;
    buffer_add_char(out, '"');
    text_add_visible(out, text.bytes, text.size);
    const char *visible = out->bytes + quote + 1;
    size_t size = out->size - quote - 1;
    if (!needs_escapes(visible, size)) {
        buffer_add_char(out, '"');
        return;
    }
    json_t *string = json_stringn_nocheck(visible, size);
    out->size = quote;
    if (!string || json_dump_callback(string, collect, out, JSON_ENCODE_ANY) != 0) {
        memory_exhausted();
    }
    json_decref(string);
}

void emit_string(struct buffer *out, const char *key, const char *string) {
    if (string) {
        emit_text(out, key, (struct tine_text){string, strlen(string)});
    } else {
        emit_null(out, key);
    }
}

void emit_null(struct buffer *out, const char *key) {
    begin_value(out, key);
    buffer_add_string(out, "null");
}

void emit_bool(struct buffer *out, const char *key, bool value) {
    begin_value(out, key);
    buffer_add_string(out, value ? "true" : "false");
}

void emit_count(struct buffer *out, const char *key, size_t count) {
    begin_value(out, key);
    char digits[sizeof "18446744073709551615"];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + count % 10);
        count /= 10;
    } while (count > 0);
    buffer_add(out, digits + first, sizeof digits - first);
}

void emit_seconds(struct buffer *out, const char *key, double seconds) {
    begin_value(out, key);
    buffer_format(out, isfinite(seconds) ? "%.9f" : "null", seconds);
}

void emit_real(struct buffer *out, const char *key, double value) {
    begin_value(out, key);
    buffer_format(out, isfinite(value) ? "%g" : "null", value);
}
