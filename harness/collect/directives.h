/* What a source tells the preprocessor, read without one. */
#ifndef HARNESS_COLLECT_DIRECTIVES_H
#define HARNESS_COLLECT_DIRECTIVES_H

#include "harness/harness.h"

enum {
    LARGEST_SOURCE = 256 << 20
};

struct include {
    const char *name;
    bool is_conditional; /* under an #if, other than its file's guard */
};

struct directives {
    LIST(struct include) includes; /* but for the system's, and those for other platforms */
    bool includes_tine;
    bool includes_assert;
    bool defines_ndebug;
    bool defines_check;
    bool may_raise_tally;
    bool heeds_flags; /* it has a condition that a -D might turn */
};

/* The file is read once in a run. */
const struct directives *directives_of(const char *path);

/* Whether the directive whose word is at `word`, in the file's text, is its include guard. */
bool directive_is_guard(const char *path, const char *text, const char *word);

/* Whether the text starts with a name like those of Tine's assertions. */
bool directive_names_check(const char *text);

#endif
