/* The variables of a Makefile that Automake has generated, read without running make. */
#ifndef HARNESS_DECLARED_MAKEFILE_H
#define HARNESS_DECLARED_MAKEFILE_H

#include "harness/harness.h"
#include "runtime/support/map.h"

struct makefile {
    const char *folder;
    struct map variables;
    string_list exported;   /* names */
    const char *own_check;  /* the target by which the project adds to `make check`, or NULL */
    int conditions;         /* GNU make's, around the line that is being read */
    const char *unreadable; /* the latest reference that only make could expand, or NULL */
    size_t references;      /* expanded for the latest value */
};

/* Returns false if the folder has no such file. */
bool makefile_read(struct makefile *out, const char *folder);

/* What the variable expands to, without spaces around it. "" if it is not set. */
const char *makefile_value(struct makefile *makefile, const char *name);
string_list makefile_words(struct makefile *makefile, const char *name);

#endif
