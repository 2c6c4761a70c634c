/* The functions and macros that a source defines, and what each calls. The text is read as it
 * stands, once in a run; all of this lasts. */
#ifndef HARNESS_COLLECT_ROUTINES_H
#define HARNESS_COLLECT_ROUTINES_H

#include "harness/harness.h"
#include "runtime/support/ctext.h"
#include "runtime/support/map.h"

struct call {
    const char *name;
    struct tine_place place;
    const char *arguments; /* the text from the opening parenthesis on */
    bool is_conditional;   /* under an undecided #if inside its routine */
    bool is_secured;       /* where `assert` works, whatever the compiler is told */
};

struct routine {
    const char *name; /* "TEST" for each TEST */
    struct tine_place place;
    struct span text; /* all that follows its name */
    bool is_macro;
    bool is_static;      /* or inline */
    bool is_conditional; /* under an #if that the platform does not decide */
    bool is_member;      /* of a class; or a template */
    bool has_attribute;
    bool has_parameters;
    bool returns_value;
    bool pastes_test_name;
    bool is_list; /* a macro of calls with nothing between them but commas or semicolons */
    bool only_asserts;
    bool has_preconditions; /* it asserts before it calls anything, and at no other time */
    bool has_result;        /* after those, it assigns or returns a value */
    bool has_effect;        /* it calls, assigns, branches or leaves */
    LIST(struct call) calls;
    struct routine *namesake; /* the next in its file */
};

struct routines {
    LIST(struct routine *) all;
    struct map by_name;
};

/* Both take an absolute path. A file that cannot be read is empty. */
const char *routines_text(const char *path);
const struct routines *routines_of(const char *path);

/* The first of that name, or NULL. It spares most files that lack the name the parsing. */
const struct routine *routine_find(const char *path, const char *name);

/* Its first call of that name that stands under no undecided #if, or NULL. */
const struct call *routine_sure_call(const struct routine *routine, const char *name);

/* As CHECK_EQ, mu_assert and the file helpers.c are. */
bool routines_is_named_for_checks(const char *name);

/* As the preprocessor's # would give them. */
const char *call_arguments(const struct call *call);

#endif
