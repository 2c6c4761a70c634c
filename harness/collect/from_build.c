#include "harness/collect/from_build.h"

#include "harness/collect/commands.h"
#include "harness/collect/labels.h"
#include "harness/collect/project.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <dlfcn.h>

struct gathering {
    const struct settings *settings;
    const char *folder;
    const char *build_file;
    found_files files;
    struct map files_by_path;
};

static struct found_file *file_at(struct gathering *gathering, const char *path) {
    struct found_file *file = NULL;
    if (MAP_MAKE(&file, lasting, &gathering->files_by_path, path)) {
        *file = (struct found_file){.path = path, .is_declared = true};
        LIST_ADD(lasting, &gathering->files, file);
    }
    return file;
}

static bool is_config(const struct gathering *gathering, const struct command *command,
                      size_t index) {
    const char *const *words = command->words.items;
    const char *ours = gathering->settings->config_path;
    return ours && index + 1 < command->words.count && text_equal(words[index], "-c") &&
           text_equal(path_absolute(command->folder, words[index + 1]), ours);
}

static bool has_own_variables(const struct command *command) {
    for (size_t i = 0; i < command->variables.count; i++) {
        const char *variable = command->variables.items[i];
        if (!text_starts_with(variable, "MALLOC_PERTURB_=") &&
            !text_starts_with(variable, "LD_LIBRARY_PATH=")) {
            return true;
        }
    }
    return false;
}

bool from_build_is_of_tine(const struct command *command) {
    return text_ends_with(command->words.items[0], "/tine/driver");
}

/* The suite, if all that the command does is to have Tine run it or one of its cases; else NULL. */
static const char *own_suite_of(const struct gathering *gathering, const struct command *command) {
    if (!from_build_is_of_tine(command) || has_own_variables(command) ||
        !command_is_judged_by_status(command)) {
        return NULL;
    }
    size_t next = is_config(gathering, command, 1) ? 3 : 1;
    next += next < command->words.count && text_equal(command->words.items[next], "--");
    const char *word = next + 1 == command->words.count ? command->words.items[next] : "";
    const char *tail = strstr(word, ".so::");
    word = tail ? arena_copy(lasting, word, (size_t)(tail - word) + strlen(".so")) : word;
    return text_ends_with(word, ".so") ? path_absolute(command->folder, word) : NULL;
}

/* The tests that an interpreter or another installed program runs go by the name of the build. */
static const char *path_of(const struct gathering *gathering, const struct command *command) {
    const char *program = command->words.count > 0 ? command->words.items[0] : "/";
    bool is_projects = path_is_within(program, gathering->folder) ||
                       path_is_within(program, gathering->settings->root);
    return is_projects ? program : gathering->build_file;
}

void from_build_add_problem(struct found_file *file, const struct declared_test *test) {
    if (test->problem) {
        file->problem =
            arena_format(lasting, "%s%sthe test '%s' %s", file->problem ? file->problem : "",
                         file->problem ? "\n" : "", test->command.name, test->problem);
    }
}

void from_build_add_command(const struct settings *settings, struct found_file *file,
                            struct declared_test *test) {
    struct command *command = &test->command;
    if (command->words.count == 0) {
        LIST_ADD(lasting, &command->words, file->path);
    }
    for (size_t i = 0; i < test->labels.count; i++) {
        labels_add(&command->labels, settings, test->labels.items[i]);
    }
    command->is_indirect = !text_equal(command->words.items[0], file->path);
    if (test->path && !command->is_indirect) {
        command_look_behind_wrapper(command);
    }
    file->is_executable = true;
    LIST_ADD(lasting, &file->commands, command);
}

/* CMake and Meson write absolute paths, which in a copy of a build lead to the original. */
static void refuse_original(const struct gathering *gathering, struct declared_test *test,
                            const char *program) {
    if (test->problem || path_is_within(program, gathering->folder) ||
        project_holds(gathering->settings, program)) {
        return;
    }
    for (const char *build = path_parent(program); !text_equal(build, "/");
         build = path_parent(build)) {
        if (folder_is_build(build) &&
            folder_has(gathering->folder, path_relative(build, program))) {
            test->problem = arena_format(
                lasting, "would run %s, since its build is a copy of that one; configure it anew",
                program);
        }
    }
}

static void add_test(struct gathering *gathering, struct declared_test *test) {
    const struct command *command = &test->command;
    const char *suite = command->words.count > 0 ? own_suite_of(gathering, command) : NULL;
    if (command->words.count > 0) {
        refuse_original(gathering, test, suite ? suite : command->words.items[0]);
    }
    const char *path = test->path ? test->path : path_of(gathering, command);
    struct found_file *file = file_at(gathering, suite ? suite : path);
    from_build_add_problem(file, test);
    if (!test->problem && !suite) {
        from_build_add_command(gathering->settings, file, test);
    }
}

struct declared_tests from_build_read(const char *folder, bool is_asked) {
    void *library = dlopen(harness_installed(DECLARED_LIBRARY), RTLD_NOW | RTLD_LOCAL);
    declared_reader *read =
        library ? (declared_reader *)dlsym(library, "tine_read_declared") : NULL;
    if (!read) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot read what %s declares: %s", folder, dlerror());
    }
    return read(folder, is_asked);
}

found_files from_build(const struct settings *settings, const char *typed_folder) {
    struct gathering gathering = {settings, .folder = path_typed(settings->folder, typed_folder)};
    struct declared_tests declared = from_build_read(gathering.folder, true);
    if (declared.problem) {
        events_notify(TINE_NOTICE_COLLECTION_ERROR, typed_folder, "--from-build %s: %s",
                      typed_folder, declared.problem);
        return gathering.files;
    }
    gathering.build_file = declared.file;
    for (size_t i = 0; i < declared.tests.count; i++) {
        add_test(&gathering, declared.tests.items[i]);
    }
    return gathering.files;
}
