#include "runtime/support/buffer.h"

#include "runtime/support/blocks.h"

#include <stdio.h>
#include <string.h>

enum {
    USUAL_LINE = 128
};

void buffer_grow(struct buffer *buffer, size_t size) {
    size_t needed = buffer->size + size + 1;
    size_t capacity = needed + needed / 2 + USUAL_LINE;
    buffer->bytes = block_grow(buffer->bytes, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void buffer_add_string(struct buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(struct buffer *buffer, char character) {
    *buffer_reserve(buffer, 1) = character;
    buffer->size++;
}

void buffer_repeat(struct buffer *buffer, char character, size_t count) {
    memset(buffer_reserve(buffer, count), character, count);
    buffer->size += count;
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(buffer_reserve(buffer, USUAL_LINE), USUAL_LINE + 1, format, arguments);
    if (size > USUAL_LINE) {
        size = vsnprintf(buffer_reserve(buffer, (size_t)size), (size_t)size + 1, format, again);
    }
    va_end(again);
    if (size < 0) {
        memory_exhausted();
    }
    buffer->size += (size_t)size;
}

void buffer_format(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_consume(struct buffer *buffer, size_t size) {
    if (size > 0) {
        buffer->size -= size;
        memmove(buffer->bytes, buffer->bytes + size, buffer->size);
    }
}

char *buffer_string(struct buffer *buffer) {
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->bytes;
}

char *buffer_release(struct buffer *buffer) {
    buffer_string(buffer);
    char *bytes = block_for_free(buffer->bytes, buffer->capacity);
    *buffer = (struct buffer){0};
    return bytes;
}

void buffer_dispose(struct buffer *buffer) {
    block_free(buffer->bytes, buffer->capacity);
    *buffer = (struct buffer){0};
}
