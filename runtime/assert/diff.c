#include "runtime/assert/diff.h"

#include <string.h>
#include <sys/param.h>

enum {
    SHORT_TEXT = 60,
    EXCERPT_BEFORE = 24,
    EXCERPT_SIZE = 64,
    CONTEXT_LINES = 2,
    /* How far ahead the texts are searched for a line that they share. */
    LOOKAHEAD = 200,
    LONGEST_RUN = 20,
    LONGEST_LINE = 160,
    LONGEST_DIFF = 4 << 10
};

/* A place in a text, at the start of a line. */
struct cursor {
    struct span rest;
    size_t line;
};

bool diff_is_short(struct span text) {
    const char *newline = memchr(text.start, '\n', text.size);
    return text.size <= SHORT_TEXT && (!newline || newline == text.start + text.size - 1);
}

size_t diff_common_prefix(struct span left, struct span right) {
    size_t size = 0;
    while (size < left.size && size < right.size && left.start[size] == right.start[size]) {
        size++;
    }
    return size;
}

/* With its newline. Empty only at the end of the text. */
static struct span peek_line(struct cursor cursor) {
    const char *newline = memchr(cursor.rest.start, '\n', cursor.rest.size);
    return newline ? (struct span){cursor.rest.start, (size_t)(newline + 1 - cursor.rest.start)}
                   : cursor.rest;
}

static struct span take_line(struct cursor *cursor) {
    struct span line = peek_line(*cursor);
    cursor->rest.start += line.size;
    cursor->rest.size -= line.size;
    cursor->line += line.size > 0;
    return line;
}

static bool is_same(struct span left, struct span right) {
    return left.size == right.size && memcmp(left.start, right.start, left.size) == 0;
}

static void add_line(struct draft *draft, char sign, struct span line) {
    bool is_ended = line.start[line.size - 1] == '\n';
    size_t size = line.size - is_ended;
    draft_add(draft, "\n%c%.*s%s", sign, (int)MIN(size, LONGEST_LINE), line.start,
              size > LONGEST_LINE ? " [...]" : "");
    if (!is_ended && sign != ' ') {
        draft_add(draft, "\n\\ no newline at the end");
    }
}

static void add_run(struct draft *draft, char sign, struct cursor *cursor, size_t count) {
    size_t taken = 0;
    for (; taken < count && cursor->rest.size > 0; taken++) {
        struct span line = take_line(cursor);
        if (taken < LONGEST_RUN) {
            add_line(draft, sign, line);
        }
    }
    if (taken > LONGEST_RUN) {
        draft_add(draft, "\n%c[... %zu more lines]", sign, taken - LONGEST_RUN);
    }
}

/* Adds the fewest lines that must go from each text for both to start alike again. */
static void add_change(struct draft *draft, struct cursor *old, struct cursor *new) {
    struct span olds[LOOKAHEAD];
    struct span news[LOOKAHEAD];
    struct cursor old_ahead = *old;
    struct cursor new_ahead = *new;
    for (size_t total = 0; total < LOOKAHEAD; total++) {
        olds[total] = take_line(&old_ahead);
        news[total] = take_line(&new_ahead);
        for (size_t removed = 0; removed <= total; removed++) {
            if (is_same(olds[removed], news[total - removed])) {
                add_run(draft, '-', old, removed);
                add_run(draft, '+', new, total - removed);
                return;
            }
        }
    }
    add_run(draft, '-', old, LOOKAHEAD);
    add_run(draft, '+', new, LOOKAHEAD);
}

static size_t count_shared_lines(struct cursor old, struct cursor new) {
    size_t count = 0;
    while (old.rest.size > 0 && is_same(take_line(&old), take_line(&new))) {
        count++;
    }
    return count;
}

static void skip_lines(struct cursor *cursor, size_t count) {
    for (size_t i = 0; i < count; i++) {
        take_line(cursor);
    }
}

