#include "harness/settings/config.h"

#include "harness/paths.h"
#include "harness/settings/words.h"
#include "runtime/support/ctext.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    LARGEST_FILE = 1 << 20,
    LONGEST_NAME = 190
};

static const struct {
    const char *name;
    const char *help;
} keys[] = {
    {"testpaths", "where to look when no path is given"},
    {"addopts", "options that come before those that are typed"},
    {"timeout", "the default time limit of a case, in seconds"},
    {"not_tests", "patterns for test_* functions that are not tests"},
    {"check_parallel", "patterns for Check suites whose cases may run side by side"},
    {"programs", "patterns for further test programs and scripts"},
    {"one_case", "patterns for executables that are not to be split into cases"},
    {"plugins", "plugins to load, as -p does"},
    {"sources", "the sources that --untested looks at"},
    {"cc", "the compiler for suites that are given as sources"},
    {"cflags", "its flags"},
    {"libs", "the libraries that such suites link"},
    {"extra_sources", "the code under test, built as one library for them"},
};

struct reader {
    struct config *config;
    const char *rest;
    int line;
    size_t indent;     /* of this line */
    size_t key_indent; /* of the key that this line may continue; SIZE_MAX if there is none */
    bool continues;
    const char *value; /* of this line; NULL if it has none */
};

PRINTF_LIKE(2, 3)
static _Noreturn void refuse(const struct reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(lasting, format, arguments);
    va_end(arguments);
    harness_exit(TINE_EXIT_USAGE, "%s:%d: %s", reader->config->name, reader->line, message);
}

static bool starts_with_key(struct span line) {
    return ctext_take_name(&line).size > 0 && line.start[strspn(line.start, " \t")] == '=';
}

/* How inih treats long lines, comments after a value and keys with none is fixed when it is built.
 * So it is shown only the start of a line, and the value is kept here. */
static const char *split_line(struct reader *reader, const char *line) {
    size_t size = strcspn(line, *line == '[' ? "]" : "=:");
    if (*line == '\0' || strchr(";#", *line)) {
        return "";
    }
    if (reader->continues) {
        reader->value = line;
        return " more";
    }
    if (size > LONGEST_NAME || (*line == '[' && line[size] != ']')) {
        refuse(reader, "expected `[section]` or `key = value`, with a name of at most %d bytes",
               LONGEST_NAME);
    }
    reader->value = line[size] ? line + size + 1 + strspn(line + size + 1, " \t") : NULL;
    return arena_format(lasting, "%.*s%c", (int)size, line, *line == '[' ? ']' : '=');
}

/* Feeds inih, which does not count lines for its handler and takes any indented line for the rest
 * of a value. Here such a line must be indented further than its key, and not be a key itself. */
static char *next_line(char *out, int room, void *context) {
    struct reader *reader = context;
    if (*reader->rest == '\0') {
        return NULL;
    }
    reader->line++;
    reader->indent = strspn(reader->rest, " \t");
    const char *start = reader->rest + reader->indent;
    struct span line = {start, strcspn(start, "\r\n")};
    const char *end = start + line.size;
    reader->rest = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');

    reader->continues = reader->indent > reader->key_indent && !starts_with_key(line);
    if (*start == '[' && !reader->continues) {
        reader->key_indent = SIZE_MAX;
    }
    line = span_trimmed(line);
    snprintf(out, (size_t)room, "%s",
             split_line(reader, arena_copy(lasting, line.start, line.size)));
    return out;
}

static const char *known_key(const struct reader *reader, const char *typed) {
    struct nearest_name search = {.typed = typed};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcasecmp(keys[i].name, typed) == 0) {
            return keys[i].name;
        }
        nearest_name_offer(&search, keys[i].name);
    }
    if (strcasecmp(typed, "markers") == 0) {
        refuse(reader, "markers have a section of their own: [markers], then `name = meaning`");
    }
    if (nearest_name_is_close(&search)) {
        refuse(reader, "unknown setting '%s'; did you mean '%s'?", typed, search.best);
    }
    refuse(reader, "unknown setting '%s'; --help lists them", typed);
}

