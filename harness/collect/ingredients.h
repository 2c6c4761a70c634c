/* The files that an ELF file was compiled from, as far as it tells: by its debug info, by Tine's
 * records, and by the bare names in its symbol table or, if it is stripped, by what it exports. */
#ifndef HARNESS_COLLECT_INGREDIENTS_H
#define HARNESS_COLLECT_INGREDIENTS_H

#include "harness/collect/records.h"
#include "harness/settings/settings.h"

/* The compiler links this source of its own into every file. */
#define STARTUP_UNIT "crtstuff.c"

struct ingredients {
    const char *binary;
    string_list paths;   /* absolute, in the project */
    string_list doubted; /* those of them that may only share a name or functions with its own */
    string_list guesses; /* further files that it may have; none until build/guesses.c is asked */
    bool lacks_names;    /* of its sources, so it may have others */
    bool is_placed;      /* it tells where it was compiled */
    struct move move;    /* from there to here */
    bool defines_ndebug; /* one of them does */
    bool defines_check;
    bool includes_assert;
};

/* A file that cannot be read has none. */
struct ingredients ingredients_of(const struct settings *settings, const char *binary);

/* One who has the file open anyway spares ingredients_of() opening it again. */
void ingredients_note(const struct settings *settings, const char *binary,
                      const struct elf_file *file, struct Dwarf *debug_info,
                      const record_list *records);

/* When it was last modified. */
int64_t ingredient_time(const char *source);

/* Adds the source and the project's headers that it includes, but none that is there already. */
void ingredients_add_included(string_list *paths, const struct settings *settings,
                              const char *source);

#endif