/* Passes the lines that both share, and shows those next to a change. */
static void add_context(struct draft *draft, struct cursor *old, struct cursor *new,
                        bool follows_change) {
    size_t shared = count_shared_lines(*old, *new);
    skip_lines(new, shared);
    size_t after = follows_change ? MIN(shared, CONTEXT_LINES) : 0;
    add_run(draft, ' ', old, after);
    size_t before = MIN(shared - after, CONTEXT_LINES);
    size_t hidden = shared - after - before;
    skip_lines(old, hidden);

    struct cursor next = *old;
    skip_lines(&next, before);
    if (next.rest.size + new->rest.size == 0) {
        *old = next;
        return;
    }
    if (hidden > 0 || !follows_change) {
        draft_add(draft, "\n@@ -%zu +%zu @@", old->line, new->line - before);
    }
    add_run(draft, ' ', old, before);
}

void diff_add_lines(struct draft *draft, struct diff_side actual, struct diff_side expected) {
    draft_add(draft, "\n--- %.*s\n+++ %.*s", (int)MIN(expected.name.size, LONGEST_LINE),
              expected.name.start, (int)MIN(actual.name.size, LONGEST_LINE), actual.name.start);
    struct cursor old = {expected.text, 1};
    struct cursor new = {actual.text, 1};
    size_t limit = MIN(draft->size + LONGEST_DIFF, DRAFT_CAPACITY - 1);
    add_context(draft, &old, &new, false);
    while (old.rest.size + new.rest.size > 0) {
        if (draft->size >= limit) {
            draft_add(draft, "\n[... they differ further on]");
            return;
        }
        add_change(draft, &old, &new);
        add_context(draft, &old, &new, true);
    }
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* Shows both texts from a little before `parting`, and points at it. */
static void add_excerpts(struct draft *draft, struct span actual, struct span expected,
                         size_t parting) {
    size_t from = parting - MIN(parting, EXCERPT_BEFORE);
    while (from < parting && continues_character(actual.start[from])) {
        from++;
    }
    const char *lead = from > 0 ? "..." : "";
    draft_add(draft, "\n  - %s", lead);
    size_t old_start = draft->size;
    draft_add_quoted(draft, (struct span){expected.start + from, expected.size - from},
                     EXCERPT_SIZE);
    draft_add(draft, "\n  + %s", lead);
    size_t new_start = draft->size;
    draft_add_quoted(draft, (struct span){actual.start + from, actual.size - from}, EXCERPT_SIZE);

    const char *old = draft->text + old_start;
    const char *new = draft->text + new_start;
    int column = 0;
    for (; *new &&*old == *new; old++, new ++) {
        column += !continues_character(new[1]);
    }
    draft_add(draft, "\n    %*s^", column + (int)strlen(lead), "");
}

static bool is_blank_at(struct span line, size_t at) {
    return at >= line.size || (unsigned char)line.start[at] <= ' ';
}

/* Whether two lines part where a diff would not show it: in white space, or past its margin. */
static bool is_hard_to_see(struct span old, struct span new) {
    size_t parting = diff_common_prefix(old, new);
    return parting >= LONGEST_LINE || (is_blank_at(old, parting) && is_blank_at(new, parting));
}

void diff_explain(struct draft *draft, struct diff_side actual, struct diff_side expected) {
    size_t parting = diff_common_prefix(actual.text, expected.text);
    bool has_lines = memchr(actual.text.start, '\n', actual.text.size) ||
                     memchr(expected.text.start, '\n', expected.text.size);
    draft_add(draft, "the texts, of %zu and %zu bytes, part at [%zu]", actual.text.size,
              expected.text.size, parting);
    if (!has_lines) {
        add_excerpts(draft, actual.text, expected.text, parting);
        return;
    }
    struct cursor old = {expected.text, 1};
    struct cursor new = {actual.text, 1};
    size_t shared = count_shared_lines(old, new);
    draft_add(draft, ", in line %zu", shared + 1);
    skip_lines(&old, shared);
    skip_lines(&new, shared);
    if (is_hard_to_see(peek_line(old), peek_line(new))) {
        add_excerpts(draft, actual.text, expected.text, parting);
    }
    diff_add_lines(draft, actual, expected);
}
