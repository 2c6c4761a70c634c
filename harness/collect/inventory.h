/* The sources, headers and binaries of the project, which is searched once in a run. All paths
 * are absolute. */
#ifndef HARNESS_COLLECT_INVENTORY_H
#define HARNESS_COLLECT_INVENTORY_H

#include "harness/settings/settings.h"

struct inventory {
    string_list sources;
    string_list headers;
    string_list objects;
    string_list archives;
    string_list libraries; /* shared, and so suites too */
    string_list programs;  /* as any file may be that has no ending */
};

const struct inventory *inventory_of(const struct settings *settings);

/* The search follows no link, so this adds the objects that lie by a binary that one leads to. */
void inventory_add_folders_above(const struct settings *settings, const char *binary);

/* The sources or headers of that name. */
string_list inventory_named(const struct settings *settings, const char *name);

/* The files of that name that may be programs or shared objects. */
string_list inventory_programs_named(const struct settings *settings, const char *name);

struct inclusions {
    string_list sure;
    LIST(string_list) unsure; /* for each #include under an #if, or that fits several, what fits */
};

/* The project's headers that a file includes itself. */
const struct inclusions *inventory_inclusions(const struct settings *settings,
                                              const char *includer);

/* Each build of a project generates its own copy of some sources. */
bool inventory_is_of_other_build(const char *path, const char *binary);

#endif
