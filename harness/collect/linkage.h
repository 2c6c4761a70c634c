/* The files that are loaded along with a suite, found as the dynamic linker would find them. */
#ifndef HARNESS_COLLECT_LINKAGE_H
#define HARNESS_COLLECT_LINKAGE_H

#include "harness/binary/elf.h"
#include "harness/collect/model.h"

struct linkage {
    string_list own;    /* the paths of libraries on a run path or LD_LIBRARY_PATH */
    string_list system; /* the names of those that are left to the system */
};

/* `command` may be NULL. */
struct linkage linkage_of_file(const struct elf_file *file, const char *path,
                               const struct command *command);

/* The same for a suite and its providers, which count among `own` too. */
struct linkage linkage_of(const struct module *suite);

/* Whether the host has a library of this name already; what that needs is not looked into. */
bool linkage_is_in_host(const char *name);

/* Whether the library at that path is one of Tine's own. */
bool linkage_is_tines(const char *path);

/* Where the system keeps its libraries. */
const char *linkage_system_folder(void);

/* The same for a program or a shared object that a suite starts or loads. */
struct linkage linkage_of_companion(const struct module *suite, const char *path);

#endif
