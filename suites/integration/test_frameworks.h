/* What the tests of other frameworks' programs share. */
#ifndef SUITES_INTEGRATION_TEST_FRAMEWORKS_H
#define SUITES_INTEGRATION_TEST_FRAMEWORKS_H

#include "suites/integration/project.h"

#include <string.h>

#define LIBC_HEADERS                                                                       \
    "#include <assert.h>\n#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>\n" \
    "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"  \
    "#include <unistd.h>\n"

/* As SOURCE, with nothing of Tine's. */
#define PLAIN_SOURCE(...) LIBC_HEADERS #__VA_ARGS__ "\n"
#define CMOCKA_SOURCE(...) LIBC_HEADERS "#include <cmocka.h>\n" #__VA_ARGS__ "\n"

/* Builds an executable from a source that lies out of the runner's way. */
static inline void build_executable(const struct project *project, const char *name,
                                    const char *source, const char *flags) {
    const char *file = formatted(".sources/%s.c", name);
    project_write(project, file, source);
    ASSERT_STATUS(project_shell(project, "mkdir -p $(dirname %s) && cc -g %s -o %s %s", name, file,
                                name, flags),
                  0);
}

#endif
