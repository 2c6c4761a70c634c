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
    bool pastes_names; /* so any of them may be used */
};

struct source_text {
    const char *file; /* as the compiler was given it */
    const char *path; /* absolute */
    const char *text; /* NULL if it is not to be found; it lasts for the reading */
};

typedef LIST(struct source_text) source_list;

struct source_text outline_read(struct reading *reading, const char *file);

/* All that were compiled into the file, and are to be found. It needs no debug info. */
source_list outline_read_units(struct reading *reading);

/* A quick look, which spares most texts the outline. */
bool outline_may_find_static(const char *text);

void outline_add(struct outline *outline, struct arena *arena, const char *file, const char *text);

/* The outline of one source; empty if it is not to be found. */
struct outline outline_of(struct reading *reading, const char *file);

#endif
