#include "harness/run/launch.h"

#include "harness/collect/flavour.h"
#include "harness/events/events.h"
#include "harness/run/tmp.h"
#include "runtime/protocol/messages.h"
#include "runtime/support/text.h"

#include "runtime/support/subprocess.h"
#include <errno.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    SANITIZERS_WITH_OWN_HEAP = 1 << SANITIZER_ADDRESS | 1 << SANITIZER_THREAD | 1 << SANITIZER_LEAK
};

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

static void set_variable(struct launch *launch, const char *name, const char *value) {
    const char *prefix = arena_format(lasting, "%s=", name);
    const char *assignment = arena_format(lasting, "%s%s", prefix, value);
    for (size_t i = 0; i < launch->environment.count; i++) {
        if (text_starts_with(launch->environment.items[i], prefix)) {
            LIST_ADD(lasting, &launch->undoings, launch->environment.items[i]);
            launch->environment.items[i] = assignment;
            return;
        }
    }
    LIST_ADD(lasting, &launch->undoings, name);
    LIST_ADD(lasting, &launch->environment, assignment);
}

/* The host's own defaults come before the user's options; what a verdict rests on comes after. */
static void overrule_options(struct launch *launch) {
    for (size_t i = 0; i < COUNT_OF(option_variables); i++) {
        const char *given = getenv(option_variables[i]);
        if (given) {
            set_variable(launch, option_variables[i],
                         arena_format(lasting, "%s:%s", given, SANITIZER_FIXED_OPTIONS));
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

static void use_sanitizers(struct launch *launch, uint32_t flavour) {
    if (flavour_has(flavour, SANITIZER_ADDRESS) || flavour_has(flavour, SANITIZER_LEAK)) {
        launch->run_flags |= RUN_CHECK_LEAKS;
    }
    /* Tine may itself have been built with sanitizers. */
    flavour |= flavour_of_file(harness_installed(host_program));
    struct buffer preload = {0};
    launch->problem = add_runtimes(&preload, flavour);
    /* ASan looks for the real __cxa_throw only once, at its start. */
    if (flavour_has(flavour, SANITIZER_ADDRESS)) {
        buffer_add_string(&preload, "libstdc++.so.6:");
    }
    const char *given = getenv("LD_PRELOAD");
    buffer_add_string(&preload, given ? given : "");
    set_variable(launch, "LD_PRELOAD", buffer_string(&preload));
    buffer_dispose(&preload);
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

static void use_valgrind(struct launch *launch, const char *folder, uint32_t flavour) {
    if (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) {
        harness_exit(TINE_EXIT_INTERNAL, "cannot make %s for valgrind's reports: %s", folder,
                     strerror(errno));
    }
    for (size_t i = 0; i < COUNT_OF(valgrind_command); i++) {
        LIST_ADD(lasting, &launch->arguments, valgrind_command[i]);
    }
    launch->valgrind_log = arena_format(lasting, "%s/valgrind-%x.log", folder, flavour);
    LIST_ADD(lasting, &launch->arguments, valgrind_log_option(launch->valgrind_log));
    launch->run_flags |= RUN_VALGRIND;
}

struct launch launch_for(const struct settings *settings, uint32_t flavour) {
    struct launch launch = {.valgrind_log = ""};
    for (char **variable = environ; *variable; variable++) {
        LIST_ADD(lasting, &launch.environment, *variable);
    }
    overrule_options(&launch);
    if (flavour != 0) {
        use_sanitizers(&launch, flavour);
    }
    if (settings->valgrind && !(flavour & SANITIZERS_WITH_OWN_HEAP)) {
        use_valgrind(&launch, tmp_root(settings), flavour);
    } else if (settings->valgrind) {
        events_notify(TINE_NOTICE_WARNING, "",
                      "valgrind cannot run suites that were built with ASan, LSan or TSan; their "
                      "sanitizer checks them instead");
    }
    if (!settings->valgrind && !settings->gdb) {
        launch.run_flags |= flavour == 0 ? RUN_IS_PLAIN : 0;
        launch.run_flags |= settings->isolation == ISOLATE_CASE ? RUN_MAY_REWIND : 0;
    }
    LIST_ADD(lasting, &launch.arguments, harness_installed(host_program));
    LIST_ADD(lasting, &launch.arguments, NULL);
    LIST_ADD(lasting, &launch.environment, NULL);
    return launch;
}
