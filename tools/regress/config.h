/* regression.json: the program to run, what it promises to write, and the inputs. */
#ifndef TOOLS_REGRESS_CONFIG_H
#define TOOLS_REGRESS_CONFIG_H

#include "runtime/support/map.h"
#include "tools/regress/events/events.h"
#include "tools/regress/rule.h"

enum entry_kind {
    ENTRY_TRACK,      /* no known answer: compared with an earlier run */
    ENTRY_SINGLE_HIT, /* one event, with known labels */
    ENTRY_NO_HIT,     /* no event at all */
};

struct entry {
    const char *name; /* unique, and fit to be a folder's name */
    const char *file; /* as typed */
    enum entry_kind kind;
    struct labels expected;
};

struct config {
    json_t *document;
    const char *folder; /* absolute; relative paths start here, and so does the command */

    string_list command;
    string_list outputs;
    const char *stdout_output; /* the output that receives stdout, or NULL */
    const char *event_output;  /* the output that holds the events, or NULL */
    struct event_format events;
    struct map rules; /* of the outputs that have one under "compare" */
    double timeout;

    const char *archive;  /* where runs are kept */
    const char *baseline; /* the run that the regression suite compares tracks with, or NULL */

    LIST(struct entry) entries;
    struct map entries_by_name;
};

/* Returns a problem. Dispose of the config either way. */
const char *config_load(struct arena *arena, struct config *config, const char *path);

/* The same for the copy in an archive, whose paths lead nowhere. A problem is left in `fields`. */
void config_parse(struct config *config, const struct fields *fields);

void config_dispose(struct config *config);

/* NULL if there is none. */
const struct entry *config_entry(const struct config *config, const char *name);

/* Fills in {input}, {name} and {stem}, and {output_dir} unless that is NULL. */
const char *config_expand(struct arena *arena, const struct config *config,
                          const struct entry *entry, const char *output_dir, const char *text);

/* Whether the text can be (part of) the name of a folder. */
bool config_is_plain_name(const char *text);
#define PLAIN_NAME_RULE "at most 100 bytes of UTF-8, with no '/', control character or leading '.'"

#endif
