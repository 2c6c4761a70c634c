#include "harness/collect/commands.h"

#include "harness/binary/elf.h"
#include "harness/collect/flavour.h"
#include "harness/paths.h"
#include "harness/settings/settings.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <fcntl.h>
#include <unistd.h>

#define WRAPPER_MARK " - temporary wrapper script for "

enum {
    LARGEST_WRAPPER = 64 << 10
};

bool path_is_executable(const char *path) {
    struct stat status;
    if (text_ends_with(path, ".so") || path_is_source(path) || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || !(status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH))) {
        return false;
    }
    return !elf_is_shared_object(path);
}

bool path_is_script(const char *path) {
    char start[2] = "";
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_script = fd >= 0 && read(fd, start, sizeof start) == sizeof start &&
                     memcmp(start, "#!", sizeof start) == 0;
    if (fd >= 0) {
        close(fd);
    }
    return is_script;
}

/* What stands between `start` and the next of the `ends`, or NULL. */
static const char *text_after(const char *text, const char *start, const char *ends) {
    const char *found = strstr(text, start);
    found = found ? found + strlen(start) : NULL;
    return found ? arena_copy(lasting, found, strcspn(found, ends)) : NULL;
}

/* A wrapper that has to link the program first is left to do so. */
static void read_wrapper(struct command *command, const char *script) {
    const char *program = text_after(script, WRAPPER_MARK, "\n");
    if (!program || !strstr(script, "libtool")) {
        return;
    }
    const char *path = path_absolute(path_parent(command->words.items[0]), program);
    if (!path_is_executable(path)) {
        return;
    }
    if (!strstr(script, "relink_command=\"\"")) {
        command->relinked = path;
        return;
    }
    command->words.items[0] = path;
    const char *folders = text_after(script, " LD_LIBRARY_PATH=\"", "$\"");
    const char *given = command_variable(command, "LD_LIBRARY_PATH");
    if (folders && text_ends_with(folders, ":")) {
        int size = (int)strlen(folders) - (given && *given ? 0 : 1);
        LIST_ADD(
            lasting, &command->variables,
            arena_format(lasting, "LD_LIBRARY_PATH=%.*s%s", size, folders, given ? given : ""));
    }
}

void command_look_behind_wrapper(struct command *command) {
    const char *path = command->words.items[0];
    struct buffer script = {0};
    if (folder_has(path_parent(path), ".libs") && file_read(&script, path, LARGEST_WRAPPER) == 0) {
        read_wrapper(command, buffer_string(&script));
    }
    buffer_dispose(&script);
}

struct command *command_new(const char *path) {
    struct command *command = ARENA_NEW(lasting, struct command);
    *command = (struct command){.name = "main", .skip_status = SKIP_STATUS, .timeout = -1};
    LIST_ADD(lasting, &command->words, path);
    return command;
}

static bool can_run_under_valgrind(const struct command *command) {
    struct elf_file file;
    const char *path = command->words.items[0];
    if (elf_file_open(&file, path)) {
        return false;
    }
    uint32_t flavour = flavour_of_file(path) | flavour_linked_into(&file);
    elf_file_close(&file);
    return !flavour_has_own_heap(flavour);
}

static const struct command *under_valgrind(const struct command *command) {
    static const char *const words[] = {"valgrind",
                                        "--quiet",
                                        "--error-exitcode=99",
                                        "--leak-check=full",
                                        "--show-leak-kinds=definite",
                                        "--errors-for-leak-kinds=definite"};
    struct command *checked = ARENA_NEW(lasting, struct command);
    *checked = *command;
    checked->words = (string_list){0};
    for (size_t i = 0; i < COUNT_OF(words) + command->words.count; i++) {
        LIST_ADD(lasting, &checked->words,
                 i < COUNT_OF(words) ? words[i] : command->words.items[i - COUNT_OF(words)]);
    }
    return checked;
}

/* Nothing of Tine's is in such a program to hear of a sanitizer's report. So a report must end it,
 * and by a signal, which neither WILL_FAIL nor a pattern for its output can take for a pass. */
static const struct command *with_fatal_reports(const struct command *command) {
    static const char *const names[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS"};
    struct command *strict = ARENA_NEW(lasting, struct command);
    *strict = *command;
    strict->variables = (string_list){0};
    LIST_ADD_ALL(lasting, &strict->variables, &command->variables);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *given = command_variable(command, names[i]);
        LIST_ADD(lasting, &strict->variables,
                 arena_format(lasting, "%s=%s%shalt_on_error=1:abort_on_error=1", names[i],
                              given ? given : "", given ? ":" : ""));
    }
    return strict;
}

void command_add_case(struct module *module, const struct command *command) {
    command = with_fatal_reports(command ? command : command_new(module->path));
    if (settings_option("valgrind") && module->command && can_run_under_valgrind(command)) {
        command = under_valgrind(command);
    }
    struct test *test = ARENA_NEW(lasting, struct test);
    *test = (struct test){
        .name = command->name,
        .groups = "",
        .origin = {.place = NOWHERE, .unit = ""},
        .suite = module,
        .arguments = "",
        .markers = command->labels,
        .recipe = module->empty_recipe,
        .command = command,
    };
    LIST_ADD(lasting, &module->commands, test);
}

void command_fall_back(struct module *module, const char *framework, const char *why) {
    module_warn(module, NOWHERE, "%s runs as one case, since its %s tests cannot be reached: %s",
                module->shown, framework, why);
    if (module->program) {
        module->program = NULL;
        module->stand_ins.count--; /* the adapter is the last */
    }
    command_add_case(module, module->command);
}
