/* Users' text, made safe to show or to paste. */
#ifndef RUNTIME_SUPPORT_TEXT_H
#define RUNTIME_SUPPORT_TEXT_H

#include "runtime/support/arena.h"

#include <stdbool.h>
#include <string.h>

static inline bool text_equal(const char *left, const char *right) {
    return strcmp(left, right) == 0;
}

/* Most comparisons end at the first letter or two, sooner than a call would. */
static inline bool text_starts_with(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix) {
        text++;
        prefix++;
    }
    return *prefix == '\0';
}

bool text_ends_with(const char *text, const char *suffix);

/* TEXT_MATCHES_ANY(text_starts_with, name, "libc.so", "libm.so") */
#define TEXT_MATCHES_ANY(matches, text, ...) \
    text_matches_any(matches, text, (const char *const[]){__VA_ARGS__, NULL})
bool text_matches_any(bool (*matches)(const char *, const char *), const char *text,
                      const char *const *others);

typedef LIST(const char *) string_list;

bool string_list_has(string_list list, const char *text);

/* For qsort(), on an array of strings. */
int text_order(const void *left, const void *right);

/* The size of the UTF-8 byte-order mark that the text starts with, or 0. */
static inline size_t text_byte_order_mark(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return text_starts_with(text, mark) ? strlen(mark) : 0;
}

/* The ending of a noun that is counted. */
static inline const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* Appends valid UTF-8 with no control characters but newline and tab; any other byte is spelled
 * \xNN. What comes out is fit for a terminal, and for an XML or JSON library. */
void text_add_visible(struct buffer *out, const char *bytes, size_t size);

/* The same on one line: newline and tab are spelled too. */
void text_add_visible_line(struct buffer *out, const char *bytes, size_t size);

/* Appends the text with a backslash before each of the `special` characters. */
void text_add_escaped(struct buffer *out, const char *text, const char *special);

/* Appends one word for a shell, quoted if it needs to be. */
void text_add_shell_word(struct buffer *out, const char *word);

/* The same for a command, whose words end with NULL. */
void text_add_shell_command(struct buffer *out, const char *const *words);

/* Finds the known name nearest to a mistyped one: set `typed`, offer each name, read `best`. */
struct nearest_name {
    const char *typed;
    const char *best;
    size_t distance;
};

void nearest_name_offer(struct nearest_name *search, const char *known);

/* Whether `best` is near enough to pass for what was meant. */
static inline bool nearest_name_is_close(const struct nearest_name *search) {
    return search->best && search->distance <= (strlen(search->typed) + 1) / 2;
}

#endif
