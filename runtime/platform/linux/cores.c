#include "runtime/platform/cores.h"

#include "runtime/support/files.h"
#include "runtime/support/text.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    LONGEST_FILE = 1 << 20
};

static long cores_allowed(void) {
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) < 0) {
        return sysconf(_SC_NPROCESSORS_ONLN);
    }
    return CPU_COUNT(&set);
}

/* A file that cannot be read adds nothing, which comes to no quota. */
static void add_file(struct buffer *text, const char *folder, const char *name) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX) {
        (void)file_read(text, path, LONGEST_FILE);
    }
}

/* Version 2 of cgroups has the quota and its period in one file, and version 1 in two. */
static long cores_of_group(const char *folder, bool is_version_2) {
    struct buffer text = {0};
    if (is_version_2) {
        add_file(&text, folder, "cpu.max");
    } else {
        add_file(&text, folder, "cpu.cfs_quota_us");
        add_file(&text, folder, "cpu.cfs_period_us");
    }
    char *rest = NULL;
    long quota = strtol(buffer_string(&text), &rest, 10);
    long period = strtol(rest, NULL, 10);
    buffer_dispose(&text);
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : LONG_MAX;
}

/* Each group above ours limits it too. A container may see its own group alone, at the top. */
static long cores_along(const char *root, const char *group, bool is_version_2) {
    struct buffer folder = {0};
    buffer_format(&folder, "%s/sys/fs/cgroup%s", root, is_version_2 ? "" : "/cpu");
    long cores = cores_of_group(buffer_string(&folder), is_version_2);
    for (size_t size; *group == '/' && (size = strcspn(group + 1, "/")) > 0; group += size + 1) {
        buffer_add(&folder, group, size + 1);
        long limit = cores_of_group(buffer_string(&folder), is_version_2);
        cores = MIN(cores, limit);
    }
    buffer_dispose(&folder);
    return cores;
}

static bool controls_cpu(char *controllers) {
    const char *name = NULL;
    do {
        name = strsep(&controllers, ",");
    } while (name && !text_equal(name, "cpu"));
    return name != NULL;
}

/* Each line is NUMBER:CONTROLLERS:GROUP. That of version 2 names no controllers. */
long cores_in_quota(const char *root) {
    struct buffer lines = {0};
    add_file(&lines, root, "proc/self/cgroup");
    long cores = LONG_MAX;
    char *rest = buffer_string(&lines);
    for (char *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        bool is_version_2 = line && !*controllers;
        if (is_version_2 || (line && controls_cpu(controllers))) {
            long limit = cores_along(root, line, is_version_2);
            cores = MIN(cores, limit);
        }
    }
    buffer_dispose(&lines);
    return cores;
}

int cores_usable(void) {
    long allowed = cores_allowed();
    long quota = cores_in_quota("");
    return (int)MAX(MIN(allowed, quota), 1);
}
