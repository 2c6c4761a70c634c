/* The words and signs of a C or C++ source as it stands, with no preprocessing. */
#ifndef HARNESS_COLLECT_TOKENS_H
#define HARNESS_COLLECT_TOKENS_H

#include "runtime/support/ctext.h"

struct cursor {
    const char *next;
    int line;
    bool is_at_line_start; /* the latest token is the first of its line, continuations aside */
};

struct cursor cursor_at(const char *text);

/* A name, a number, a literal or one other character; empty at the end. */
struct span cursor_take(struct cursor *cursor);

/* The same, but empty from the end of `text` on. */
struct span cursor_take_within(struct cursor *cursor, struct span text);

/* The end of the comment, blank or token that starts the text. */
const char *token_skip(const char *text);

bool cursor_is_before(struct cursor cursor, const char *token);

/* Most tokens differ at their first character, sooner than a call would tell. */
static inline bool token_is(struct span token, const char *text) {
    return *token.start == *text && span_is(token, text);
}

bool token_is_name(struct span token);
bool token_is_name_letter(char letter);

/* The cursor stands before the opening parenthesis. */
void cursor_skip_parentheses(struct cursor *cursor);

bool tokens_have(struct span text, const char *token);

#endif
