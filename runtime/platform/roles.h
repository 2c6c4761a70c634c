/* Whose code a loaded object holds, going by its name. */
#ifndef RUNTIME_PLATFORM_ROLES_H
#define RUNTIME_PLATFORM_ROLES_H

#include "runtime/platform/objects.h"

enum role {
    ROLE_USERS,
    ROLE_TINE,
    ROLE_SYSTEM, /* libc and the checkers, whose own calls are their own affair */
    ROLE_CXX     /* it defines `new`, and allocates and does I/O for users' code */
};

enum role role_of(const struct link_map *object);

#endif
