#include "harness/harness.h"

#include "runtime/platform/process.h"
#include "runtime/support/self.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static struct arena run_arena;
struct arena *const lasting = &run_arena;

void harness_complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    self_complain("runner", format, arguments);
    va_end(arguments);
}

void harness_exit(enum tine_exit status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    self_complain("runner", format, arguments);
    va_end(arguments);
    exit((int)status);
}

const char *harness_installed(const char *relative) {
    static const char *prefix;
    prefix = prefix ? prefix : process_installation(lasting);
    if (!prefix) {
        harness_exit(TINE_EXIT_INTERNAL,
                     "cannot learn where Tine is installed: %s; is /proc mounted?",
                     strerror(errno));
    }
    return arena_format(lasting, "%s/%s", prefix, relative);
}

string_list string_split(const char *text, const char *separators) {
    string_list parts = {0};
    while (*(text += strspn(text, separators))) {
        size_t size = strcspn(text, separators);
        LIST_ADD(lasting, &parts, arena_copy(lasting, text, size));
        text += size;
    }
    return parts;
}
