#include "plugins/report/revision.h"

#include "runtime/platform/subprocess.h"

#include <stdio.h>
#include <string.h>

static void read_status(struct revision *revision, char *rest) {
    for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
        if (sscanf(line, "# branch.oid %127[0-9a-f]", revision->commit) != 1 && *line != '#') {
            revision->is_dirty = true;
        }
    }
}

struct revision revision_find(const char *folder) {
    struct revision revision = {0};
    const char *const command[] = {
        "git",
        "--no-optional-locks",
        "-C",
        folder,
        "status",
        "--porcelain=v2",
        "--branch",
        "--no-ahead-behind",
        "--untracked-files=no",
        NULL,
    };
    struct buffer status = {0};
    if (subprocess_ask(&status, command)) {
        read_status(&revision, buffer_string(&status));
    }
    buffer_dispose(&status);
    return revision;
}
