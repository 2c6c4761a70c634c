#include "harness/collect/directives.h"

#include "harness/collect/conditions.h"
#include "harness/collect/tallies.h"
#include "harness/collect/tokens.h"
#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <unistd.h>

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static bool starts_line(const char *text, const char *at) {
    while (at > text && (at[-1] == ' ' || at[-1] == '\t')) {
        at--;
    }
    return at == text || at[-1] == '\n';
}

/* The word of the first directive from `at` on, or NULL. A comment may quote one, and a literal
 * may seem to open a comment. */
static const char *next_directive(const char *text, const char *at) {
    while ((at = strpbrk(at, "#/\"'")) && !(*at == '#' && starts_line(text, at))) {
        at = token_skip(at);
    }
    return at ? skip_blanks(at + 1) : NULL;
}

bool directive_is_guard(const char *path, const char *text, const char *word) {
    if (path_is_source(path) || !text_starts_with(word, "ifndef")) {
        return false;
    }
    text += text_byte_order_mark(text);
    const char *first = next_directive(text, text);
    while (first && !text_starts_with(first, "if")) {
        first = next_directive(text, first);
    }
    return word == first;
}

/* A guard that gives its name a value other than 1 is a default, which a flag overrides. */
static bool heeds_flags(const char *word, bool is_guard) {
    struct cursor cursor = cursor_at(word);
    cursor_take(&cursor);
    struct span name = cursor_take(&cursor);
    if (!is_guard) {
        return !span_is(name, "__cplusplus") && !span_is(name, "0");
    }
    cursor_take(&cursor);
    bool is_defined = span_is(cursor_take(&cursor), "define");
    cursor_take(&cursor);
    struct span value = cursor_take(&cursor);
    return !is_defined || !(cursor.is_at_line_start || span_is(value, "1"));
}

bool directive_names_check(const char *text) {
    return (text_starts_with(text, "ASSERT") || text_starts_with(text, "EXPECT")) &&
           !isalnum((unsigned char)text[strlen("ASSERT")]);
}

/* The compiler's own headers start with std, but for a few. */
static bool is_installed(const char *name) {
    static struct map known;
    bool *found = map_get(&known, name);
    if (!found) {
        found = ARENA_NEW(lasting, bool);
        *found = !strchr(name, '.') ||
                 TEXT_MATCHES_ANY(text_starts_with, name, "std", "sys/", "float.h") ||
                 access(path_absolute("/usr/include", name), F_OK) == 0;
        map_set(lasting, &known, name, found);
    }
    return *found;
}

static void note_include(struct directives *found, const char *text, bool is_conditional) {
    if (*text != '"' && *text != '<') {
        return;
    }
    const char *name = arena_copy(lasting, text + 1, strcspn(text + 1, "\">\n"));
    bool is_tine = text_equal(name, "tine.h") || text_starts_with(name, "tine/");
    found->includes_assert |=
        !is_conditional && TEXT_MATCHES_ANY(text_equal, name, "assert.h", "cassert");
    found->includes_tine |= is_tine && !is_conditional;
    if (!is_tine && (*text == '"' || !is_installed(name))) {
        LIST_ADD(lasting, &found->includes, {name, is_conditional});
    }
}

static void scan(struct directives *found, const char *path, const char *text) {
    struct conditions conditions = {0};
    text += text_byte_order_mark(text);
    found->may_raise_tally = tallies_may_be_raised_in(text);
    for (const char *word = text; (word = next_directive(text, word));) {
        bool is_guard = directive_is_guard(path, text, word);
        conditions_read(&conditions, word, is_guard);
        if (text_starts_with(word, "if")) {
            found->heeds_flags = found->heeds_flags || heeds_flags(word, is_guard);
        } else if (text_starts_with(word, "include")) {
            enum truth truth = conditions_truth(&conditions);
            if (truth != TRUTH_NEVER) {
                note_include(found, skip_blanks(word + strlen("include")), truth == TRUTH_UNKNOWN);
            }
        } else if (text_starts_with(word, "define")) {
            const char *name = skip_blanks(word + strlen("define"));
            found->defines_ndebug |= text_starts_with(name, "NDEBUG");
            found->defines_check |= directive_names_check(name);
        }
    }
}

const struct directives *directives_of(const char *path) {
    static struct map known;
    struct directives *found = NULL;
    if (MAP_MAKE(&found, lasting, &known, path)) {
        struct buffer text = {0};
        if (file_read(&text, path, LARGEST_SOURCE) == 0) {
            scan(found, path, buffer_string(&text));
        }
        buffer_dispose(&text);
    }
    return found;
}
