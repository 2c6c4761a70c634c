#include "runtime/support/text.h"

#include <ctype.h>
#include <stdint.h>
#include <sys/param.h>

enum {
    LONGEST_NAME = 64
};

bool text_ends_with(const char *text, const char *suffix) {
    size_t size = strlen(text);
    size_t suffix_size = strlen(suffix);
    return size >= suffix_size && text_equal(text + size - suffix_size, suffix);
}

bool string_list_has(string_list list, const char *text) {
    for (size_t i = 0; i < list.count; i++) {
        if (text_equal(list.items[i], text)) {
            return true;
        }
    }
    return false;
}

int text_order(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool text_matches_any(bool (*matches)(const char *, const char *), const char *text,
                      const char *const *others) {
    while (*others && !matches(text, *others)) {
        others++;
    }
    return *others != NULL;
}

static bool is_showable(uint32_t point) {
    bool is_control = point < 0xa0;
    bool is_surrogate = point >= 0xd800 && point <= 0xdfff;
    bool reorders = (point >= 0x202a && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
    bool is_forbidden = point == 0xfffe || point == 0xffff || point > 0x10ffff;
    return !is_control && !is_surrogate && !reorders && !is_forbidden;
}

/* The length of the showable character at `bytes`, or 0. */
static size_t showable_length(const unsigned char *bytes, size_t size) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80) {
        return bytes[0] >= ' ' && bytes[0] != 0x7f;
    }
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > size) {
        return 0;
    }
    uint32_t point = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        point = point << 6 | (bytes[i] & 0x3fU);
    }
    return point >= smallest[length] && is_showable(point) ? length : 0;
}

static void add_visible(struct buffer *out, const char *bytes, size_t size, bool keep_layout) {
    size_t copied = 0;
    for (size_t at = 0; at < size;) {
        size_t length = showable_length((const unsigned char *)bytes + at, size - at);
        if (length > 0) {
            at += length;
        } else if (keep_layout && (bytes[at] == '\n' || bytes[at] == '\t')) {
            at++;
        } else {
            buffer_add(out, bytes + copied, at - copied);
            buffer_format(out, "\\x%02x", (unsigned char)bytes[at]);
            copied = ++at;
        }
    }
    if (size > copied) {
        buffer_add(out, bytes + copied, size - copied);
    }
}

void text_add_visible(struct buffer *out, const char *bytes, size_t size) {
    add_visible(out, bytes, size, true);
}

void text_add_visible_line(struct buffer *out, const char *bytes, size_t size) {
    add_visible(out, bytes, size, false);
}

static bool needs_quotes(const char *word) {
    for (const char *at = word; *at; at++) {
        if (!isalnum((unsigned char)*at) && !strchr("_-./:=+,@%", *at)) {
            return true;
        }
    }
    return *word == '\0';
}

void text_add_escaped(struct buffer *out, const char *text, const char *special) {
    for (; *text; text++) {
        buffer_add(out, "\\", strchr(special, *text) ? 1 : 0);
        buffer_add_char(out, *text);
    }
}

void text_add_shell_word(struct buffer *out, const char *word) {
    if (!needs_quotes(word)) {
        buffer_add_string(out, word);
        return;
    }
    buffer_add_char(out, '\'');
    for (; *word; word++) {
        if (*word == '\'') {
            buffer_add_string(out, "'\\''");
        } else {
            buffer_add_char(out, *word);
        }
    }
    buffer_add_char(out, '\'');
}

void text_add_shell_command(struct buffer *out, const char *const *words) {
    for (const char *const *word = words; *word; word++) {
        buffer_add_string(out, word == words ? "" : " ");
        text_add_shell_word(out, *word);
    }
}

static size_t edit_distance(const char *left, const char *right) {
    size_t left_size = strnlen(left, LONGEST_NAME);
    size_t right_size = strnlen(right, LONGEST_NAME);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= right_size; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < left_size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < right_size; j++) {
            bool differs = tolower((unsigned char)left[i]) != tolower((unsigned char)right[j]);
            size_t replaced = diagonal + differs;
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], row[j + 1]) + 1);
        }
    }
    return row[right_size];
}

void nearest_name_offer(struct nearest_name *search, const char *known) {
    size_t distance = edit_distance(search->typed, known);
    if (!search->best || distance < search->distance) {
        search->best = known;
        search->distance = distance;
    }
}
