#include "runtime/platform/macros.h"

#include "runtime/support/text.h"

bool macro_is_of_this_system(const char *name) {
    return TEXT_MATCHES_ANY(text_starts_with, name, "__linux", "__unix", "__GNUC__");
}

bool macro_is_of_other_system(const char *name) {
    return TEXT_MATCHES_ANY(text_starts_with, name, "_WIN32", "_WIN64", "_MSC_VER", "__MINGW",
                            "__CYGWIN__", "__APPLE__", "__FreeBSD__", "__OpenBSD__", "__NetBSD__",
                            "__sun", "_AIX", "__EMSCRIPTEN__");
}
