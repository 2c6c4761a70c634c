/* What a source says of its tests, for the things that a compiler leaves no trace of. The text is
 * read as it stands, with no preprocessing. */
#ifndef HARNESS_COLLECT_OUTLINE_H
#define HARNESS_COLLECT_OUTLINE_H

#include "harness/collect/reading.h"

/* A name that starts as a plain test's does. */
struct mention {
    const char *name;
    bool is_used;                /* other than by being declared */
    struct tine_place as_static; /* where it is a static function of no parameters; else NOWHERE */
    bool is_conditional;         /* that definition is under an #if */
};

/* It adds up over several sources. Zeroed, it is empty. */
struct outline {
    LIST(struct mention *) mentions;
    struct map mentions_by_name;
    bool defines_main;
    bool includes_assert;
    bool pastes_names;              /* so any of them may be used */
    struct tine_place libc_assert;  /* the first that is under no #if; its line is 0 without one */
    struct tine_place other_assert; /* likewise for ASSERT, EXPECT and their kin */
};

/* The text of a source, named as the compiler was given it; NULL if it is not to be found. */
const char *outline_source_text(struct reading *reading, const char *file);

/* A quick look, which spares most texts the outline. */
bool outline_may_find_static(const char *text);

void outline_add(struct outline *outline, struct arena *arena, const char *file, const char *text);

/* The outline of one source; empty if it is not to be found. */
struct outline outline_of(struct reading *reading, const char *file);

#endif
