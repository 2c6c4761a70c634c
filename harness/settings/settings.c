#include "harness/settings/settings.h"

#include "harness/paths.h"
#include "harness/settings/arguments.h"
#include "harness/settings/config.h"
#include "harness/settings/outputs.h"
#include "harness/settings/plugins.h"
#include "harness/settings/values.h"
#include "harness/settings/words.h"
#include "runtime/platform/cores.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct settings settings;
static struct config config;
static argument_list arguments; /* those of `addopts`, then those that were typed */

static const struct settings defaults = {
    .marker_expression = "",
    .keyword_expression = "",
    .level = HIGHEST_LEVEL,
    .limit = SIZE_MAX,
    .shard = {.number = 1, .count = 1},
    .strict_markers = true,
    .timeout = 60,
    .repeat = 1,
};

static const char *current_folder(void) {
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder)) {
        harness_exit(TINE_EXIT_USAGE, "cannot find the current folder: %s", strerror(errno));
    }
    return arena_string(lasting, folder);
}

static void read_config(const struct argument *named) {
    settings.root = settings.folder;
    settings.config_path =
        named ? path_absolute(settings.folder, named->value) : config_find(settings.folder);
    if (!settings.config_path) {
        return;
    }
    config_read(&config,
                named ? named->value : path_relative(settings.folder, settings.config_path));

    /* With `-c /dev/null`, /dev is no root. */
    struct stat status;
    if (stat(settings.config_path, &status) == 0 && S_ISREG(status.st_mode)) {
        settings.root = path_parent(settings.config_path);
    }
    LIST_ADD_ALL(lasting, &settings.markers, &config.markers);
}

/* How a message about a setting starts. */
static const char *origin_of(const char *key) {
    const struct setting *setting = config_setting(&config, key);
    return setting ? arena_format(lasting, "%s:%d: %s: ", config.name, setting->line, key) : "";
}

static void load_plugins(option_list *options, string_list typed) {
    string_list listed = settings_words("plugins");
    for (size_t i = 0; i < listed.count; i++) {
        plugins_load(&settings, options, settings.root, listed.items[i]);
    }

    argument_list skimmed = {0};
    arguments_skim(&skimmed, options, settings_words("addopts"));
    arguments_skim(&skimmed, options, typed);
    for (size_t i = 0; i < skimmed.count; i++) {
        const struct argument *argument = &skimmed.items[i];
        if (argument_is(argument, "plugin")) {
            plugins_load(&settings, options, settings.folder, argument->value);
        } else if (argument->spec && argument->spec->plugin) {
            plugins_load(&settings, options, settings.folder, argument->spec->plugin);
        }
    }

    const char *github = getenv("GITHUB_ACTIONS");
    if (github && text_equal(github, "true")) {
        plugins_load(&settings, options, settings.folder, "github");
    }
}

static _Noreturn void exit_after_printing(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot write to standard output: %s", strerror(errno));
    }
    exit(TINE_EXIT_PASSED);
}

static void print_help(const option_list *options) {
    puts("usage: runner [options] [PATH | ID]...\n\n"
         "Runs the tests in the shared objects under each PATH, or those that an ID names:\n"
         "path/test_ring.so::Group::test_name[row]. Without either it looks in `testpaths`,\n"
         "else in the current folder.");
    options_print_help(options);
    config_print_help();
    puts("\nExit status: 0 passed, 1 failed, 2 interrupted or a collection error,\n"
         "3 the runner's own failure, 4 bad usage, 5 nothing selected.");
}

static void store_argument(const struct argument *argument) {
    const struct option_spec *spec = argument->spec;
    if (!spec) {
        LIST_ADD(lasting, &settings.targets, argument->value);
        return;
    }
    unsigned unkept = 0;
    void *field = spec->field ? (char *)&settings + spec->field : (void *)&unkept;
    const char *expected = spec->store ? spec->store(field, spec, argument->value) : NULL;
    if (expected) {
        harness_exit(TINE_EXIT_USAGE, "%s%s needs %s, not '%s'", argument->origin,
                     argument->spelling, expected, argument->value);
    }
}

static void store_config(void) {
    settings.not_tests = settings_words("not_tests");

    const struct setting *timeout = config_setting(&config, "timeout");
    if (timeout) {
        const char *value = words_join(timeout->words);
        const char *expected = store_seconds(&settings.timeout, NULL, value);
        if (expected) {
            harness_exit(TINE_EXIT_USAGE, "%sexpected %s, not '%s'", origin_of("timeout"), expected,
                         value);
        }
    }
}

static void choose_targets(void) {
    string_list paths = settings_words("testpaths");
    for (size_t i = 0; i < paths.count; i++) {
        LIST_ADD(lasting, &settings.targets, path_absolute(settings.root, paths.items[i]));
    }
    if (paths.count == 0) {
        LIST_ADD(lasting, &settings.targets, ".");
    }
}

