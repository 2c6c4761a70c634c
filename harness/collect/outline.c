#include "harness/collect/outline.h"

#include "harness/collect/plain.h"
#include "harness/paths.h"
#include "runtime/support/ctext.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <sys/param.h>

enum {
    LARGEST_SOURCE = 256 << 20,
    LONGEST_SPECIFIERS = 64, /* from `static` to the end of the name's prefix */
    TOKENS_KEPT = 5
};

struct cursor {
    const char *next;
    struct tine_place place;
};

struct scan {
    struct outline *outline;
    struct arena *arena;
    struct cursor cursor;
    struct span before[TOKENS_KEPT]; /* nearest first */
    int conditions;                  /* how many #if are open */
};

static bool is_name_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static void advance_to(struct cursor *cursor, const char *end) {
    for (; cursor->next < end; cursor->next++) {
        cursor->place.line += *cursor->next == '\n';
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
    return text + (isspace((unsigned char)*text) || *text == '\\');
}

/* A stray quote, as in the text of an #error, ends with its line. */
static const char *end_of_literal(const char *text) {
    const char *end = text + 1;
    while (*end && *end != *text && *end != '\n') {
        end += end[0] == '\\' && end[1] ? 2 : 1;
    }
    return end + (*end == *text);
}

static const char *end_of_token(const char *text) {
    if (*text == '"' || *text == '\'') {
        return end_of_literal(text);
    }
    const char *end = text;
    while (is_name_letter(*end)) {
        end++;
    }
    return end > text || !*text ? end : text + 1;
}

/* A name, a number, a literal or one other character; empty at the end. */
static struct span take_token(struct cursor *cursor) {
    for (const char *end = NULL; (end = end_of_blank(cursor->next)) > cursor->next;) {
        advance_to(cursor, end);
    }
    const char *start = cursor->next;
    advance_to(cursor, end_of_token(start));
    return (struct span){start, (size_t)(cursor->next - start)};
}

static bool is_followed_by(struct cursor cursor, const char *token) {
    return span_is(take_token(&cursor), token);
}

static bool is_followed_by_body_alone(struct cursor cursor) {
    if (!span_is(take_token(&cursor), "(")) {
        return false;
    }
    if (is_followed_by(cursor, "void")) {
        take_token(&cursor);
    }
    return span_is(take_token(&cursor), ")") && is_followed_by(cursor, "{");
}

static bool is_result_type(struct span token) {
    return span_is(token, "void") || span_is(token, "int") || span_is(token, "bool");
}

/* An attribute in front, such as `constructor`, may be what calls it. */
static bool is_plain_static(const struct scan *scan) {
    const struct span *specifier = &scan->before[span_is(scan->before[1], "inline") ? 2 : 1];
    bool follows_attribute = span_is(specifier[1], ")") && span_is(specifier[2], ")");
    return span_is(*specifier, "static") && !follows_attribute;
}

static struct mention *mention_of(struct scan *scan, struct span name) {
    struct outline *outline = scan->outline;
    void **slot = map_slot(scan->arena, &outline->mentions_by_name, name.start, name.size);
    if (!*slot) {
        struct mention *mention = ARENA_NEW(scan->arena, struct mention);
        mention->name = arena_copy(scan->arena, name.start, name.size);
        mention->as_static = NOWHERE;
        LIST_ADD(scan->arena, &outline->mentions, mention);
        *slot = mention;
    }
    return *slot;
}

static void note_test_name(struct scan *scan, struct span name) {
    struct mention *mention = mention_of(scan, name);
    if (!is_result_type(scan->before[0])) {
        mention->is_used = true;
        scan->outline->pastes_names |= is_followed_by(scan->cursor, "#");
    } else if (is_plain_static(scan) && is_followed_by_body_alone(scan->cursor)) {
        mention->as_static = scan->cursor.place;
        mention->is_conditional = scan->conditions > 0;
    }
}

static void note_call(const struct scan *scan, struct tine_place *first) {
    if (first->line == 0 && scan->conditions == 0 && !span_is(scan->before[0], "define") &&
        is_followed_by(scan->cursor, "(")) {
        *first = scan->cursor.place;
    }
}

static void note_token(struct scan *scan, struct span token) {
    struct outline *outline = scan->outline;
    if (text_starts_with(token.start, PLAIN_PREFIX)) {
        note_test_name(scan, token);
    } else if (span_is(scan->before[0], "#")) {
        scan->conditions += text_starts_with(token.start, "if") - span_is(token, "endif");
    } else if (span_is(scan->before[0], "<") && span_is(scan->before[1], "include")) {
        outline->includes_assert |= span_is(token, "assert") || span_is(token, "cassert");
    } else if (span_is(token, "assert")) {
        note_call(scan, &outline->libc_assert);
    } else if (text_starts_with(token.start, "ASSERT") || text_starts_with(token.start, "EXPECT")) {
        note_call(scan, &outline->other_assert);
    } else if (span_is(token, "main")) {
        outline->defines_main |= is_result_type(scan->before[0]);
    }
}

void outline_add(struct outline *outline, struct arena *arena, const char *file, const char *text) {
    struct scan scan = {.outline = outline, .arena = arena, .cursor = {text, {file, 1}}};
    for (size_t i = 0; i < TOKENS_KEPT; i++) {
        scan.before[i] = span_of("");
    }
    for (struct span token; (token = take_token(&scan.cursor)).size > 0;) {
        note_token(&scan, token);
        memmove(scan.before + 1, scan.before, sizeof scan.before - sizeof *scan.before);
        scan.before[0] = token;
    }
}

bool outline_may_find_static(const char *text) {
    for (const char *at = text; (at = strstr(at, "static")); at++) {
        if (memmem(at, MIN(strcspn(at, ";("), LONGEST_SPECIFIERS), PLAIN_PREFIX,
                   strlen(PLAIN_PREFIX))) {
            return true;
        }
    }
    return false;
}

const char *outline_source_text(struct reading *reading, const char *file) {
    const struct module *module = reading->module;
    const char *text = NULL;
    for (size_t i = 0; *file && !text && i < module->source_folders.count; i++) {
        const char *path = path_absolute(module->source_folders.items[i], file);
        struct buffer read = {0};
        if (file_read(&read, *file == '/' ? move_apply(module->move, path) : path,
                      LARGEST_SOURCE) == 0) {
            text = buffer_string(&read);
        }
        LIST_ADD(&reading->scratch, &reading->source_texts, read);
    }
    return text;
}

struct outline outline_of(struct reading *reading, const char *file) {
    struct outline outline = {0};
    const char *text = outline_source_text(reading, file);
    if (text) {
        outline_add(&outline, &reading->scratch, file, text);
    }
    return outline;
}
