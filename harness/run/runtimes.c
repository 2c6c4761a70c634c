#include "harness/run/runtimes.h"

#include "harness/collect/flavour.h"
#include "harness/paths.h"
#include "harness/settings/settings.h"
#include "runtime/platform/subprocess.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    FIRST_CLANG_WITH_LOADABLE_TSAN = 16
};

/* The first line that it prints; "" if there is no such compiler. */
static const char *ask(const char *compiler, const char *question) {
    struct buffer answer = {0};
    bool has_answered = subprocess_ask(&answer, (const char *const[]){compiler, question, NULL});
    const char *text = has_answered ? buffer_string(&answer) : "";
    const char *line = arena_copy(lasting, text, strcspn(text, "\n"));
    buffer_dispose(&answer);
    return line;
}

static const char *ask_for_file(const char *compiler, const char *file) {
    const char *path = ask(compiler, arena_format(lasting, "-print-file-name=%s", file));
    return *path == '/' ? path : NULL;
}

static const char *ask_clang_for_file(int version, const char *file) {
    if (version == 0) {
        return ask_for_file("clang", file);
    }
    const char *path = ask_for_file(arena_format(lasting, "clang-%d", version), file);
    string_list configured = settings_words("cc");
    const char *others[] = {configured.count ? configured.items[0] : "cc", getenv("CC"), "clang"};
    for (size_t i = 0; !path && i < COUNT_OF(others); i++) {
        if (others[i] && strtol(ask(others[i], "-dumpversion"), NULL, 10) == version) {
            path = ask_for_file(others[i], file);
        }
    }
    return path;
}

/* A runtime's name holds the processor's, unless its folder's does. */
static const char *clang_runtime(int version, const char *name) {
    struct utsname system;
    const char *machine = uname(&system) == 0 ? system.machine : "";
    const char *path =
        ask_clang_for_file(version, arena_format(lasting, "libclang_rt.%s-%s.so", name, machine));
    return path ? path
                : ask_clang_for_file(version, arena_format(lasting, "libclang_rt.%s.so", name));
}

/* Each of clang's holds UBSan too, and that for ASan holds LSan. NULL where only gcc's can serve.
 */
static const char *name_in_clang(uint32_t flavour) {
    if (flavour_has(flavour, SANITIZER_THREAD)) {
        return flavour_clang_version(flavour) >= FIRST_CLANG_WITH_LOADABLE_TSAN ? "tsan" : NULL;
    }
    if (flavour_has(flavour, SANITIZER_ADDRESS)) {
        return "asan";
    }
    return flavour_has(flavour, SANITIZER_LEAK) ? NULL : "ubsan_standalone";
}

static const char *first_linked_runtime(uint32_t flavour) {
    const char *linked = NULL;
    for (enum sanitizer i = 0; !linked && i < SANITIZER_COUNT; i++) {
        linked = flavour_runtime(flavour, i);
    }
    return linked;
}

static const char *add_gcc_runtimes(string_list *libraries, uint32_t flavour) {
    for (enum sanitizer i = 0; i < SANITIZER_COUNT; i++) {
        if (!flavour_has(flavour, i)) {
            continue;
        }
        const char *file = arena_format(lasting, "lib%s.so", sanitizer_name(i));
        const char *runtime = flavour_runtime(flavour, i);
        runtime = runtime ? runtime : ask_for_file("gcc", file);
        if (!runtime && i == SANITIZER_LEAK) {
            return "finding lost memory takes gcc's liblsan.so, which was not found; install gcc "
                   "with it (liblsan0 on Debian and Ubuntu, liblsan on Fedora), or use --valgrind";
        }
        if (!runtime) {
            return arena_format(lasting,
                                "it needs a sanitizer's runtime, and gcc knows of no %s; install "
                                "that, or link the suite with clang's -shared-libsan",
                                file);
        }
        LIST_ADD(lasting, libraries, runtime);
    }
    return NULL;
}

/* None of clang's runtimes can stand beside one of gcc's, which then serve for clang's code. */
static const char *add_runtimes(string_list *libraries, uint32_t flavour) {
    int version = flavour_clang_version(flavour);
    const char *linked = first_linked_runtime(flavour);
    if (linked && strstr(linked, "libclang_rt.")) {
        const char *path = strchr(linked, '/') ? NULL : ask_clang_for_file(version, linked);
        LIST_ADD(lasting, libraries, path ? path : linked);
        return NULL;
    }
    const char *name = linked ? NULL : name_in_clang(flavour);
    const char *path = name ? clang_runtime(version, name) : NULL;
    if (path) {
        LIST_ADD(lasting, libraries, path);
        return NULL;
    }
    if (name && version > 0) {
        return arena_format(lasting,
                            "it needs the sanitizer runtime of clang %d, which built it; install "
                            "that compiler with compiler-rt (on Debian, clang-%d and "
                            "libclang-rt-%d-dev), and have it in PATH or in CC",
                            version, version, version);
    }
    return add_gcc_runtimes(libraries, flavour);
}

/* A compiler that is newer than the system's keeps its own beside its runtimes. */
static const char *cxx_library_for(const char *runtime) {
    static const char name[] = "libstdc++.so.6";
    const char *beside = *runtime == '/' ? path_absolute(path_parent(runtime), name) : NULL;
    return beside && access(beside, R_OK) == 0 ? beside : name;
}

const char *runtimes_find(string_list *libraries, uint32_t flavour) {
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
    const char *problem = flavour & FLAVOUR_SANITIZERS ? add_runtimes(libraries, flavour) : NULL;
    /* ASan looks for the real __cxa_throw only once, at its start. */
    if (!problem && flavour_has(flavour, SANITIZER_ADDRESS)) {
        const char *cxx_library = cxx_library_for(libraries->items[0]);
        LIST_ADD(lasting, libraries, cxx_library);
    }
    return problem;
}
