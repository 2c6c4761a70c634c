#include "plugins/report/machine.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *machine_name(void) {
    static char host[HOST_NAME_MAX + 1];
    const char *given = getenv("TINE_MACHINE");
    if (given && *given) {
        return given;
    }
    return gethostname(host, sizeof host - 1) == 0 ? host : "unknown";
}

struct revision machine_revision(const char *root) {
    const char *given = getenv("TINE_COMMIT");
    if (!given || !*given) {
        return revision_find(root);
    }
    struct revision revision = {0};
    snprintf(revision.commit, sizeof revision.commit, "%s", given);
    return revision;
}

const char *machine_run_name(void) {
    static const char *const variables[] = {"TINE_RUN",           "GITHUB_RUN_ID",
                                            "CI_PIPELINE_ID",     "BUILDKITE_BUILD_ID",
                                            "SLURM_ARRAY_JOB_ID", NULL};
    for (const char *const *variable = variables; *variable; variable++) {
        const char *name = getenv(*variable);
        if (name && *name) {
            return name;
        }
    }
    return "";
}
