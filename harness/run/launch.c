#include "harness/run/launch.h"

#include "harness/collect/flavour.h"
#include "harness/events/events.h"
#include "harness/paths.h"
#include "harness/run/runtimes.h"
#include "harness/run/tmp.h"
#include "runtime/platform/loader.h"
#include "runtime/protocol/messages.h"
#include "runtime/protocol/sweep.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <errno.h>
#include <stdlib.h>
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

/* The dynamic linker reads a word past the end of a run path such as "$ORIGIN". In a program that
 * happens before valgrind watches the heap, but a suite is loaded later. */
static const char valgrind_suppressions[] =
    "{\nrun-path\nMemcheck:Addr8\nfun:strncmp\nfun:is_dst\n}\n";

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
 * executable may have defaults of its own, and expects ASan's runtime before any other library.
 * An allocator that is lent must answer a request that is too large as libc's would. ASan reads
 * LSan's options after its own. */
static void overrule_options(struct launch *launch, const struct command *command, uint32_t lent,
                             bool wants_leaks) {
    for (size_t i = 0; i < COUNT_OF(option_variables); i++) {
        bool is_asans = text_equal(option_variables[i], "ASAN_OPTIONS");
        bool is_lsans = text_equal(option_variables[i], "LSAN_OPTIONS");
        if (command || (is_lsans && (lent || wants_leaks)) || getenv(option_variables[i])) {
            extend_variable(launch, option_variables[i],
                            is_lsans && lent ? "allocator_may_return_null=1" : "",
                            arena_format(lasting, "%s%s%s", SANITIZER_FIXED_OPTIONS,
                                         is_asans && command ? ":verify_asan_link_order=0" : "",
                                         is_lsans && wants_leaks ? ":detect_leaks=1" : ""));
        }
    }
}

/* An executable brings its own runtimes, but Tine may itself have been built with sanitizers. */
static const char *find_runtimes(string_list *runtimes, const struct host_kind *kind,
                                 uint32_t lent) {
    if (!(kind->flavour & FLAVOUR_SANITIZERS) && !kind->command && !lent &&
        kind->preloaded.count == 0) {
        return NULL;
    }
    uint32_t own = flavour_of_file(harness_installed(host_program));
    return runtimes_find(runtimes, own | lent | (kind->command ? 0 : kind->flavour));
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

static void preload_libraries(struct launch *launch, const struct host_kind *kind, uint32_t lent,
                              bool uses_valgrind) {
    struct buffer preload = {0};
    struct buffer folders = {0};
    /* valgrind's launcher loads them too, and has no libtine for them. */
    if (uses_valgrind && kind->preloaded.count > 0) {
        buffer_format(&folders, "%s:", harness_installed("lib"));
    }
    if (kind->command) {
        add_preloaded(&preload, &folders, harness_installed(ENTRY_LIBRARY));
    }
    string_list runtimes = {0};
    launch->problem = find_runtimes(&runtimes, kind, lent);
    for (size_t i = 0; i < runtimes.count; i++) {
        add_preloaded(&preload, &folders, runtimes.items[i]);
    }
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
    return arena_take(lasting, &option);
}

static void use_valgrind(struct launch *launch, const char *folder) {
    static unsigned hosts_started;
    const char *suppressions = arena_format(lasting, "%s/valgrind.supp", folder);
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) ||
        file_replace(suppressions, valgrind_suppressions, strlen(valgrind_suppressions)) != 0) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot make %s for valgrind's reports: %s", folder,
                     strerror(errno));
    }
    for (size_t i = 0; i < COUNT_OF(valgrind_command); i++) {
        LIST_ADD(lasting, &launch->arguments, valgrind_command[i]);
    }
    LIST_ADD(lasting, &launch->arguments, arena_format(lasting, "--suppressions=%s", suppressions));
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

/* The flavour that a host is given so that it can find lost memory, if it has no other way. */
static uint32_t lent_sanitizer(const struct settings *settings, uint32_t flavour) {
    if (!(flavour & FLAVOUR_WRAPS_CALLS)) {
        return 0;
    }
    return settings->valgrind || flavour_has_own_heap(flavour) ? 0 : 1U << SANITIZER_LEAK;
}

static uint32_t leak_flags(const struct settings *settings, uint32_t flavour) {
    bool is_built_in =
        flavour_has(flavour, SANITIZER_ADDRESS) || flavour_has(flavour, SANITIZER_LEAK);
    uint32_t asked = settings->leaks ? RUN_CHECK_LEAKS | RUN_CHECK_DESCRIPTORS : 0;
    return (is_built_in ? RUN_CHECK_LEAKS : 0) |
           (flavour & FLAVOUR_WRAPS_CALLS ? RUN_WRAPS_CALLS | asked : 0);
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
    uint32_t lent = lent_sanitizer(settings, flavour);
    overrule_options(&launch, kind->command, lent, settings->leaks);
    preload_libraries(&launch, kind, lent, settings->valgrind);
    if (flavour & FLAVOUR_EXECUTABLE_STACK) {
        extend_variable(&launch, LOADER_OPTIONS_VARIABLE, LOADER_EXECUTABLE_STACK, "");
    }
    launch.run_flags |= leak_flags(settings, flavour);
    launch.run_flags |= kind->command || kind->preloaded.count > 0 ? RUN_HOLDS_USERS_CODE : 0;
    if (settings->valgrind && !flavour_has_own_heap(flavour)) {
        use_valgrind(&launch, tmp_root(settings));
    } else if (settings->valgrind) {
        events_notify(TINE_NOTICE_WARNING, "",
                      "valgrind cannot run suites that were built with ASan, LSan or TSan; their "
                      "sanitizer checks them instead");
    }
    if (!settings->valgrind && !settings->gdb) {
        launch.run_flags |= flavour & (FLAVOUR_SANITIZERS | FLAVOUR_WRAPS_CALLS) ? 0 : RUN_IS_PLAIN;
        launch.run_flags |= settings->isolation == ISOLATE_CASE ? RUN_MAY_REWIND : 0;
    }
    add_program(&launch, kind->command);
    LIST_ADD(lasting, &launch.arguments, NULL);
    LIST_ADD(lasting, &launch.environment, NULL);
    return launch;
}