static void take_setting(const struct reader *reader, const char *name, const char *value) {
    struct config *config = reader->config;
    if (!value) {
        refuse(reader, "expected `key = value`, not '%s'", name);
    }
    if (!reader->continues) {
        const char *key = known_key(reader, name);
        const struct setting *earlier = config_setting(config, key);
        if (earlier) {
            refuse(reader, "'%s' is already set on line %d", key, earlier->line);
        }
        LIST_ADD(lasting, &config->settings, {.key = key, .line = reader->line});
    }
    if (words_split(&config->settings.items[config->settings.count - 1].words, value) < 0) {
        refuse(reader, "a quote is not closed");
    }
}

static void take_marker(const struct reader *reader, const char *name, const char *help) {
    struct config *config = reader->config;
    if (reader->continues) {
        struct tine_marker_help *marker = &config->markers.items[config->markers.count - 1];
        /* Only a short start is kept, so that many lines cost no more than their length. */
        marker->help =
            arena_format(lasting, "%.1000s%s%s", marker->help, *marker->help ? " " : "", help);
        return;
    }
    struct span rest = span_of(name);
    struct span word = ctext_take_name(&rest);
    rest = span_trimmed(rest);
    if (word.size == 0 || (rest.size > 0 && !ctext_unwrap(&rest, '('))) {
        refuse(reader, "'%s' cannot name a marker: use letters, digits and _", name);
    }
    LIST_ADD(lasting, &config->markers,
             {arena_copy(lasting, word.start, word.size), arena_string(lasting, help ? help : "")});
}

static bool section_is(const char *section, const char *name) {
    struct span trimmed = span_trimmed(span_of(section));
    return trimmed.size == strlen(name) && strncasecmp(trimmed.start, name, trimmed.size) == 0;
}

static int take_line(void *context, const char *section, const char *name, const char *shown) {
    (void)shown;
    struct reader *reader = context;
    const char *value = reader->value;
    if (section_is(section, "tine")) {
        take_setting(reader, name, value);
    } else if (section_is(section, "markers")) {
        take_marker(reader, name, value);
    } else if (*section) {
        refuse(reader, "unknown section [%s]; there are [tine] and [markers]", section);
    } else {
        refuse(reader, "'%s' is in no section; put [tine] above it", name);
    }
    if (!reader->continues) {
        reader->key_indent = value ? reader->indent : SIZE_MAX;
    }
    return 1;
}

/* Text that is copied from a web page has these where it shows spaces. */
static void replace_no_break_spaces(char *text) {
    while ((text = strstr(text, "\u00a0"))) {
        *text++ = ' ';
        *text++ = ' ';
    }
}

static void parse(struct config *out, const char *text) {
    text += text_byte_order_mark(text);
    struct reader reader = {.config = out, .rest = text, .key_indent = SIZE_MAX};
    int status = ini_parse_stream(next_line, &reader, take_line, &reader);
    if (status < 0) {
        memory_exhausted();
    }
    if (status > 0) {
        reader.line = status;
        refuse(&reader, "expected `[section]` or `key = value`");
    }
}

void config_read(struct config *out, const char *path) {
    *out = (struct config){.name = path};
    struct buffer text = {0};
    if (file_read(&text, path, LARGEST_FILE) < 0) {
        harness_exit(TINE_EXIT_USAGE, "cannot read %s: %s", path,
                     errno == EFBIG ? "it is larger than the limit of 1 MiB" : strerror(errno));
    }
    if (strlen(buffer_string(&text)) != text.size) {
        harness_exit(TINE_EXIT_USAGE, "%s holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
    }
    replace_no_break_spaces(text.bytes);
    parse(out, text.bytes);
    buffer_dispose(&text);
}

const char *config_find(const char *folder) {
    const char *path = path_absolute(folder, "tine.ini");
    struct stat status;
    if (lstat(path, &status) == 0) {
        return path;
    }
    return text_equal(folder, "/") ? NULL : config_find(path_parent(folder));
}

const struct setting *config_setting(const struct config *config, const char *key) {
    for (size_t i = 0; i < config->settings.count; i++) {
        if (text_equal(config->settings.items[i].key, key)) {
            return &config->settings.items[i];
        }
    }
    return NULL;
}

void config_print_help(void) {
    puts("\nSettings, under [tine] in tine.ini:");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        printf("  %-26s %s\n", keys[i].name, keys[i].help);
    }
}
