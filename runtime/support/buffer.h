/* Growing bytes. A zeroed buffer is empty and ready. */
#ifndef RUNTIME_SUPPORT_BUFFER_H
#define RUNTIME_SUPPORT_BUFFER_H

#include "runtime/support/memory.h"

#include <stdarg.h>

struct buffer {
    char *bytes;
    size_t size;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t size);

/* Makes room for `size` more bytes and returns where they go; the caller adds to `size`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t size) {
    if (!buffer->bytes || size >= buffer->capacity - buffer->size) {
        buffer_grow(buffer, size);
    }
    return buffer->bytes + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t size) {
    if (size > 0) {
        __builtin_memcpy(buffer_reserve(buffer, size), bytes, size);
        buffer->size += size;
    }
}

void buffer_add_string(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char character);
void buffer_repeat(struct buffer *buffer, char character, size_t count);
PRINTF_LIKE(2, 3) void buffer_format(struct buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments);

/* Drops the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);

/* The contents with a NUL after them, valid until the buffer next changes. */
char *buffer_string(struct buffer *buffer);

/* Empties the buffer, and returns that string for free(). `bytes` itself is not for free(). */
char *buffer_release(struct buffer *buffer);

void buffer_dispose(struct buffer *buffer);

#endif
