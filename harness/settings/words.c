#include "harness/settings/words.h"

#include "runtime/support/text.h"

#define BLANKS " \t"

static bool is_escape(const char *at, char quote) {
    if (at[0] != '\\' || at[1] == '\0' || quote == '\'') {
        return false;
    }
    return !quote || at[1] == '"' || at[1] == '\\';
}

/* Returns the end of the word that starts at `at`, or NULL if a quote is not closed. */
static const char *copy_word(char *out, const char *at) {
    char quote = '\0';
    for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (is_escape(at, quote)) {
            *out++ = *++at;
        } else if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else {
            *out++ = *at;
        }
    }
    return quote ? NULL : at;
}

int words_split(string_list *out, const char *line) {
    char *word = arena_alloc(lasting, strlen(line) + 1);
    for (;;) {
        line += strspn(line, BLANKS);
        if (*line == '\0' || *line == '#' || *line == ';') {
            return 0;
        }
        line = copy_word(word, line);
        if (!line) {
            return -1;
        }
        LIST_ADD(lasting, out, word);
        word += strlen(word) + 1;
    }
}

const char *words_join(string_list words) {
    struct buffer line = {0};
    for (size_t i = 0; i < words.count; i++) {
        buffer_add_string(&line, i > 0 ? " " : "");
        text_add_shell_word(&line, words.items[i]);
    }
    return arena_take(lasting, &line);
}
