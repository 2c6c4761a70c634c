#include "harness/paths.h"

#include "runtime/support/text.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const source_endings[] = {".c", ".cpp", ".cc", ".cxx"};

static size_t drop_last_part(const char *path, size_t size) {
    const char *slash = memrchr(path, '/', size);
    return slash ? (size_t)(slash - path) : 0;
}

const char *path_absolute(const char *folder, const char *path) {
    const char *start = path[0] == '/' ? "" : folder;
    char *joined = arena_alloc(lasting, strlen(start) + sizeof "/" + strlen(path));
    stpcpy(stpcpy(stpcpy(joined, start), "/"), path);
    size_t size = 0;
    for (const char *part = joined; *part;) {
        part += strspn(part, "/");
        size_t length = strcspn(part, "/");
        if (length == 2 && text_starts_with(part, "..")) {
            size = drop_last_part(joined, size);
        } else if (length > 1 || (length == 1 && *part != '.')) {
            joined[size++] = '/';
            memmove(joined + size, part, length);
            size += length;
        }
        part += length;
    }
    joined[size] = '\0';
    return size > 0 ? joined : "/";
}

bool path_is_within(const char *path, const char *folder) {
    if (text_equal(folder, "/")) {
        return true;
    }
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (path[size] == '/' || path[size] == '\0');
}

size_t path_nearness(const char *left, const char *right) {
    size_t count = 0;
    for (; *left && *left == *right; left++, right++) {
        count += *left == '/';
    }
    return count;
}

size_t path_likeness(const char *left, const char *right) {
    const char *a = path_name(left) - 1;
    const char *b = path_name(right) - 1;
    size_t count = 0;
    while (a > left && b > right && *--a == *--b) {
        count += *a == '/';
    }
    return count;
}

const char *path_parent(const char *path) {
    size_t size = drop_last_part(path, strlen(path));
    return size > 0 ? arena_copy(lasting, path, size) : "/";
}

const char *path_typed(const char *folder, const char *path) {
    const char *absolute = path_absolute(folder, path);
    for (const char *way = absolute; !path_is_within(folder, way) && !path_is_within(way, folder);
         way = path_parent(way)) {
        char real[PATH_MAX];
        if (realpath(way, real) && path_is_within(folder, real)) {
            return path_absolute(real, path_relative(way, absolute));
        }
    }
    return absolute;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_relative(const char *folder, const char *path) {
    if (!path_is_within(path, folder)) {
        const char *rest = path_relative(path_parent(folder), path);
        return text_equal(rest, ".") ? ".." : arena_format(lasting, "../%s", rest);
    }
    const char *rest = path + strlen(folder);
    rest += *rest == '/';
    return *rest ? rest : ".";
}

const char *path_with_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path_name(path), '.');
    return arena_format(lasting, "%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path,
                        ending);
}

bool path_is_private(const char *name) {
    return *name == '.' || text_equal(name, "CMakeFiles") || text_equal(name, "meson-private");
}

bool path_is_source(const char *path) {
    for (size_t i = 0; i < COUNT_OF(source_endings); i++) {
        if (text_ends_with(path, source_endings[i])) {
            return true;
        }
    }
    return false;
}

bool path_is_cxx(const char *path) {
    return path_is_source(path) && !text_ends_with(path, ".c");
}

const char *path_source_beside(const char *path) {
    for (size_t i = 0; i < COUNT_OF(source_endings); i++) {
        const char *source = path_with_ending(path, source_endings[i]);
        if (access(source, F_OK) == 0) {
            return source;
        }
    }
    return path_with_ending(path, ".c");
}

bool folder_has(const char *folder, const char *name) {
    return access(path_absolute(folder, name), F_OK) == 0;
}

string_list path_matches(const char *folder, const char *pattern) {
    struct buffer escaped = {0};
    text_add_escaped(&escaped, folder, "*?[\\");
    string_list paths = {0};
    glob_t found = {0};
    int error = glob(path_absolute(arena_take(lasting, &escaped), pattern), 0, NULL, &found);
    for (size_t i = 0; !error && i < found.gl_pathc; i++) {
        LIST_ADD(lasting, &paths, path_absolute("/", found.gl_pathv[i]));
    }
    globfree(&found);
    return paths;
}
