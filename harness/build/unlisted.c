#include "harness/build/unlisted.h"

#include "harness/collect/directives.h"
#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/map.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <sys/stat.h>

enum {
    MOST_RESPONSE_FILES = 2000 /* as in gcc; one may name itself */
};

/* Splits at spaces outside quotes, as compilers do. */
static void split_words(string_list *words, const char *text) {
    struct buffer word = {0};
    char quote = '\0';
    for (const char *at = text; *at || word.size > 0; at += *at != '\0') {
        if (*at == '\\' && at[1]) {
            buffer_add_char(&word, *++at);
        } else if (*at && *at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else if (*at && (quote || !isspace((unsigned char)*at))) {
            buffer_add_char(&word, *at);
        } else if (word.size > 0) {
            LIST_ADD(lasting, words, arena_copy(lasting, word.bytes, word.size));
            word.size = 0;
        }
    }
    buffer_dispose(&word);
}

/* If it cannot be read, the compiler says so. */
static string_list response_file_words(const char *path) {
    static struct map known;
    string_list *words = NULL;
    if (MAP_MAKE(&words, lasting, &known, path)) {
        struct buffer text = {0};
        if (file_read(&text, path, LARGEST_SOURCE) == 0) {
            split_words(words, buffer_string(&text));
        }
        buffer_dispose(&text);
    }
    return *words;
}

static void expand(string_list *out, string_list words, const char *folder, int *files_left) {
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        LIST_ADD(lasting, out, word);
        if (*word == '@' && --*files_left > 0) {
            expand(out, response_file_words(path_absolute(folder, word + 1)), folder, files_left);
        }
    }
}

string_list unlisted_words(const struct task *task, const char *folder) {
    string_list words = {0};
    expand(&words, task->command, folder, &(int){MOST_RESPONSE_FILES});
    return words;
}

static void add_if_file(string_list *files, const char *folder, const char *name) {
    const char *path = path_absolute(folder, name);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        LIST_ADD(lasting, files, path);
    }
}

/* A macro's value is only text, and the others name what the task writes. */
static bool may_name_input(const char *word) {
    return *word == '@' || (*word == '-' && !text_starts_with(word, "-D") &&
                            !text_starts_with(word, "--dependency-file") && !strstr(word, "-Map"));
}

string_list unlisted_in_command(const struct task *task, const char *folder) {
    string_list words = unlisted_words(task, folder);
    string_list files = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (i > 0 && (text_equal(words.items[i - 1], "-specs") ||
                      text_equal(words.items[i - 1], "--config"))) {
            add_if_file(&files, folder, word);
        }
        for (const char *at = word; may_name_input(word) && (at = strpbrk(at, "@=,")); at++) {
            add_if_file(&files, folder, arena_copy(lasting, at + 1, strcspn(at + 1, ",")));
        }
    }
    return files;
}

struct clues {
    string_list asked_about;
    bool has_assembler_read;
};

static void find_clues(struct clues *clues, const char *text) {
    clues->has_assembler_read = strstr(text, ".incbin") || strstr(text, ".include \\\"");
    for (const char *at = text; (at = strstr(at, "__has_include")); at++) {
        const char *open = at + strlen("__has_include");
        open += strspn(open, " \t(");
        size_t size = *open == '<' || *open == '"' ? strcspn(open + 1, ">\"\n") : 0;
        if (size > 0) {
            LIST_ADD(lasting, &clues->asked_about, arena_copy(lasting, open + 1, size));
        }
    }
}

/* The system's headers are many, and do neither. */
static const struct clues *clues_in(const char *source) {
    static struct map known;
    struct clues *clues = NULL;
    if (MAP_MAKE(&clues, lasting, &known, source)) {
        struct buffer text = {0};
        if (!path_is_within(source, "/usr/include") && !path_is_within(source, "/usr/lib") &&
            file_read(&text, source, LARGEST_SOURCE) == 0) {
            find_clues(clues, buffer_string(&text));
        }
        buffer_dispose(&text);
    }
    return clues;
}

string_list unlisted_in_sources(const string_list *sources) {
    string_list names = {0};
    for (size_t i = 0; i < sources->count; i++) {
        const string_list *asked = &clues_in(sources->items[i])->asked_about;
        LIST_ADD_ALL(lasting, &names, asked);
    }
    return names;
}

bool unlisted_may_be_assembled(const string_list *sources) {
    bool found = false;
    for (size_t i = 0; i < sources->count; i++) {
        found |= clues_in(sources->items[i])->has_assembler_read;
    }
    return found;
}
