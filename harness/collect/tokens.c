#include "harness/collect/tokens.h"

#include "runtime/support/text.h"

#include <ctype.h>

bool token_is_name_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static void advance_to(struct cursor *cursor, const char *end) {
    for (; cursor->next < end; cursor->next++) {
        cursor->line += *cursor->next == '\n';
    }
}

static const char *end_of_blank(const char *text) {
    if (text[0] == '/' && text[1] == '/') {
        return strchrnul(text, '\n');
    }
    if (text[0] == '/' && text[1] == '*') {
        const char *close = strstr(text + 2, "*/");
        return close ? close + 2 : strchr(text, '\0');
    }
    if (text[0] == '\\') {
        const char *end = text + 1 + strspn(text + 1, " \t\r");
        return end + (*end == '\n');
    }
    return text + (isspace((unsigned char)*text) != 0);
}

/* A stray quote, as in the text of an #error, ends with its line. */
static const char *end_of_literal(const char *text) {
    const char *end = text + 1;
    while (*end && *end != *text && *end != '\n') {
        end += end[0] == '\\' && end[1] ? 2 : 1;
    }
    return end + (*end == *text);
}

/* R"tag(...)tag", from its quote on. */
static const char *end_of_raw_literal(const char *text) {
    const char *tag = text + 1;
    size_t size = strcspn(tag, "( \n");
    for (const char *at = tag + size; (at = strchr(at, ')')); at++) {
        if (strncmp(at + 1, tag, size) == 0 && at[size + 1] == '"') {
            return at + size + 2;
        }
    }
    return strchr(text, '\0');
}

static const char *end_of_token(const char *text) {
    if (*text == '"' || *text == '\'') {
        return end_of_literal(text);
    }
    const char *end = text;
    bool is_number = isdigit((unsigned char)*text);
    while (token_is_name_letter(*end) || (is_number && *end == '\'')) {
        end++;
    }
    if (*end == '"' && end - text == 1 && *text == 'R') {
        return end_of_raw_literal(end);
    }
    return end > text || !*text ? end : text + 1;
}

const char *token_skip(const char *text) {
    const char *end = end_of_blank(text);
    return end > text ? end : end_of_token(text);
}

struct cursor cursor_at(const char *text) {
    return (struct cursor){.next = text + text_byte_order_mark(text)};
}

struct span cursor_take(struct cursor *cursor) {
    cursor->is_at_line_start = cursor->line == 0;
    cursor->line += cursor->is_at_line_start;
    for (const char *end = NULL; (end = end_of_blank(cursor->next)) > cursor->next;) {
        cursor->is_at_line_start |= *cursor->next == '\n';
        advance_to(cursor, end);
    }
    const char *start = cursor->next;
    advance_to(cursor, end_of_token(start));
    return (struct span){start, (size_t)(cursor->next - start)};
}

bool cursor_is_before(struct cursor cursor, const char *token) {
    return token_is(cursor_take(&cursor), token);
}

bool token_is_name(struct span token) {
    return token_is_name_letter(*token.start) && !isdigit((unsigned char)*token.start);
}

void cursor_skip_parentheses(struct cursor *cursor) {
    int depth = 0;
    for (struct span token; (token = cursor_take(cursor)).size > 0;) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth <= 0) {
            return;
        }
    }
}

struct span cursor_take_within(struct cursor *cursor, struct span text) {
    struct span token = cursor_take(cursor);
    return token.start < text.start + text.size ? token : span_of("");
}

bool tokens_have(struct span text, const char *token) {
    struct cursor cursor = cursor_at(text.start);
    for (struct span found; (found = cursor_take_within(&cursor, text)).size > 0;) {
        if (token_is(found, token)) {
            return true;
        }
    }
    return false;
}
