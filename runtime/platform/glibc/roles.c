#include "runtime/platform/roles.h"

#include "runtime/support/text.h"

enum role role_of(const struct link_map *object) {
    const char *name = basename(object_path(object));
    if (!*name /* the host */ ||
        TEXT_MATCHES_ANY(text_starts_with, name, "libtine.so", "libtine-")) {
        return ROLE_TINE;
    }
    if (TEXT_MATCHES_ANY(text_starts_with, name, "libc.so", "ld-linux", "linux-vdso", "libgcc_s.so",
                         "libunwind.so", "libasan.so", "liblsan.so", "libtsan.so", "libubsan.so",
                         "libclang_rt.", "vgpreload_")) {
        return ROLE_SYSTEM;
    }
    return TEXT_MATCHES_ANY(text_starts_with, name, "libstdc++.so", "libc++") ? ROLE_CXX
                                                                              : ROLE_USERS;
}
