/* One file on its way to becoming a module. */
#ifndef HARNESS_COLLECT_READING_H
#define HARNESS_COLLECT_READING_H

#include "harness/collect/adapters.h"
#include "harness/collect/linkage.h"
#include "harness/collect/records.h"
#include "harness/settings/settings.h"

/* An exported function. */
struct function {
    struct elf_symbol symbol;
    struct test *test; /* the TEST whose body it is, if any */
};

struct reading {
    const struct settings *settings;
    struct module *module;
    struct elf_file file;
    struct Dwarf *debug_info; /* NULL without it */
    struct arena scratch;     /* lasts for this reading */
    record_list records;
    LIST(struct function) functions;
    struct map functions_by_name;
    LIST(struct elf_symbol) imports;
    struct map bodies_by_name;      /* the functions of TESTs, by the names of those */
    struct map plain_tests_by_name; /* and the first of each name whose function is numbered */
    struct map kept_paths;
    bool has_groups;
    struct linkage linkage;
    const struct adapter *adapter; /* of the framework that it uses, or NULL */
    bool runs_tests;               /* of that framework */
    bool adds_tests;
    bool is_driven;                   /* its `main` runs tests, with a framework or without */
    bool has_own_driver;              /* that calls its plain test_* functions */
    struct map relocated;             /* see reading_refers_to() */
    LIST(struct declaration) statics; /* that would be plain tests if they were exported */
    const char *untyped_test;         /* a plain test that has no debug info, or NULL */
    LIST(struct buffer) source_texts;
    struct map ingredients_by_name; /* see outline.c */
};

/* Reads a file. Whatever is wrong with it is in the module's notices. */
struct module *module_read(const struct settings *settings, const char *path);

/* The same for a file that users know by another, also absolute: the source that it is built from.
 */
struct module *module_read_as(const struct settings *settings, const char *path, const char *name);

/* The same for an executable or a script. Unless it `may_be_split`, it is not looked into. */
struct module *module_read_executable(const struct settings *settings, const char *name,
                                      const struct command *command, bool may_be_split);

/* Looks further into a file that has turned out to run as one case. */
void module_read_whole_program(const struct settings *settings, struct module *module);

/* Visits what it imports, its functions but for TESTs, and its static and hidden symbols. */
void reading_visit_symbols(struct reading *reading, elf_symbol_visitor *visit, void *context);

/* The record's origin, with paths that last. */
struct origin reading_origin(struct reading *reading, const struct record *record);

/* A lasting copy of a path, made once. */
const char *reading_keep_path(struct reading *reading, const char *path);

/* Adds a test to the module, or an error if it has one of that name. `function` is the one that
 * holds the body of a TEST; NULL for any other test. */
void reading_add_test(struct reading *reading, const struct test *test, struct function *function);

/* Whether a relocation names the symbol, as one does wherever an exported function is called or
 * pointed to, unless the compiler or the linker has bound that use already. */
bool reading_refers_to(struct reading *reading, const char *symbol);

struct test *reading_find_test(const struct reading *reading, const char *name);

#endif
