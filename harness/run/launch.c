#include "harness/run/launch.h"

#include "harness/collect/flavour.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "harness/run/tmp.h"
#include "runtime/protocol/messages.h"
#include "runtime/support/text.h"

#include "runtime/support/subprocess.h"
#include <errno.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char host_program[] = "lib/tine/host";

static const char *const option_variables[] = {"ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS",
                                               "UBSAN_OPTIONS"};

static const char *const valgrind_command[] = {
    "valgrind",
    "--tool=memcheck",
    "--quiet",
    "--vgdb=no",
    "--trace-children=no",
    "--child-silent-after-fork=no",
    "--error-exitcode=99",
    ("--error-markers=" VALGRIND_ERROR_MARK ","),
    "--leak-check=no", /* at exit; the host asks for one after each case */
    "--show-leak-kinds=definite",
    "--errors-for-leak-kinds=definite",
};

/* The place of the variable in the environment; a new one is NULL. */
static const char **find_variable(struct launch *launch, const char *name) {
    size_t size = strcspn(name, "=");
    for (size_t i = 0; i < launch->environment.count; i++) {
        const char **variable = &launch->environment.items[i];
        if (strncmp(*variable, name, size) == 0 && (*variable)[size] == '=') {
            return variable;
        }
    }
    LIST_ADD(lasting, &launch->environment, NULL);
    return &launch->environment.items[launch->environment.count - 1];
}

/* For the host's start alone. What the variable held stays between `before` and `after`. */
static void extend_variable(struct launch *launch, const char *name, const char *before,
                            const char *after) {
    const char **variable = find_variable(launch, name);
    const char *given = *variable ? *variable + strlen(name) + 1 : "";
    LIST_ADD(lasting, &launch->undoings, *variable ? *variable : name);
    *variable = arena_format(lasting, "%s=%s%s%s%s%s", name, before, *before && *given ? ":" : "",
                             given, *after && (*before || *given) ? ":" : "", after);
}

/* The host's own defaults come before the user's options; what a verdict rests on comes after. An
 * executable may have defaults of its own, and expects ASan's runtime before any other library. */
static void overrule_options(struct launch *launch, const struct command *command) {
    for (size_t i = 0; i < COUNT_OF(option_variables); i++) {
        bool is_asans = command && text_equal(option_variables[i], "ASAN_OPTIONS");
        if (command || getenv(option_variables[i])) {
            extend_variable(launch, option_variables[i], "",
                            is_asans ? SANITIZER_FIXED_OPTIONS ":verify_asan_link_order=0"
                                     : SANITIZER_FIXED_OPTIONS);
        }
    }
}

/* Returns NULL if there is no such compiler, or it has no such file. */
static const char *ask_compiler(const char *compiler, const char *file) {
    const char *question = arena_format(lasting, "-print-file-name=%s", file);
    struct buffer answer = {0};
    bool has_answered = subprocess_ask(&answer, (const char *const[]){compiler, question, NULL});
    const char *line = buffer_string(&answer);
    const char *path =
        has_answered && *line == '/' ? arena_copy(lasting, line, strcspn(line, "\n")) : NULL;
    buffer_dispose(&answer);
    return path;
}

static const char *clang_runtime(const char *name) {
    struct utsname system;
    if (uname(&system) != 0) {
        return NULL;
    }
    const char *path =
        ask_compiler("clang", arena_format(lasting, "libclang_rt.%s-%s.so", name, system.machine));
    return path ? path : ask_compiler("clang", arena_format(lasting, "libclang_rt.%s.so", name));
}

/* clang's runtime for ASan holds those for leaks and UBSan too. Its TSan cannot be preloaded, and
 * none of its runtimes can stand beside one of gcc's; gcc's serve for clang's code there. */
static const char *clang_runtime_for(uint32_t flavour) {
    for (enum sanitizer i = 0; i < SANITIZER_COUNT; i++) {
        const char *linked = flavour_runtime(flavour, i);
        if (linked && !strstr(linked, "libclang_rt.")) {
            return NULL;
        }
        if (linked) {
            const char *path = strchr(linked, '/') ? linked : ask_compiler("clang", linked);
            return path ? path : linked;
        }
    }
    if (flavour_has(flavour, SANITIZER_THREAD)) {
        return NULL;
    }
    if (flavour_has(flavour, SANITIZER_ADDRESS)) {
        return clang_runtime("asan");
    }
    return flavour_has(flavour, SANITIZER_LEAK) ? NULL : clang_runtime("ubsan_standalone");
}

static const char *add_runtime(struct buffer *preload, uint32_t flavour, enum sanitizer sanitizer) {
    const char *file = arena_format(lasting, "lib%s.so", sanitizer_name(sanitizer));
    const char *runtime = flavour_runtime(flavour, sanitizer);
    runtime = runtime ? runtime : ask_compiler("gcc", file);
    if (!runtime) {
        return arena_format(lasting,
                            "it needs a sanitizer's runtime, and gcc knows of no %s; install that, "
                            "or link the suite with clang's -shared-libsan",
                            file);
    }
    buffer_format(preload, "%s:", runtime);
    return NULL;
}

