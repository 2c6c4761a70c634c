/* What is gathered during the run and shown after it. */
#ifndef PLUGINS_TERMINAL_SECTIONS_H
#define PLUGINS_TERMINAL_SECTIONS_H

#include "plugins/terminal/failures.h"
#include "plugins/terminal/screen.h"
#include "plugins/terminal/warnings.h"
#include "runtime/support/arena.h"

/* In the order in which they are shown. */
enum section {
    SECTION_ERRORS,
    SECTION_FAILURES,
    SECTION_FLAKY,
    SECTION_WARNINGS,
    SECTION_PASSES,
    SECTION_REFERENCES,
    SECTION_MEASUREMENTS,
    SECTION_DURATIONS,
    SECTION_INFORMATION,
    SECTION_COUNT
};

struct duration {
    const char *id;
    double seconds;
    double elapsed;
};

struct sections {
    const struct style *style;
    struct spool details[SECTION_COUNT];
    struct spool short_lines[TINE_OUTCOME_COUNT];
    bool lists[TINE_OUTCOME_COUNT]; /* which outcomes -r asks for */
    bool shows_passing_output;
    size_t most_durations; /* 0 without --durations */
    LIST(struct duration) durations;
    struct failures failures[SECTION_FLAKY + 1];
    struct warnings warnings;
    struct arena arena;
    int error; /* the errno of a spool that failed */
};

/* Returns 0, or `run->fail(...)` for a wrong option. */
int sections_open(struct sections *sections, const struct style *style, struct tine_run *run);
void sections_add_result(struct sections *sections, const struct tine_run *run,
                         const struct tine_result *result);
void sections_add_notice(struct sections *sections, const struct tine_notice *notice);

/* Shows one section, unless it is empty, and empties it. */
void sections_show(struct sections *sections, struct screen *screen, enum section section);

/* Shows what is left, ending with the short summary, and frees everything. */
void sections_close(struct sections *sections, struct screen *screen);

#endif
