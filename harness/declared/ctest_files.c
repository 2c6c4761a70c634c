#include "harness/declared/ctest.h"
#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <strings.h>

#define SPACE " \t\r\n"

struct reader {
    struct ctest_entries *entries;
    struct map seen;
    struct buffer word;
    bool is_built; /* the file that the latest if(EXISTS) asks for is there */
};

/* A project may also set properties of its own, which mean nothing to CTest. */
static bool is_of_ctest(const char *property) {
    static const char *const starts[] = {"DEPENDS",      "DISABLED",     "ENVIRONMENT",
                                         "FAIL_REGULAR", "FIXTURES_",    "GENERATED_RESOURCE",
                                         "LABELS",       "PASS_REGULAR", "REQUIRED_FILES",
                                         "RESOURCE_",    "RUN_SERIAL",   "SKIP_RE",
                                         "TIMEOUT",      "WILL_FAIL",    "WORKING_DIRECTORY"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (text_starts_with(property, starts[i])) {
            return true;
        }
    }
    return false;
}

/* [==[text]==]. Returns NULL if no such argument starts here. */
static const char *take_bracketed(const char **next) {
    size_t signs = **next == '[' ? strspn(*next + 1, "=") : 0;
    if (**next != '[' || (*next)[1 + signs] != '[') {
        return NULL;
    }
    const char *start = *next + signs + 2;
    const char *end = start;
    while (*end && !(*end == ']' && strspn(end + 1, "=") == signs && end[1 + signs] == ']')) {
        end++;
    }
    *next = *end ? end + signs + 2 : end;
    return arena_copy(lasting, start, (size_t)(end - start));
}

/* "\;" is left for the splitting of lists. */
static void add_escaped(struct buffer *word, char letter) {
    static const char letters[] = "nrt";
    const char *control = strchr(letters, letter);
    buffer_add_string(word, letter == ';' ? "\\" : "");
    buffer_add(word, control ? &"\n\r\t"[control - letters] : &letter, 1);
}

static const char *take_word(struct buffer *word, const char **next) {
    bool is_quoted = **next == '"';
    *next += is_quoted;
    word->size = 0;
    while (true) {
        size_t size = strcspn(*next, is_quoted ? "\\\"" : "\\)" SPACE);
        buffer_add(word, *next, size);
        *next += size;
        if (**next != '\\') {
            break;
        }
        if (*++*next) {
            add_escaped(word, *(*next)++);
        }
    }
    *next += is_quoted && **next;
    return arena_string(lasting, buffer_string(word));
}

static string_list take_arguments(struct reader *reader, const char **next) {
    string_list arguments = {0};
    while (*(*next += strspn(*next, SPACE)) && **next != ')') {
        const char *bracketed = take_bracketed(next);
        const char *argument = bracketed ? bracketed : take_word(&reader->word, next);
        LIST_ADD(lasting, &arguments, argument);
    }
    return arguments;
}

static string_list split_list(struct buffer *word, const char *next) {
    string_list values = {0};
    for (; *next; next += *next == ';') {
        int brackets = 0;
        for (word->size = 0; *next && (*next != ';' || brackets != 0); next++) {
            brackets += (*next == '[') - (*next == ']');
            next += text_starts_with(next, "\\;");
            buffer_add_char(word, *next);
        }
        if (word->size > 0) {
            LIST_ADD(lasting, &values, arena_string(lasting, buffer_string(word)));
        }
    }
    return values;
}

static void set_properties(struct reader *reader, const string_list *arguments) {
    size_t names = 0;
    while (names < arguments->count && !text_equal(arguments->items[names], "PROPERTIES")) {
        names++;
    }
    for (size_t name = 0; name < names; name++) {
        struct ctest_entry *entry = map_get(&reader->entries->by_name, arguments->items[name]);
        for (size_t i = names + 1; entry && i + 1 < arguments->count; i += 2) {
            if (is_of_ctest(arguments->items[i])) {
                LIST_ADD(lasting, &entry->properties,
                         {arguments->items[i], split_list(&reader->word, arguments->items[i + 1])});
            }
        }
    }
}