static bool rerun_needs(const struct option_spec *spec, const argument_list *added) {
    return spec->rerun == RERUN_ALWAYS ||
           (spec->rerun == RERUN_IF_IN_ADDOPTS && arguments_last(added, spec->name));
}

static const char *rerun_command(const char *program, const argument_list *added) {
    string_list words = {0};
    LIST_ADD(lasting, &words, program);
    for (size_t i = added->count; i < arguments.count; i++) {
        const struct argument *typed = &arguments.items[i];
        if (!typed->spec || !rerun_needs(typed->spec, added)) {
            continue;
        }
        if (!typed->spec->value) {
            LIST_ADD(lasting, &words, typed->spelling);
        } else if (text_starts_with(typed->spelling, "--") || typed->value[0] == '-') {
            LIST_ADD(lasting, &words,
                     arena_format(lasting, "--%s=%s", typed->spec->name, typed->value));
        } else {
            LIST_ADD(lasting, &words, typed->spelling);
            LIST_ADD(lasting, &words, typed->value);
        }
    }
    return words_join(words);
}

static void read_arguments(const option_list *options, const char *program, string_list typed) {
    arguments_read(&arguments, options, settings_words("addopts"), origin_of("addopts"));
    if (arguments_last(&arguments, "config")) {
        harness_exit(TINE_EXIT_USAGE, "%s-c belongs on the command line", origin_of("addopts"));
    }
    argument_list added = arguments;
    arguments_read(&arguments, options, typed, "");
    settings.command = rerun_command(program, &added);
}

static void store_all(void) {
    store_config();
    for (size_t i = 0; i < arguments.count; i++) {
        store_argument(&arguments.items[i]);
    }
    outputs_check(&arguments, settings.folder);
    settings.has_typed_targets = settings.targets.count > 0;
    settings.has_named_targets = settings.targets.count > 0 || settings_option("testpaths");
    if (settings.targets.count == 0) {
        choose_targets();
    }
    settings.shuffle = arguments_last(&arguments, "shuffle") != NULL;
    settings.no_capture |= settings.gdb;
    if (settings.no_capture) {
        settings.jobs = 1;
    } else if (settings.jobs == 0) {
        settings.jobs = cores_usable();
    }
}

const struct settings *settings_read(int argc, char **argv) {
    settings = defaults;
    config = (struct config){0};
    arguments = (argument_list){0};
    string_list typed = {(const char **)argv + 1, argc > 0 ? (size_t)argc - 1 : 0};
    option_list options = options_built_in();

    /* The file and the plugins decide which options exist, so they are found first. */
    argument_list skimmed = {0};
    arguments_skim(&skimmed, &options, typed);
    if (arguments_last(&skimmed, "version")) {
        puts("Tine " TINE_VERSION);
        exit_after_printing();
    }
    settings.folder = current_folder();
    read_config(arguments_last(&skimmed, "config"));
    load_plugins(&options, typed);

    read_arguments(&options, argc > 0 ? argv[0] : "runner", typed);
    if (arguments_last(&arguments, "help")) {
        print_help(&options);
        exit_after_printing();
    }
    store_all();
    return &settings;
}

static const char *all_values(const char *name) {
    const char *joined = NULL;
    for (size_t i = 0; i < arguments.count; i++) {
        const struct argument *argument = &arguments.items[i];
        if (argument_is(argument, name)) {
            joined =
                joined ? arena_format(lasting, "%s,%s", joined, argument->value) : argument->value;
        }
    }
    return joined;
}

const char *settings_option(const char *name) {
    if (text_equal(name, "config")) {
        return settings.config_path;
    }
    if (text_equal(name, "seed") && arguments_last(&arguments, name)) {
        return arena_format(lasting, "%" PRIu64, settings.example_seed);
    }
    if (text_equal(name, "shuffle") && settings.shuffle) {
        return arena_format(lasting, "%" PRIu64, settings.seed);
    }
    const struct argument *last = arguments_last(&arguments, name);
    if (last) {
        return last->spec->accumulates ? all_values(name) : last->value;
    }
    const struct setting *setting = config_setting(&config, name);
    return setting ? words_join(setting->words) : NULL;
}

int settings_option_count(const char *name) {
    int count = 0;
    for (size_t i = 0; i < arguments.count; i++) {
        count += argument_is(&arguments.items[i], name);
    }
    return count;
}

string_list settings_words(const char *key) {
    const struct setting *setting = config_setting(&config, key);
    return setting ? setting->words : (string_list){0};
}

bool settings_name_suite(const struct settings *given, const char *key, const char *path) {
    string_list patterns = settings_words(key);
    for (size_t i = 0; i < patterns.count; i++) {
        if (fnmatch(patterns.items[i], path_name(path), 0) == 0 ||
            fnmatch(patterns.items[i], path_relative(given->root, path), 0) == 0) {
            return true;
        }
    }
    return false;
}

bool settings_keep_cases_apart(const struct settings *given) {
    return given->fail_allocations || given->fail_io ||
           (settings_option("isolate") && given->isolation != ISOLATE_SUITE);
}
