#include "harness/declared/listing.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <unistd.h>

typedef void property_reader(struct declared_test *test, const json_t *value);

static void read_folder(struct declared_test *test, const json_t *value) {
    if (json_is_string(value)) {
        test->command.folder = path_absolute(test->command.folder, json_string_value(value));
    }
}

static void read_variables(struct declared_test *test, const json_t *value) {
    string_list variables = listing_strings(value);
    for (size_t i = 0; i < variables.count; i++) {
        if (strchr(variables.items[i], '=')) {
            LIST_ADD(lasting, &test->command.variables, variables.items[i]);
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

static void read_modifications(struct declared_test *test, const json_t *value) {
    string_list changes = listing_strings(value);
    for (size_t i = 0; i < changes.count; i++) {
        if (!modify_variable(&test->command, changes.items[i])) {
            refuse(test, arena_format(lasting, "ENVIRONMENT_MODIFICATION %s", changes.items[i]));
        }
    }
}

static void read_labels(struct declared_test *test, const json_t *value) {
    test->labels = listing_strings(value);
}

static void read_timeout(struct declared_test *test, const json_t *value) {
    test->command.timeout = json_number_value(value);
}

static void read_locks(struct declared_test *test, const json_t *value) {
    test->command.locks = listing_strings(value);
}

static void read_serial(struct declared_test *test, const json_t *value) {
    test->command.is_serial = json_is_true(value);
}

static void read_will_fail(struct declared_test *test, const json_t *value) {
    test->command.xfail_reason = json_is_true(value) ? "WILL_FAIL" : NULL;
}

static void read_disabled(struct declared_test *test, const json_t *value) {
    test->command.skip_reason = json_is_true(value) ? "DISABLED" : NULL;
}

static void read_skip_status(struct declared_test *test, const json_t *value) {
    test->command.skip_status = (int)json_integer_value(value);
}

static void read_required_files(struct declared_test *test, const json_t *value) {
    string_list files = listing_strings(value);
    for (size_t i = 0; i < files.count; i++) {
        if (access(path_absolute(test->command.folder, files.items[i]), F_OK) != 0) {
            test->problem = arena_format(lasting, "lacks %s of its REQUIRED_FILES", files.items[i]);
        }
    }
}

/* CMake's expressions are POSIX's extended ones, but that braces stand for themselves, as does any
 * character after a backslash. */
static void add_expression(struct buffer *out, const char *next) {
    for (; *next; next++) {
        size_t opening = next[0] == '[' && next[1] ? 2 + (next[1] == '^' && next[2]) : 0;
        const char *end_of_set = opening > 0 ? strchr(next + opening, ']') : NULL;
        if (end_of_set) {
            buffer_add(out, next, (size_t)(end_of_set - next));
            next = end_of_set;
        } else if (*next == '\\' && next[1]) {
            next++;
            buffer_add_string(out, strchr("^$.[]()|*+?{}\\", *next) ? "\\" : "");
        } else if (*next == '{' || *next == '}') {
            buffer_add_char(out, '\\');
        }
        buffer_add_char(out, *next);
    }
}

static const char *read_pattern(const json_t *value) {
    string_list expressions = listing_strings(value);
    struct buffer pattern = {0};
    for (size_t i = 0; i < expressions.count; i++) {
        buffer_add_string(&pattern, i > 0 ? "|" : "");
        add_expression(&pattern, expressions.items[i]);
    }
    const char *text = pattern.size > 0 ? arena_string(lasting, buffer_string(&pattern)) : NULL;
    buffer_dispose(&pattern);
    return text;
}

static void read_pass_pattern(struct declared_test *test, const json_t *value) {
    test->command.patterns[PATTERN_PASS] = read_pattern(value);
}

static void read_fail_pattern(struct declared_test *test, const json_t *value) {
    test->command.patterns[PATTERN_FAIL] = read_pattern(value);
}

static void read_skip_pattern(struct declared_test *test, const json_t *value) {
    test->command.patterns[PATTERN_SKIP] = read_pattern(value);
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

static const char *name_of(const json_t *property) {
    const char *name = json_string_value(json_object_get(property, "name"));
    return name ? name : "";
}

static void read_properties(struct declared_test *test, json_t *given) {
    for (size_t known = 0; known < COUNT_OF(properties); known++) {
        for (size_t i = json_array_size(given); i-- > 0;) {
            const json_t *property = json_array_get(given, i);
            if (!text_equal(name_of(property), properties[known].name)) {
                continue;
            }
            if (properties[known].read) {
                properties[known].read(test, json_object_get(property, "value"));
            }
            json_array_remove(given, i);
        }
    }
    if (json_array_size(given) > 0) {
        refuse(test, name_of(json_array_get(given, 0)));
    }
}

void ctest_read(struct declared_tests *out, const char *folder) {
    json_t *listing = listing_ask(
        out, (const char *const[]){"ctest", "--show-only=json-v1", "--test-dir", folder, NULL});
    const json_t *tests = json_object_get(listing, "tests");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *entry = json_array_get(tests, i);
        struct declared_test *test = listing_add(out, json_object_get(entry, "name"),
                                                 json_object_get(entry, "command"), folder);
        read_properties(test, json_object_get(entry, "properties"));
        listing_find_program(test);
    }
    json_decref(listing);
}