/* Appends the values of one keyword of CMake's GoogleTest module. */
static void add_values(string_list *out, struct reader *reader, const string_list *arguments,
                       const char *keyword) {
    bool is_its = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        if (TEXT_MATCHES_ANY(text_starts_with, argument, "TEST_", "NO_PRETTY_") &&
            !strchr(argument, '=')) {
            is_its = text_equal(argument, keyword);
            continue;
        }
        string_list values = is_its ? split_list(&reader->word, argument) : (string_list){0};
        LIST_ADD_ALL(lasting, out, &values);
    }
}

/* With DISCOVERY_MODE PRE_TEST, a program's tests have no file until CTest has run. Until then the
 * program stands for them. */
static void read_discovery(struct reader *reader, const string_list *arguments,
                           const char *folder) {
    for (size_t i = 1; i < arguments->count; i++) {
        if (text_equal(arguments->items[i - 1], "CTEST_FILE") &&
            folder_has(folder, arguments->items[i])) {
            return;
        }
    }
    string_list words = {0};
    add_values(&words, reader, arguments, "TEST_EXECUTOR");
    add_values(&words, reader, arguments, "TEST_EXECUTABLE");
    add_values(&words, reader, arguments, "TEST_EXTRA_ARGS");
    ctest_add(reader->entries, (struct ctest_entry){"main", words, .folder = folder});
    string_list settings = split_list(&reader->word, "main;PROPERTIES;WORKING_DIRECTORY");
    add_values(&settings, reader, arguments, "TEST_WORKING_DIR");
    add_values(&settings, reader, arguments, "TEST_PROPERTIES");
    set_properties(reader, &settings);
}

static void read_file(struct reader *reader, const char *path, const char *folder);

static bool is_call(const char *line, const char *opening) {
    return strncasecmp(line, opening, strlen(opening)) == 0;
}

/* Other conditions only choose a configuration, and each has its own programs, so all branches
 * count. CMake's own modules declare nothing. */
static const char *read_line(struct reader *reader, const char *line, const char *folder) {
    const char *next = line + strcspn(line, "#(\n");
    if (*next != '(') {
        return next;
    }
    next++;
    string_list arguments = take_arguments(reader, &next);
    if (is_call(line, "if(") && arguments.count == 2 && text_equal(arguments.items[0], "EXISTS")) {
        reader->is_built = folder_has(folder, arguments.items[1]);
    } else if (is_call(line, "add_test(") && arguments.count > 1 &&
               !(reader->is_built && text_ends_with(arguments.items[0], CTEST_UNBUILT))) {
        string_list words = {arguments.items + 1, arguments.count - 1};
        ctest_add(reader->entries,
                  (struct ctest_entry){arguments.items[0], words, .folder = folder});
    } else if (is_call(line, "set_tests_properties(")) {
        set_properties(reader, &arguments);
    } else if (is_call(line, "gtest_discover_tests_impl(")) {
        read_discovery(reader, &arguments, folder);
    } else if (is_call(line, "include(") && arguments.count > 0 &&
               !strstr(arguments.items[0], "/Modules/")) {
        read_file(reader, path_absolute(folder, arguments.items[0]), folder);
    } else if (is_call(line, "subdirs(") && arguments.count > 0) {
        const char *below = path_absolute(folder, arguments.items[0]);
        read_file(reader, path_absolute(below, CTEST_FILE), below);
    }
    return next;
}

/* A folder that has no tests need not have the file. */
static void read_file(struct reader *reader, const char *path, const char *folder) {
    struct buffer text = {0};
    if (!map_get(&reader->seen, path) && file_read(&text, path, SIZE_MAX) == 0) {
        map_set(lasting, &reader->seen, path, reader);
        for (const char *next = buffer_string(&text); *next; next += strcspn(next, "\n")) {
            next = read_line(reader, next + strspn(next, SPACE), folder);
        }
    }
    buffer_dispose(&text);
}

/* A project may call enable_testing() only in a folder below its top. */
void ctest_read_files(struct ctest_entries *out, const char *folder) {
    static const char *const patterns[] = {CTEST_FILE, "*/" CTEST_FILE, "*/*/" CTEST_FILE};
    struct reader reader = {.entries = out};
    for (size_t i = 0; i < COUNT_OF(patterns) && reader.seen.count == 0; i++) {
        string_list found = path_matches(folder, patterns[i]);
        for (size_t j = 0; j < found.count; j++) {
            const char *path = found.items[j];
            read_file(&reader, path, path_parent(path));
        }
    }
    buffer_dispose(&reader.word);
}
