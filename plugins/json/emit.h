/* Appends JSON to a buffer, one value at a time. This is the only code that knows its punctuation.
 *
 * jansson escapes the strings, but lays nothing out: it can write only a finished tree, and one for
 * each result would more than double what a report of 100,000 cases costs.
 *
 * `key` is a plain word inside an object, and NULL elsewhere. */
#ifndef PLUGINS_JSON_EMIT_H
#define PLUGINS_JSON_EMIT_H

#include "runtime/support/buffer.h"

#include <tine/plugin.h>

void emit_object(struct buffer *out, const char *key);
void emit_object_end(struct buffer *out);
void emit_array(struct buffer *out, const char *key);
void emit_array_end(struct buffer *out);

/* Ends a line of JSON Lines. */
void emit_line_end(struct buffer *out);

/* Control characters and invalid UTF-8 are made visible. A NULL string gives null. */
void emit_text(struct buffer *out, const char *key, struct tine_text text);
void emit_string(struct buffer *out, const char *key, const char *string);

void emit_null(struct buffer *out, const char *key);
void emit_bool(struct buffer *out, const char *key, bool value);
void emit_count(struct buffer *out, const char *key, size_t count);

/* Seconds to the nanosecond; any number to six digits. What is not finite gives null. */
void emit_seconds(struct buffer *out, const char *key, double seconds);
void emit_real(struct buffer *out, const char *key, double value);

#endif
