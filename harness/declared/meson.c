#include "harness/declared/listing.h"
#include "harness/paths.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <stdlib.h>
#include <sys/param.h>

/* Meson's listing leaves these out, so Meson's own Python reads them from its private files. */
static const char *const unlisted_words[] = {"should_fail", "expected_fail", "expected_exitcode",
                                             "is_default"};
static const char unlisted_script[] =
    "def main():\n"
    "  import json, os, pickle, sys\n"
    "  from mesonbuild import build\n"
    "  tests = pickle.load(open(sys.argv[1] + '/meson-private/meson_test_setup.dat', 'rb'))\n"
    "  built = build.load(sys.argv[1])\n"
    "  setup = built.test_setups.get(built.test_setup_default_name)\n"
    "  def variables(test):\n"
    "    env = setup.env.get_env(os.environ.copy()) if setup else os.environ.copy()\n"
    "    env.update(test.env.get_env(env))\n"
    "    return {k: v for k, v in env.items() if v != os.environ.get(k)}\n"
    "  def under_setup(test):\n"
    "    from mesonbuild.mtest import TestHarness\n"
    "    return {'wrapper': setup.exe_wrapper, 'multiplier': setup.timeout_multiplier,\n"
    "            'excluded': TestHarness.test_in_suites(test, setup.exclude_suites)}\n"
    "  print(json.dumps([\n"
    "    {'fails': getattr(t, 'should_fail', False) or getattr(t, 'expected_fail', False),\n"
    "     'status': getattr(t, 'expected_exitcode', 0), 'env': variables(t),\n"
    "     'setup': setup and under_setup(t)}\n"
    "    for t in tests]))\n"
    "main()\n";

static bool may_mention_unlisted(const char *path) {
    struct buffer text = {0};
    bool is_mentioned = file_read(&text, path, SIZE_MAX) != 0;
    for (size_t i = 0; i < COUNT_OF(unlisted_words); i++) {
        is_mentioned |= strstr(buffer_string(&text), unlisted_words[i]) != NULL;
    }
    buffer_dispose(&text);
    return is_mentioned;
}

/* Starting Meson takes longer than most runs of the tests. */
static bool may_have_unlisted(const char *folder) {
    const char *path = path_absolute(folder, "meson-info/intro-buildsystem_files.json");
    json_t *listing = json_load_file(path, 0, NULL);
    string_list files = listing_strings(listing);
    json_decref(listing);
    bool is_possible = files.count == 0;
    for (size_t i = 0; i < files.count && !is_possible; i++) {
        is_possible = may_mention_unlisted(files.items[i]);
    }
    return is_possible;
}

/* The listing does not say whether a value is to replace ours, or to be joined with it. */
static bool changes_our_variables(const json_t *tests) {
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const char *name = NULL;
        const json_t *value = NULL;
        json_object_foreach(json_object_get(json_array_get(tests, i), "env"), name, value) {
            if (getenv(name)) {
                return true;
            }
        }
    }
    return false;
}

/* Meson has malloc() fill its memory, with a byte that it picks at random. */
static void read_variables(struct command *command, json_t *variables) {
    const char *name = NULL;
    const json_t *value = NULL;
    command->variables.count = 0;
    json_object_foreach(variables, name, value) {
        if (json_is_string(value)) {
            LIST_ADD(lasting, &command->variables,
                     arena_format(lasting, "%s=%s", name, json_string_value(value)));
        }
    }
    if (!command_variable(command, "MALLOC_PERTURB_")) {
        LIST_ADD(lasting, &command->variables, "MALLOC_PERTURB_=165");
    }
}

/* A suite is "project" or "project:suite". */
static void read_suites(struct declared_test *test, const json_t *suites) {
    test->labels = listing_strings(suites);
    for (size_t i = 0; i < test->labels.count; i++) {
        const char *colon = strchr(test->labels.items[i], ':');
        test->labels.items[i] = colon ? colon + 1 : test->labels.items[i];
    }
}

static void read_protocol(struct declared_test *test, const char *protocol) {
    test->command.tap = protocol && text_equal(protocol, "tap") ? TAP_ANY : TAP_NONE;
    test->command.skip_status = test->command.tap == TAP_NONE ? SKIP_STATUS : -1;
    if (protocol && test->command.tap == TAP_NONE && !text_equal(protocol, "exitcode") &&
        !text_equal(protocol, "gtest")) {
        test->problem =
            arena_format(lasting, "has the protocol %s, which Tine does not honour", protocol);
    }
}

static void read_test(struct declared_tests *out, const json_t *entry, const char *folder) {
    const char *own_folder = listing_string(json_object_get(entry, "workdir"));
    struct declared_test *test = listing_add(out, listing_string(json_object_get(entry, "name")),
                                             listing_strings(json_object_get(entry, "cmd")),
                                             own_folder ? own_folder : folder);
    double timeout = json_number_value(json_object_get(entry, "timeout"));
    test->command.timeout = timeout > 0 ? timeout : 0;
    test->command.is_serial = json_is_false(json_object_get(entry, "is_parallel"));
    read_variables(&test->command, json_object_get(entry, "env"));
    read_suites(test, json_object_get(entry, "suite"));
    read_protocol(test, json_string_value(json_object_get(entry, "protocol")));
}

static void read_setup(struct declared_test *test, const json_t *setup) {
    struct command *command = &test->command;
    const json_t *multiplier = json_object_get(setup, "multiplier");
    if (json_is_number(multiplier)) {
        command->timeout *= MAX(json_number_value(multiplier), 0);
    }
    if (json_is_true(json_object_get(setup, "excluded"))) {
        command->skip_reason = "the default test setup excludes its suite";
    }
    string_list words = listing_strings(json_object_get(setup, "wrapper"));
    LIST_ADD_ALL(lasting, &words, &command->words);
    command->words = words;
}

static void read_unlisted(struct declared_tests *out, const char *folder) {
    json_t *tests = listing_ask(
        out, (const char *const[]){"meson", "runpython", "-c", unlisted_script, folder, NULL});
    if (tests && json_array_size(tests) != out->tests.count) {
        out->problem = "Meson's files disagree; run `meson setup --reconfigure`";
    }
    for (size_t i = 0; !out->problem && i < out->tests.count; i++) {
        struct declared_test *test = out->tests.items[i];
        const json_t *entry = json_array_get(tests, i);
        read_variables(&test->command, json_object_get(entry, "env"));
        read_setup(test, json_object_get(entry, "setup"));
        if (json_is_true(json_object_get(entry, "fails"))) {
            listing_expect_failure(test, "should_fail");
        }
        if (json_integer_value(json_object_get(entry, "status")) != 0) {
            test->problem = "has an expected_exitcode, which Tine does not honour";
        }
    }
    json_decref(tests);
}

void meson_read(struct declared_tests *out, const char *folder) {
    json_error_t error;
    json_t *tests = json_load_file(out->file, 0, &error);
    if (!tests) {
        out->problem = arena_format(lasting, "Meson's listing is damaged: %s", error.text);
        return;
    }
    for (size_t i = 0; i < json_array_size(tests); i++) {
        read_test(out, json_array_get(tests, i), folder);
    }
    if (changes_our_variables(tests) || may_have_unlisted(folder)) {
        read_unlisted(out, folder);
    }
    json_decref(tests);
    for (size_t i = 0; i < out->tests.count; i++) {
        listing_find_program(out->tests.items[i]);
    }
}
