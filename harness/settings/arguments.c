#include "harness/settings/arguments.h"

#include <ctype.h>
#include <getopt.h>

/* What getopt_long returns, besides a letter. */
enum {
    FOUND_END = -1,
    FOUND_PATH = 1,
    FOUND_LONG = 2,
    FOUND_NO_VALUE = ':',
    FOUND_UNKNOWN = '?'
};

struct reader {
    const option_list *options;
    char *letters;
    LIST(struct option) names;
    LIST(char *) argv;
};

static void declare_option(struct reader *reader, struct buffer *letters,
                           const struct option_spec *spec) {
    int takes = spec->value ? required_argument : no_argument;
    if (option_value_is_optional(spec)) {
        takes = optional_argument;
    }
    LIST_ADD(lasting, &reader->names, {spec->name, takes, NULL, FOUND_LONG});
    if (spec->alias) {
        LIST_ADD(lasting, &reader->names, {spec->alias, takes, NULL, FOUND_LONG});
    }
    for (const char *letter = spec->letters; letter && *letter; letter++) {
        buffer_add_char(letters, *letter);
        buffer_add_string(letters, spec->value ? ":" : "");
    }
}

static struct reader reader_start(const option_list *options, string_list words) {
    struct reader reader = {.options = options};
    struct buffer letters = {0};
    buffer_add_string(&letters, "-:"); /* keep the order, and print nothing */
    for (size_t i = 0; i < options->count; i++) {
        declare_option(&reader, &letters, options->items[i]);
    }
    LIST_ADD(lasting, &reader.names, {0});
    reader.letters = arena_take(lasting, &letters);

    LIST_ADD(lasting, &reader.argv, "runner");
    for (size_t i = 0; i < words.count; i++) {
        LIST_ADD(lasting, &reader.argv, (char *)words.items[i]);
    }
    optind = 0;
    return reader;
}

static const struct option_spec *find_letter(const option_list *options, int letter) {
    for (size_t i = 0; i < options->count; i++) {
        if (options->items[i]->letters && strchr(options->items[i]->letters, letter)) {
            return options->items[i];
        }
    }
    return NULL;
}

static const char *describe_unknown(const option_list *options, const char *spelling) {
    struct nearest_name search = {.typed = spelling + strspn(spelling, "-")};
    for (size_t i = 0; i < options->count && text_starts_with(spelling, "--"); i++) {
        const char *name = options->items[i]->name;
        if (text_starts_with(name, search.typed)) {
            return arena_format(lasting, "unknown option %s; write it in full, such as --%s",
                                spelling, name);
        }
        nearest_name_offer(&search, name);
    }
    if (nearest_name_is_close(&search)) {
        return arena_format(lasting, "unknown option %s; did you mean --%s?", spelling,
                            search.best);
    }
    return arena_format(lasting, "unknown option %s; --help lists them", spelling);
}

/* In `--json -v` the file was forgotten; "-", "-1" and "-a or b" are values. */
static bool looks_like_option(const char *word) {
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1])) &&
           !strchr(word, ' ');
}

static const char *check_value(const struct argument *argument, int found, bool is_own_word) {
    const struct option_spec *spec = argument->spec;
    if (found == FOUND_UNKNOWN) {
        return arena_format(lasting, "%s takes no value", argument->spelling);
    }
    if (!spec->value || option_value_is_optional(spec)) {
        return NULL;
    }
    if (found == FOUND_NO_VALUE || (*argument->value == '\0' && !spec->may_be_empty)) {
        return arena_format(lasting, "%s needs a value: %s", argument->spelling, spec->value);
    }
    if (is_own_word && looks_like_option(argument->value)) {
        return arena_format(lasting,
                            "%s needs a value, but %s follows; if that is it, write --%s=%s",
                            argument->spelling, argument->value, spec->name, argument->value);
    }
    return NULL;
}

/* Returns false at the end of the options. `problem` is NULL if the argument is good. */
static bool reader_next(struct argument *out, const char **problem, const struct reader *reader) {
    char **argv = reader->argv.items;
    int at = optind > 0 ? optind : 1;
    int found =
        getopt_long((int)reader->argv.count, argv, reader->letters, reader->names.items, NULL);
    *out = (struct argument){.value = optarg ? optarg : ""};
    *problem = NULL;
    if (found == FOUND_END || found == FOUND_PATH) {
        return found == FOUND_PATH;
    }

    /* Looked up by its exact spelling, since getopt_long would take an abbreviation. */
    bool is_long = text_starts_with(argv[at], "--");
    if (is_long) {
        out->spelling = arena_copy(lasting, argv[at], strcspn(argv[at], "="));
        out->spec = options_find(reader->options, out->spelling + 2);
    } else {
        int letter = found == FOUND_UNKNOWN || found == FOUND_NO_VALUE ? optopt : found;
        out->spelling = arena_format(lasting, "-%c", letter);
        out->spec = find_letter(reader->options, letter);
    }
    if (out->spec) {
        *problem = check_value(out, found, optind == at + 2);
    } else {
        *problem = describe_unknown(reader->options, out->spelling);
        optind = is_long ? at + 1 : optind;
    }
    return true;
}

void arguments_read(argument_list *out, const option_list *options, string_list words,
                    const char *origin) {
    struct reader reader = reader_start(options, words);
    struct argument argument;
    const char *problem = NULL;
    while (reader_next(&argument, &problem, &reader)) {
        if (problem) {
            harness_exit(TINE_EXIT_USAGE, "%s%s", origin, problem);
        }
        argument.origin = origin;
        LIST_ADD(lasting, out, argument);
    }
    for (size_t after_dashes = (size_t)optind; after_dashes < reader.argv.count; after_dashes++) {
        LIST_ADD(lasting, out, {.value = reader.argv.items[after_dashes], .origin = origin});
    }
}

void arguments_skim(argument_list *out, const option_list *options, string_list words) {
    struct reader reader = reader_start(options, words);
    struct argument argument;
    const char *problem = NULL;
    while (reader_next(&argument, &problem, &reader)) {
        if (!problem) {
            LIST_ADD(lasting, out, argument);
        }
    }
}

const struct argument *arguments_last(const argument_list *arguments, const char *name) {
    for (size_t i = arguments->count; i-- > 0;) {
        if (argument_is(&arguments->items[i], name)) {
            return &arguments->items[i];
        }
    }
    return NULL;
}
