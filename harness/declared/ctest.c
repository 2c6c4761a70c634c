#include "harness/declared/ctest.h"

#include "harness/declared/listing.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

typedef void property_reader(struct declared_test *test, string_list values);

static const char *first_of(string_list values) {
    return values.count > 0 ? values.items[0] : "";
}

static bool is_true(string_list values) {
    static const char *const truths[] = {"1", "on", "true", "y", "yes"};
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        if (strcasecmp(first_of(values), truths[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void read_folder(struct declared_test *test, string_list values) {
    test->command.folder = path_absolute(test->command.folder, first_of(values));
}

static void read_variables(struct declared_test *test, string_list values) {
    for (size_t i = 0; i < values.count; i++) {
        if (strchr(values.items[i], '=')) {
            LIST_ADD(lasting, &test->command.variables, values.items[i]);
        }
    }
}

/* "NAME=operation:value". Returns false for an operation that is not honoured. */
static bool modify_variable(struct command *command, const char *change) {
    static const struct {
        const char *name;
        const char *separator; /* NULL to replace the value */
        bool is_prepended;
    } operations[] = {
        {"=set:", NULL, false},
        {"=string_append:", "", false},
        {"=string_prepend:", "", true},
        {"=path_list_append:", ":", false},
        {"=path_list_prepend:", ":", true},
        {"=cmake_list_append:", ";", false},
        {"=cmake_list_prepend:", ";", true},
    };
    const char *name = arena_copy(lasting, change, strcspn(change, "="));
    const char *rest = change + strlen(name);
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (!text_starts_with(rest, operations[i].name)) {
            continue;
        }
        const char *value = rest + strlen(operations[i].name);
        const char *old = operations[i].separator ? command_variable(command, name) : NULL;
        if (old && *old) {
            bool is_first = operations[i].is_prepended;
            value = arena_format(lasting, "%s%s%s", is_first ? value : old, operations[i].separator,
                                 is_first ? old : value);
        }
        LIST_ADD(lasting, &command->variables, arena_format(lasting, "%s=%s", name, value));
        return true;
    }
    return false;
}

static void refuse(struct declared_test *test, const char *property) {
    test->problem = arena_format(
        lasting, "has the property %s, which Tine does not honour; leave it to ctest", property);
}

static void read_modifications(struct declared_test *test, string_list values) {
    for (size_t i = 0; i < values.count; i++) {
        if (!modify_variable(&test->command, values.items[i])) {
            refuse(test, arena_format(lasting, "ENVIRONMENT_MODIFICATION %s", values.items[i]));
        }
    }
}

static void read_labels(struct declared_test *test, string_list values) {
    test->labels = values;
}

static void read_timeout(struct declared_test *test, string_list values) {
    test->command.timeout = strtod(first_of(values), NULL);
}

static void read_locks(struct declared_test *test, string_list values) {
    test->command.locks = values;
}

static void read_serial(struct declared_test *test, string_list values) {
    test->command.is_serial = is_true(values);
}

static void read_will_fail(struct declared_test *test, string_list values) {
    test->command.xfail_reason = is_true(values) ? "WILL_FAIL" : NULL;
}

static void read_disabled(struct declared_test *test, string_list values) {
    test->command.skip_reason = is_true(values) ? "DISABLED" : NULL;
}

static void read_skip_status(struct declared_test *test, string_list values) {
    test->command.skip_status = (int)strtol(first_of(values), NULL, 10);
}

static void read_required_files(struct declared_test *test, string_list values) {
    for (size_t i = 0; i < values.count; i++) {
        if (access(path_absolute(test->command.folder, values.items[i]), F_OK) != 0) {
            test->problem =
                arena_format(lasting, "lacks %s of its REQUIRED_FILES", values.items[i]);
        }
    }
}

/* CMake knows no classes such as [:digit:], so a bracket inside a set is only that. */
static void add_set(struct buffer *out, const char *start, const char *end) {
    for (const char *next = start; next < end; next++) {
        bool is_inner_bracket = *next == '[' && next > start;
        buffer_add(out, is_inner_bracket ? "[.[.]" : next, is_inner_bracket ? strlen("[.[.]") : 1);
    }
}

/* CMake's expressions are POSIX's extended ones, but that braces stand for themselves, as does any
 * character after a backslash. CTest takes CRLF for a newline. */
static void add_expression(struct buffer *out, const char *next) {
    for (; *next; next++) {
        size_t opening = next[0] == '[' && next[1] ? 2 + (next[1] == '^' && next[2]) : 0;
        const char *end_of_set = opening > 0 ? strchr(next + opening, ']') : NULL;
        if (end_of_set) {
            add_set(out, next, end_of_set);
            next = end_of_set;
        } else if (*next == '\\' && next[1]) {
            next++;
            buffer_add_string(out, strchr("^$.[]()|*+?{}\\", *next) ? "\\" : "");
        } else if (*next == '{' || *next == '}') {
            buffer_add_char(out, '\\');
        } else if (*next == '\n') {
            buffer_add_string(out, "\r?");
        }
        buffer_add_char(out, *next);
    }
}

static const char *read_pattern(string_list values) {
    struct buffer pattern = {0};
    for (size_t i = 0; i < values.count; i++) {
        buffer_add_string(&pattern, i > 0 ? "|" : "");
        add_expression(&pattern, values.items[i]);
    }
    const char *text = pattern.size > 0 ? arena_string(lasting, buffer_string(&pattern)) : NULL;
    buffer_dispose(&pattern);
    return text;
}

static void read_pass_pattern(struct declared_test *test, string_list values) {
    test->command.patterns[PATTERN_PASS] = read_pattern(values);
}

static void read_fail_pattern(struct declared_test *test, string_list values) {
    test->command.patterns[PATTERN_FAIL] = read_pattern(values);
}

static void read_skip_pattern(struct declared_test *test, string_list values) {
    test->command.patterns[PATTERN_SKIP] = read_pattern(values);
}

/* In the order of reading. Those without a reader bear on no verdict; any other is refused. */
static const struct {
    const char *name;
    property_reader *read;
} properties[] = {
    {"WORKING_DIRECTORY", read_folder},
    {"ENVIRONMENT", read_variables},
    {"ENVIRONMENT_MODIFICATION", read_modifications},
    {"LABELS", read_labels},
    {"TIMEOUT", read_timeout},
    {"RESOURCE_LOCK", read_locks},
    {"RUN_SERIAL", read_serial},
    {"WILL_FAIL", read_will_fail},
    {"DISABLED", read_disabled},
    {"SKIP_RETURN_CODE", read_skip_status},
    {"REQUIRED_FILES", read_required_files},
    {"PASS_REGULAR_EXPRESSION", read_pass_pattern},
    {"FAIL_REGULAR_EXPRESSION", read_fail_pattern},
    {"SKIP_REGULAR_EXPRESSION", read_skip_pattern},
    {"ATTACHED_FILES", NULL},
    {"ATTACHED_FILES_ON_FAIL", NULL},
    {"COST", NULL},
    {"DEF_SOURCE_LINE", NULL},
    {"MEASUREMENT", NULL},
    {"PROCESSORS", NULL},
    {"PROCESSOR_AFFINITY", NULL},
};

/* CTest passes over a name that is no test's, and projects often give that of a target. */
static bool is_idle(const struct ctest_entries *entries, const struct ctest_property *property) {
    bool has_no_effect = text_equal(property->name, "DEPENDS");
    for (size_t i = 0; i < property->values.count; i++) {
        has_no_effect = has_no_effect && !map_get(&entries->by_name, property->values.items[i]);
    }
    return has_no_effect;
}

static void read_properties(struct declared_test *test, struct ctest_entry *entry) {
    for (size_t known = 0; known < COUNT_OF(properties); known++) {
        for (size_t i = 0; i < entry->properties.count; i++) {
            struct ctest_property *given = &entry->properties.items[i];
            if (!given->name || !text_equal(given->name, properties[known].name)) {
                continue;
            }
            if (properties[known].read) {
                properties[known].read(test, given->values);
            }
            given->name = NULL;
        }
    }
}

static void read_entry(struct declared_tests *out, const struct ctest_entries *entries,
                       struct ctest_entry *entry) {
    struct declared_test *test = listing_add(out, entry->name, entry->words, entry->folder);
    read_properties(test, entry);
    for (size_t i = 0; i < entry->properties.count; i++) {
        const struct ctest_property *property = &entry->properties.items[i];
        if (property->name && !is_idle(entries, property)) {
            refuse(test, property->name);
        }
    }
    const char *program = first_of(entry->words);
    if (*program && !strchr(program, '/') &&
        access(path_absolute(test->command.folder, program), X_OK) == 0) {
        test->command.words.items[0] = path_absolute(test->command.folder, program);
    }
    listing_find_program(test);
}

struct ctest_entry *ctest_add(struct ctest_entries *entries, struct ctest_entry entry) {
    struct ctest_entry *kept = ARENA_NEW(lasting, struct ctest_entry);
    *kept = entry;
    LIST_ADD(lasting, &entries->all, kept);
    map_set(lasting, &entries->by_name, kept->name, kept);
    return kept;
}

static const char *name_of(const json_t *object) {
    const char *name = listing_string(json_object_get(object, "name"));
    return name ? name : "";
}

static string_list values_of(const json_t *value) {
    string_list values = listing_strings(value);
    if (json_is_true(value)) {
        LIST_ADD(lasting, &values, "ON");
    } else if (json_is_number(value)) {
        LIST_ADD(lasting, &values, arena_format(lasting, "%f", json_number_value(value)));
    }
    return values;
}

static void ask_ctest(struct declared_tests *out, struct ctest_entries *entries,
                      const char *folder) {
    json_t *listing = listing_ask(
        out, (const char *const[]){"ctest", "--show-only=json-v1", "--test-dir", folder, NULL});
    const json_t *tests = json_object_get(listing, "tests");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        string_list words = listing_strings(json_object_get(test, "command"));
        struct ctest_entry *entry =
            ctest_add(entries, (struct ctest_entry){name_of(test), words, .folder = folder});
        const json_t *given = json_object_get(test, "properties");
        for (size_t j = 0; j < json_array_size(given); j++) {
            const json_t *property = json_array_get(given, j);
            LIST_ADD(lasting, &entry->properties,
                     {name_of(property), values_of(json_object_get(property, "value"))});
        }
    }
    json_decref(listing);
}

/* A test is declared for each configuration, and it is enough that one of them is built. */
static void excuse_other_configurations(struct declared_tests *out) {
    struct map built = {0};
    for (size_t i = 0; i < out->tests.count; i++) {
        struct command *command = &out->tests.items[i]->command;
        if (command->words.count > 0) {
            map_set(lasting, &built, command->name, command);
        }
    }
    for (size_t i = 0; i < out->tests.count; i++) {
        struct declared_test *test = out->tests.items[i];
        test->missing = map_get(&built, test->command.name) ? NULL : test->missing;
    }
}

void ctest_read(struct declared_tests *out, const char *folder, bool is_asked) {
    struct ctest_entries entries = {0};
    if (is_asked) {
        ask_ctest(out, &entries, folder);
    } else {
        ctest_read_files(&entries, folder);
    }
    for (size_t i = 0; i < entries.all.count; i++) {
        read_entry(out, &entries, entries.all.items[i]);
    }
    excuse_other_configurations(out);
}
