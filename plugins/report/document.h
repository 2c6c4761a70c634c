/* A report file that is gathered during the run and replaced in one step at its end. Functions
 * return 0 or `run->fail(...)`, as hooks do. */
#ifndef PLUGINS_REPORT_DOCUMENT_H
#define PLUGINS_REPORT_DOCUMENT_H

#include "plugins/report/spool.h"

#include <tine/plugin.h>

struct document {
    const char *option; /* the one that names the file */
    struct buffer head; /* written last, since it may hold totals */
    struct spool body;
    struct buffer tail;
    bool is_sent; /* to a pipe or the like, which cannot be replaced */
};

/* Refuses a run in which the option names no file. */
int document_check(const struct document *document, const struct tine_run *run);

/* Call after adding to the body, to keep memory bounded. */
int document_settle(struct document *document, const struct tine_run *run);

/* Writes the file, and empties the head and tail; the body stays, to be added to and saved again.
 * --collect-only leaves the last report in place. */
int document_save(struct document *document, const struct tine_run *run);

#endif
