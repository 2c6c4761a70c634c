#include "harness/collect/project.h"

#include "harness/collect/routines.h"
#include "harness/paths.h"
#include "runtime/support/text.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Where each kind of build folder notes what it was configured from. */
static const struct configuration {
    const char *file;
    const char *before;
    const char *after;
} configurations[] = {
    {"CMakeCache.txt", "\nCMAKE_HOME_DIRECTORY:INTERNAL=", "\n"},
    {"meson-info/meson-info.json", "\"source\": \"", "\""},
    {"config.status", "\nsrcdir='", "'"},
};

string_list project_build_files(void) {
    static const char *names[] = {
        "Makefile",    "makefile",    "GNUmakefile",  "CMakeLists.txt",
        "meson.build", "build.ninja", "configure.ac", "Makefile.am",
        "BUILD.bazel", "SConstruct",  "build.zig",    "xmake.lua",
    };
    return (string_list){names, COUNT_OF(names)};
}

bool folder_has_build_file(const char *folder) {
    string_list names = project_build_files();
    for (size_t i = 0; i < names.count; i++) {
        if (folder_has(folder, names.items[i])) {
            return true;
        }
    }
    return false;
}

bool folder_is_build(const char *folder) {
    for (size_t i = 0; i < COUNT_OF(configurations); i++) {
        if (folder_has(folder, configurations[i].file)) {
            return true;
        }
    }
    return false;
}

/* NULL if it is no build folder, or its sources are gone. */
static const char *configured_from(const char *folder) {
    for (size_t i = 0; i < COUNT_OF(configurations); i++) {
        const struct configuration *kind = &configurations[i];
        const char *at = strstr(routines_text(path_absolute(folder, kind->file)), kind->before);
        if (at) {
            at += strlen(kind->before);
            const char *source =
                path_absolute(folder, arena_copy(lasting, at, strcspn(at, kind->after)));
            return folder_has_build_file(source) ? source : NULL;
        }
    }
    return NULL;
}

/* A Makefile in the home folder or in /tmp is not that of all which lies below. */
static bool is_common_ground(const char *folder) {
    const char *home = getenv("HOME");
    struct stat status;
    return (home && path_is_within(home, folder)) ||
           (stat(folder, &status) == 0 && status.st_mode & S_ISVTX);
}

static bool is_top(const char *folder) {
    return text_equal(folder, "/") || folder_has(folder, ".git") ||
           is_common_ground(path_parent(folder));
}

/* Each folder above that has a build file belongs to it, as far as the top of a checkout. Without
 * a tine.ini to say that a project starts here, the first need not be the next. */
static const char *find_project(const struct settings *settings) {
    const char *project = settings->root;
    bool may_skip = !settings->config_path && !folder_has_build_file(project);
    for (const char *folder = project; !is_top(folder);) {
        folder = path_parent(folder);
        if (folder_has_build_file(folder)) {
            project = folder;
            may_skip = false;
        } else if (!may_skip) {
            break;
        }
    }
    const char *sources = folder_has(project, "CMakeLists.txt") ? NULL : configured_from(project);
    return sources && !path_is_within(sources, project) ? sources : project;
}

const char *project_folder(const struct settings *settings) {
    static const char *project;
    if (!project) {
        project = find_project(settings);
    }
    return project;
}

bool project_holds(const struct settings *settings, const char *path) {
    const char *project = project_folder(settings);
    return path_is_within(path, settings->root) ||
           (project != settings->root && path_is_within(path, project));
}
