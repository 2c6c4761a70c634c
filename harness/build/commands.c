#include "harness/build/commands.h"

#include "harness/paths.h"
#include "harness/stamp.h"
#include "runtime/support/text.h"

#include "runtime/platform/subprocess.h"
#include <stdlib.h>
#include <unistd.h>

static const char *const keys[] = {"cc", "cflags", "libs", "extra_sources"};

#define ADD(command, ...) add_words(command, (const char *const[]){__VA_ARGS__, NULL})

static void add_words(string_list *command, const char *const *words) {
    for (; *words; words++) {
        LIST_ADD(lasting, command, *words);
    }
}

static void add_setting(string_list *command, const char *key) {
    string_list words = settings_words(key);
    LIST_ADD_ALL(lasting, command, &words);
}

bool commands_are_configured(void) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        found |= settings_option(keys[i]) != NULL;
    }
    return found;
}

static string_list compiler(void) {
    string_list command = {0};
    add_setting(&command, "cc");
    if (command.count == 0) {
        ADD(&command, "cc");
    }
    return command;
}

/* Each word counts, since the first may be only a wrapper such as ccache. So do the programs that
 * a wrapper or the compiler is likely to start. */
static uint64_t compiler_stamp(const char *root) {
    string_list words = compiler();
    ADD(&words, "cc", "gcc", "clang", "as", "ld");
    uint64_t hash = 0;
    for (size_t i = 0; i < words.count; i++) {
        const char *program = subprocess_find(lasting, words.items[i], getenv("PATH"), root);
        hash = hash_number(hash, program ? file_stamp(path_absolute(root, program)) : 0);
    }
    return hash;
}

uint64_t commands_identity(const struct settings *settings) {
    static const char *const variables[] = {
        "CPATH",           "C_INCLUDE_PATH",    "CPLUS_INCLUDE_PATH",
        "LIBRARY_PATH",    "LD_RUN_PATH",       "COMPILER_PATH",
        "GCC_EXEC_PREFIX", "SOURCE_DATE_EPOCH", "CCC_OVERRIDE_OPTIONS"};
    uint64_t hash = compiler_stamp(settings->root);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        hash = hash_string(hash, settings_option(keys[i]));
    }
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        hash = hash_string(hash, getenv(variables[i]));
    }
    return hash_number(hash_string(hash, harness_installed("")), settings_option("cov") != NULL);
}

string_list commands_extra_sources(const struct settings *settings) {
    string_list patterns = settings_words("extra_sources");
    string_list paths = {0};
    struct map seen = {0};
    for (size_t i = 0; i < patterns.count; i++) {
        string_list found = path_matches(settings->root, patterns.items[i]);
        if (found.count == 0) {
            harness_exit(TINE_EXIT_USAGE, "extra_sources: no file in %s matches '%s'",
                         settings->root, patterns.items[i]);
        }
        for (size_t j = 0; j < found.count; j++) {
            const char *path = found.items[j];
            if (!map_get(&seen, path)) {
                map_set(lasting, &seen, path, &seen);
                LIST_ADD(lasting, &paths, path);
            }
        }
    }
    return paths;
}

/* One list of flags serves both languages, so each -std= goes only to its own. */
static void add_flags(string_list *command, bool is_cxx) {
    if (is_cxx) {
        ADD(command, "-std=gnu++17");
    }
    string_list words = settings_words("cflags");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!text_starts_with(word, "-std=") || is_cxx == (strstr(word, "++") != NULL)) {
            ADD(command, word);
        }
    }
}

/* Suites reach the extra sources through a shared library, so nothing in them may be hidden. */
static struct task *new_task(const char *output, bool is_cxx) {
    struct task *task = ARENA_NEW(lasting, struct task);
    *task = (struct task){.output = output, .command = compiler()};
    ADD(&task->command, "-g");
    add_flags(&task->command, is_cxx);
    ADD(&task->command, "-fPIC", "-fvisibility=default");
    if (settings_option("cov")) {
        ADD(&task->command, "--coverage");
    }
    return task;
}

struct task *command_to_compile(const struct settings *settings, const char *object,
                                const char *source) {
    struct task *task = new_task(object, path_is_cxx(source));
    const char *short_path = path_relative(settings->root, source);
    bool is_plain = path_is_within(source, settings->root) && !strchr("-@", *short_path);
    task->source = is_plain ? short_path : source;
    ADD(&task->command, "-I", harness_installed("include"), "-MD", "-MP", "-MF",
        task_dependency_file(object), "-c", task->source, "-o", object);
    return task;
}

/* -Wl would split a path at its commas. */
static void add_run_path(string_list *command, const char *folder) {
    ADD(command, "-Xlinker", "-rpath", "-Xlinker", folder);
}

/* What is found for linking should be found for loading. */
static void add_run_paths(string_list *command, const char *root) {
    string_list words = settings_words("libs");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (text_equal(word, "-L") && i + 1 < words.count) {
            add_run_path(command, path_absolute(root, words.items[++i]));
        } else if (text_starts_with(word, "-L")) {
            add_run_path(command, path_absolute(root, word + strlen("-L")));
        } else if (*word != '-' && strstr(path_name(word), ".so")) {
            add_run_path(command, path_parent(path_absolute(root, word)));
        }
    }
    add_run_path(command, harness_installed("lib"));
}

/* A library without a soname is loaded by the very path that it was linked by. */
static void add_libraries(string_list *command, const char *root) {
    string_list words = settings_words("libs");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_file = *word != '-' && text_ends_with(word, ".so");
        ADD(command, is_file ? path_absolute(root, word) : word);
    }
    ADD(command, "-L", harness_installed("lib"), "-ltine", "-lm");
}

struct task *command_to_link(const struct settings *settings, const char *binary,
                             const task_list *objects, const char *library) {
    struct task *task = new_task(binary, false);
    string_list *command = &task->command;
    task->draft = arena_format(lasting, "%s.part", binary);
    task->exempt = library;
    ADD(command, "-shared", "-o", task->draft, "-Xlinker",
        arena_format(lasting, "--dependency-file=%s", task_dependency_file(binary)));
    bool has_cxx = false;
    for (size_t i = 0; i < objects->count; i++) {
        ADD(command, objects->items[i]->output);
        has_cxx |= path_is_cxx(objects->items[i]->source);
    }
    if (library) {
        ADD(command, "-Wl,--push-state,--no-as-needed", library, "-Wl,--pop-state");
    }
    add_libraries(command, settings->root);
    if (has_cxx) {
        ADD(command, "-lstdc++");
    }
    add_run_paths(command, settings->root);
    return task;
}
