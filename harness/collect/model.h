/* What collection finds. All of it lasts for the run. */
#ifndef HARNESS_COLLECT_MODEL_H
#define HARNESS_COLLECT_MODEL_H

#include "harness/binary/move.h"
#include "harness/command.h"
#include "runtime/protocol/messages.h"
#include "runtime/support/map.h"

#include <tine/define.h>

/* Where something was defined: `unit` is the file that was compiled, which may have included it. */
struct origin {
    struct tine_place place;
    const char *unit;
    uint32_t sequence;
};

struct type {
    const char *text;
    uint32_t size;
    uint32_t arithmetic;
};

struct declaration {
    const char *name;
    struct origin origin;
    struct type type;
};

struct fixture {
    struct declaration declared;
    struct module *module;
    uint64_t address;
    enum tine_scope scope;
    const char *arguments; /* as typed */
    marker_list markers;
};

struct row {
    const char *id;
    const char *text;
    uint64_t id_hash; /* of the id that PARAMS_FROM gave */
    marker_list markers;
};

struct row_mark {
    const char *id;
    struct tine_place place;
    marker_list markers;
};

struct table {
    struct declaration declared;
    struct module *module;
    uint64_t address; /* of its record */
    bool is_live;     /* PARAMS_FROM */
    bool is_listed;
    const char *skip_reason; /* then it has no rows */
    LIST(struct row) rows;
    LIST(struct row_mark) row_marks;
};

/* A case of a program, as its `main` listed it. */
struct listed_case {
    const struct series *series; /* NULL for any other test */
    size_t index;
    const char *function; /* for a debugger, or "" */
    double timeout;       /* 0 for none; below 0 for the default */
    bool has_own_timeout;
};

struct test {
    const char *name;
    const char *suffix; /* that its function has after the name; NULL for none */
    const char *groups; /* "Outer::Inner::", or "" */
    struct origin origin;
    struct module *suite;
    uint64_t address;
    bool is_plain;
    const char *arguments;           /* as typed */
    marker_list markers;             /* nearest first */
    LIST(struct row_mark) row_marks; /* for combinations of its tables' rows */
    const struct recipe *recipe;
    struct listed_case listed;
    const struct command *command; /* NULL unless it is a whole program */
};

struct own_symbol {
    const char *name;
    uint64_t address;
    uint64_t size;
    uint64_t room; /* of a function, with the padding after it; else 0 */
};

/* A library whose functions take the place of others, such as an adapter. */
struct stand_in {
    const char *path;
    LIST(struct own_symbol *) symbols; /* those that it needs, and the module defines itself */
};

/* A suite, a conftest or a plugin. */
struct module {
    const char *path;  /* absolute */
    const char *shown; /* from the current folder */
    uint64_t identity;
    ino_t inode;
    uint32_t flavour;           /* what it asks of its host; 0 for the plain one */
    string_list source_folders; /* where its relative source paths may start */
    struct move move;           /* what became of its absolute ones */

    const char *soname; /* or the file's name */
    string_list libraries;
    string_list variables; /* exported and writable */
    string_list preloaded; /* it, or libraries of its, that must come before libc; innermost last */

    const struct command *command; /* NULL unless it is an executable or a script */
    uint64_t main;                 /* 0 if it has none */
    bool is_main_a_test;           /* where the file has no others */
    bool is_main_doubted;          /* it runs beside other tests, but may be the code under test */
    bool has_framework;
    bool has_records;
    bool checks_at_exit;     /* so each case loads it for itself, and runs its destructors */
    struct program *program; /* NULL unless an adapter lists the tests of its `main` */
    const struct recipe *empty_recipe; /* for the cases of `main` and of commands */
    LIST(struct stand_in) stand_ins;

    struct tine_text debug_facts; /* the body of its STEP_DEBUG_INFO, if it needs one */
    string_list mocked;           /* the functions that it mocks, or that any suite under it does */

    LIST(struct test *) tests;
    LIST(struct test *) commands; /* whole programs, which join the tests once those are listed */
    size_t case_count;            /* whether or not they were asked for */
    LIST(struct fixture *) fixtures;
    struct map fixtures_by_name;
    LIST(struct table *) tables;
    struct map declarations;   /* by origin_key() */
    struct map tables_by_name; /* by origin_key() */

    struct module *outer; /* where fixtures are looked up next */
    unsigned depth;       /* how many are outside it */

    /* Held back until it is known to be more than a library that happens to lie there. */
    LIST(struct tine_notice) notices;
    bool is_broken;
};

/* One argument of a test or a fixture. */
struct use {
    enum argument_kind kind;
    uint32_t index; /* into the recipe's needs or tables, or an enum builtin */
};

typedef LIST(struct use) use_list;

struct need {
    const struct fixture *fixture;
    use_list arguments;
};

/* How to make a test's arguments. The tests of a source file with the same arguments share one. */
struct recipe {
    LIST(struct need) needs; /* each after those that it uses */
    LIST(struct table *) tables;
    use_list arguments;
    marker_list markers; /* that its fixtures pass on */
    unsigned builtins;   /* a bit for each enum builtin */
};

/* Cases of a program between which its `main` has nothing to do. */
struct series {
    const char *name;
    uint64_t number; /* from 1 */
    uint64_t fingerprint;
    size_t count;
    bool is_divisible;
    bool keeps_order;
};

struct program {
    const char *framework;
    LIST(struct series *) series;
    bool is_divisible;     /* among several runs of `main` at once */
    bool shows_assertions; /* its adapter hears of those that hold */
    bool shares_process;   /* so a case may lean on those before it */
};

struct test_case {
    struct tine_case public;
    const struct test *test;
    size_t ordinal; /* which combination of rows; the last table varies fastest */
};

static inline const struct test_case *case_from_public(const struct tine_case *public) {
    return (const struct test_case *)public;
}

static inline bool case_shares_process(const struct tine_case *public) {
    const struct test *test = case_from_public(public)->test;
    return test->listed.series && test->suite->program->shares_process;
}

/* Whether a host loads it. Otherwise it is only ever started, as a whole. */
static inline bool module_is_loaded(const struct module *module) {
    return !module->command || module->program || module->has_records;
}

/* How many cases, from the first on, must stay together since they share a process; at least 1. */
size_t cases_that_go_together(const struct tine_case *const *cases, size_t count);

/* The row that a combination takes from table number `table` of the recipe. */
size_t recipe_row(const struct recipe *recipe, size_t ordinal, size_t table);

void markers_append(marker_list *list, const marker_list *more);

const char *scope_name(enum tine_scope scope);

/* By file, line and sequence. */
int origin_compare(const struct origin *left, const struct origin *right);

/* The key of a name that is private to a compiled file. */
const char *origin_key(struct arena *arena, const char *unit, const char *name);

/* Adds a collection error, or a warning, at a place in the module; the file may be "". */
PRINTF_LIKE(3, 4)
void module_error(struct module *module, struct tine_place place, const char *format, ...);
PRINTF_LIKE(3, 4)
void module_warn(struct module *module, struct tine_place place, const char *format, ...);

#define NOWHERE ((struct tine_place){"", 0})

/* "file:line" */
const char *place_text(struct tine_place place);

#endif
