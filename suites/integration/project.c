/* A project's folder, environment and files. */
#include "suites/integration/project.h"

#include "runtime/support/files.h"
#include "runtime/support/text.h"
#include "suites/integration/emulation.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static struct arena arena;

/* Prefixes of the variables that programs do not inherit. */
static const char *const withheld[] = {
    "GITHUB_",  "TINE_",   "LD_PRELOAD=", "NO_COLOR=",  "FORCE_COLOR=",
    "COLUMNS=", "MFLAGS=", "MAKEFLAGS=",  "MAKELEVEL=",
};

const char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&arena, format, arguments);
    va_end(arguments);
    return text;
}

/* `name` in the folder two above that of `file`. */
static const char *two_folders_up(const char *file, const char *name) {
    char real[PATH_MAX];
    if (!realpath(file, real)) {
        FAIL("cannot find %s: %s", file, strerror(errno));
    }
    return formatted("%s/%s", dirname(dirname(dirname(real))), name);
}

const char *built_path(const char *name) {
    Dl_info suite;
    if (!dladdr(&arena, &suite)) {
        FAIL("cannot find this suite's file");
    }
    return two_folders_up(suite.dli_fname, name);
}

const char *checkout_path(const char *name) {
    return two_folders_up(
        tine_source_path(TINE_SITE(TINE_ASSERTS, "checkout_path", ""), "project.c"), name);
}

void project_setenv(struct project *project, const char *name, const char *value) {
    const char *prefix = formatted("%s=", name);
    size_t count = project->environment.count;
    char **old = project->environment.items;
    memset(&project->environment, 0, sizeof project->environment);
    for (size_t i = 0; i < count; i++) {
        if (!text_starts_with(old[i], prefix)) {
            LIST_ADD(&arena, &project->environment, old[i]);
        }
    }
    if (value) {
        LIST_ADD(&arena, &project->environment, arena_format(&arena, "%s%s", prefix, value));
    }
}

static void prepend_folder(struct project *project, const char *name, const char *folder) {
    const char *rest = getenv(name);
    project_setenv(project, name, rest ? formatted("%s:%s", folder, rest) : folder);
}

static bool is_withheld(const char *variable) {
    for (size_t i = 0; i < COUNT_OF(withheld); i++) {
        if (text_starts_with(variable, withheld[i])) {
            return true;
        }
    }
    return false;
}

struct project *project_new(void) {
    char *home = arena_format(&arena, "%s/XXXXXX", tine_tmp_path());
    if (!mkdtemp(home)) {
        FAIL("cannot make %s: %s", home, strerror(errno));
    }
    struct project *project = ARENA_NEW(&arena, struct project);
    project->folder = formatted("%s/project", home);
    project->tmp = formatted("%s/tmp", home);
    project->deadline = is_emulated() ? 300 : 30;
    if (folder_make(project->folder) < 0 || folder_make(project->tmp) < 0) {
        FAIL("cannot make folders in %s: %s", home, strerror(errno));
    }

    for (char **variable = environ; *variable; variable++) {
        if (!is_withheld(*variable)) {
            LIST_ADD(&arena, &project->environment, *variable);
        }
    }
    project_setenv(project, "TMPDIR", project->tmp);
    prepend_folder(project, "PATH", built_path("bin"));
    prepend_folder(project, "PKG_CONFIG_PATH", built_path("lib/pkgconfig"));
    return project;
}

FIXTURE(struct project *, project, function) {
    return project_new();
}

struct project *project_copy(const struct project *original) {
    struct project *copy = project_new();
    copy->deadline = original->deadline;
    copy->environment = original->environment;
    project_setenv(copy, "TMPDIR", copy->tmp);

    /* Other cases may be at work in the original's cache. */
    ASSERT_STATUS(RUN(original, "find", ".", "-mindepth", "1", "-maxdepth", "1", "!", "-name",
                      ".tine_cache", "-exec", "cp", "-a", "-t", copy->folder, "{}", "+"),
                  0);
    return copy;
}

const char *project_path(const struct project *project, const char *name) {
    return name[0] == '/' ? name : formatted("%s/%s", project->folder, name);
}

void project_write_bytes(const struct project *project, const char *name, const void *bytes,
                         size_t size) {
    if (file_replace(project_path(project, name), bytes, size) < 0) {
        FAIL("cannot write %s: %s", name, strerror(errno));
    }
}

void project_write(const struct project *project, const char *name, const char *text) {
    project_write_bytes(project, name, text, strlen(text));
}

void project_write_script(const struct project *project, const char *name, const char *commands) {
    project_write(project, name, formatted("#!/bin/sh\n%s\n", commands));
    ASSERT_STATUS(RUN(project, "chmod", "+x", name), 0);
}

const char *project_read(const struct project *project, const char *name) {
    return tine_read_bytes(project_path(project, name), &(size_t){0});
}

bool project_has(const struct project *project, const char *name) {
    return access(project_path(project, name), F_OK) == 0;
}

static const char *package_flags(const char *kind, const char *packages) {
    return *packages ? formatted("$(pkg-config %s %s)", kind, packages) : "";
}

const struct run *project_compile(const struct project *project, struct build build) {
    const char *compiler = build.compiler ? build.compiler : "cc";
    const char *packages = build.packages ? build.packages : "tine";
    const char *dot = strrchr(build.output, '.');
    int stem = (int)(dot ? (size_t)(dot - build.output) : strlen(build.output));
    const char *source =
        formatted("%.*s.%s", stem, build.output, strstr(compiler, "++") ? "cpp" : "c");
    project_write(project, source, build.source);

    const char *script =
        formatted("%s -shared -fPIC -g %s \"$1\" -o \"$2\" %s %s", compiler,
                  package_flags("--cflags", packages), build.flags ? build.flags : "",
                  package_flags("--libs", packages));
    return RUN(project, "sh", "-c", script, "sh", source, build.output);
}

const struct run *project_shell(const struct project *project, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *script = arena_vformat(&arena, format, arguments);
    va_end(arguments);
    return RUN(project, "sh", "-c", script);
}

void skip_unless_rewinding(void) {
#ifdef __x86_64__
    if (prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0, 0, 0) != 0) {
        SKIP("rewinding needs syscall user dispatch, which this kernel lacks or forbids");
    }
#else
    SKIP("only x86-64 rewinds");
#endif
}

void skip_if_sanitized(const char *why) {
#ifdef __SANITIZE_ADDRESS__
    SKIP("Tine is built with ASan: %s", why);
#endif
    (void)why;
}
