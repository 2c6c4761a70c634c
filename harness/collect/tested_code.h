/* The sources, other than those of tests, whose functions lie in suites and their libraries. */
#ifndef HARNESS_COLLECT_TESTED_CODE_H
#define HARNESS_COLLECT_TESTED_CODE_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"

struct tested_code {
    string_list sources; /* real paths */
    struct map seen;     /* those, and the binaries that have been read */
};

/* `binary` is the suite's own file, or one that is loaded with it. */
void tested_code_add(struct tested_code *code, const struct settings *settings,
                     const struct module *suite, const char *binary);

#endif
