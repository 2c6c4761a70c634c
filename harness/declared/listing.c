#include "harness/declared/listing.h"

#include "harness/declared/ctest.h"
#include "harness/paths.h"
#include "runtime/platform/subprocess.h"
#include "runtime/support/text.h"

#define MESON_FILE "meson-info/intro-tests.json"

json_t *listing_ask(struct declared_tests *out, const char *const *words) {
    struct buffer answer = {0};
    json_error_t error;
    json_t *listing = NULL;
    if (!subprocess_ask(&answer, words)) {
        out->problem = arena_format(lasting, "%s cannot list its tests; is it on PATH?", words[0]);
    } else if (!(listing = json_loads(buffer_string(&answer), 0, &error))) {
        out->problem = arena_format(lasting, "%s lists them in no JSON: %s", words[0], error.text);
    }
    buffer_dispose(&answer);
    return listing;
}

const char *listing_string(const json_t *value) {
    return json_is_string(value) ? arena_string(lasting, json_string_value(value)) : NULL;
}

string_list listing_strings(const json_t *values) {
    string_list strings = {0};
    for (size_t i = 0; i < (json_is_array(values) ? json_array_size(values) : 1); i++) {
        const char *text =
            listing_string(json_is_array(values) ? json_array_get(values, i) : values);
        if (text) {
            LIST_ADD(lasting, &strings, text);
        }
    }
    return strings;
}

struct declared_test *listing_add(struct declared_tests *out, const char *name, string_list words,
                                  const char *folder) {
    struct declared_test *test = ARENA_NEW(lasting, struct declared_test);
    test->command = (struct command){.name = name ? name : "",
                                     .words = words,
                                     .folder = folder,
                                     .timeout = -1,
                                     .skip_status = -1};
    LIST_ADD(lasting, &out->tests, test);
    return test;
}

void listing_expect_failure(struct declared_test *test, const char *reason) {
    test->command.xfail_reason = reason;
    test->command.xfail_match = test->command.tap != TAP_NONE
                                    ? "^TAP: (not )?ok"
                                    : "^crashed|status ([0-8]?[0-9]|9[0-8]|[0-9]{3})$";
}

void listing_find_program(struct declared_test *test) {
    struct command *command = &test->command;
    const char *found = command->words.count == 0
                            ? NULL
                            : subprocess_find(lasting, command->words.items[0],
                                              command_variable(command, "PATH"), command->folder);
    if (found) {
        command->words.items[0] = path_absolute(command->folder, found);
        return;
    }
    const char *word = command->words.count > 0 ? command->words.items[0] : "";
    if (strchr(word, '/') || text_ends_with(word, CTEST_UNBUILT)) {
        test->missing = path_absolute(command->folder, word);
    }
    command->words.count = 0;
    if (!command->skip_reason) {
        test->problem = "has no program that can be started; build it first";
    }
}

struct declared_tests tine_read_declared(const char *folder, bool is_asked) {
    struct declared_tests found = {0};
    if (folder_has(folder, MESON_FILE)) {
        found.file = path_absolute(folder, MESON_FILE);
        meson_read(&found, folder);
    } else if (folder_has(folder, is_asked ? CTEST_FILE : "CMakeCache.txt")) {
        found.file = path_absolute(folder, CTEST_FILE);
        ctest_read(&found, folder, is_asked);
    } else if (!automake_read(&found, folder, is_asked)) {
        found.problem = "it is no build folder of Meson's or Automake's, nor one of CMake's with "
                        "enable_testing()";
    }
    return found;
}