/* Returns what is wrong, or NULL. */
static const char *add_runtimes(struct buffer *preload, uint32_t flavour) {
    if (flavour_has(flavour, SANITIZER_MEMORY)) {
        return "it was built with MemorySanitizer, which Tine cannot host; --valgrind finds reads "
               "of uninitialised memory in a plain build";
    }
    if (flavour_has(flavour, SANITIZER_ADDRESS)) {
        flavour &= ~(1U << SANITIZER_LEAK);
    }
    if (flavour_has(flavour, SANITIZER_THREAD) &&
        (flavour_has(flavour, SANITIZER_ADDRESS) || flavour_has(flavour, SANITIZER_LEAK))) {
        return "ThreadSanitizer cannot share a process with AddressSanitizer or LeakSanitizer; "
               "build the suite, its libraries and its conftests with one of them";
    }
    const char *whole = clang_runtime_for(flavour);
    if (whole) {
        buffer_format(preload, "%s:", whole);
        return NULL;
    }
    const char *problem = NULL;
    for (enum sanitizer i = 0; !problem && i < SANITIZER_COUNT; i++) {
        problem = flavour_has(flavour, i) ? add_runtime(preload, flavour, i) : NULL;
    }
    return problem;
}

/* An executable brings its own runtimes, but Tine may itself have been built with sanitizers. */
static const char *add_sanitizers(struct buffer *preload, const struct host_kind *kind) {
    if (kind->flavour == 0 && !kind->command) {
        return NULL;
    }
    uint32_t flavour =
        (kind->command ? 0 : kind->flavour) | flavour_of_file(harness_installed(host_program));
    const char *problem = flavour != 0 ? add_runtimes(preload, flavour) : NULL;
    /* ASan looks for the real __cxa_throw only once, at its start. */
    if (flavour_has(flavour, SANITIZER_ADDRESS)) {
        buffer_add_string(preload, "libstdc++.so.6:");
    }
    return problem;
}

/* LD_PRELOAD has no way to spell a space, so such a path is split between two variables. */
static void add_preloaded(struct buffer *preload, struct buffer *folders, const char *path) {
    bool has_space = strchr(path, ' ') && *path == '/';
    buffer_format(preload, "%s:", has_space ? path_name(path) : path);
    if (has_space) {
        buffer_format(folders, "%s:", path_parent(path));
    }
}

/* Takes the list over, and drops the colon at its end. */
static void prepend_list(struct launch *launch, const char *name, struct buffer *list) {
    if (list->size > 0) {
        extend_variable(launch, name, arena_copy(lasting, list->bytes, list->size - 1), "");
    }
    buffer_dispose(list);
}

static void preload_libraries(struct launch *launch, const struct host_kind *kind) {
    struct buffer preload = {0};
    struct buffer folders = {0};
    if (kind->command) {
        add_preloaded(&preload, &folders, harness_installed(ENTRY_LIBRARY));
    }
    launch->problem = add_sanitizers(&preload, kind);
    for (size_t i = 0; i < kind->preloaded.count; i++) {
        add_preloaded(&preload, &folders, kind->preloaded.items[i]);
    }
    prepend_list(launch, "LD_PRELOAD", &preload);
    prepend_list(launch, "LD_LIBRARY_PATH", &folders);
}

static void use_command(struct launch *launch, const struct command *command) {
    for (size_t i = 0; i < command->variables.count; i++) {
        *find_variable(launch, command->variables.items[i]) = command->variables.items[i];
    }
    extend_variable(launch, HOST_VARIABLE, command->words.items[0], "");
}

static const char *valgrind_log_option(const char *path) {
    struct buffer option = {0};
    buffer_add_string(&option, "--log-file=");
    for (const char *next = path; *next; next++) {
        buffer_repeat(&option, *next, *next == '%' ? 2 : 1);
    }
    const char *text = arena_string(lasting, buffer_string(&option));
    buffer_dispose(&option);
    return text;
}

static void use_valgrind(struct launch *launch, const char *folder) {
    static unsigned hosts_started;
    if (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot make %s for valgrind's reports: %s", folder,
                     strerror(errno));
    }
    for (size_t i = 0; i < COUNT_OF(valgrind_command); i++) {
        LIST_ADD(lasting, &launch->arguments, valgrind_command[i]);
    }
    launch->valgrind_log = arena_format(lasting, "%s/valgrind-%u.log", folder, hosts_started++);
    LIST_ADD(lasting, &launch->arguments, valgrind_log_option(launch->valgrind_log));
    launch->run_flags |= RUN_VALGRIND;
}

static void add_program(struct launch *launch, const struct command *command) {
    if (!command) {
        LIST_ADD(lasting, &launch->arguments, harness_installed(host_program));
    }
    for (size_t i = 0; command && i < command->words.count; i++) {
        LIST_ADD(lasting, &launch->arguments, command->words.items[i]);
    }
}

struct launch launch_for(const struct settings *settings, const struct host_kind *kind) {
    uint32_t flavour = kind->flavour;
    struct launch launch = {.valgrind_log = ""};
    for (char **variable = environ; *variable; variable++) {
        LIST_ADD(lasting, &launch.environment, *variable);
    }
    if (kind->command) {
        use_command(&launch, kind->command);
    }
    overrule_options(&launch, kind->command);
    preload_libraries(&launch, kind);
    if (flavour_has(flavour, SANITIZER_ADDRESS) || flavour_has(flavour, SANITIZER_LEAK)) {
        launch.run_flags |= RUN_CHECK_LEAKS;
    }
    if (settings->valgrind && !flavour_has_own_heap(flavour)) {
        use_valgrind(&launch, tmp_root(settings));
    } else if (settings->valgrind) {
        events_notify(TINE_NOTICE_WARNING, "",
                      "valgrind cannot run suites that were built with ASan, LSan or TSan; their "
                      "sanitizer checks them instead");
    }
    if (!settings->valgrind && !settings->gdb) {
        launch.run_flags |= flavour == 0 ? RUN_IS_PLAIN : 0;
        launch.run_flags |= settings->isolation == ISOLATE_CASE ? RUN_MAY_REWIND : 0;
    }
    add_program(&launch, kind->command);
    LIST_ADD(lasting, &launch.arguments, NULL);
    LIST_ADD(lasting, &launch.environment, NULL);
    return launch;
}
