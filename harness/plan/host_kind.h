/* What a suite asks of the process that it is loaded into. Equal kinds are one object. */
#ifndef HARNESS_PLAN_HOST_KIND_H
#define HARNESS_PLAN_HOST_KIND_H

#include "harness/collect/model.h"

struct host_kind {
    size_t index; /* among all kinds */
    uint32_t flavour;
    string_list preloaded;         /* users' files that come before libc */
    const struct command *command; /* of an executable that is its own host; else NULL */
};

/* For a module with its providers. With NULL, the plain kind. */
const struct host_kind *host_kind_of(const struct module *module);

#endif
