/* The calls of gcovr. Each returns NULL, or what went wrong. */
#ifndef PLUGINS_COVERAGE_GCOVR_H
#define PLUGINS_COVERAGE_GCOVR_H

#include "plugins/coverage/gather.h"

/* Where each report goes; NULL if it is not wanted. */
struct reports {
    const char *text;
    const char *html; /* the index page, beside which go those of the sources */
    const char *xml;
    const char *totals; /* in JSON */
    const char *trace;  /* every line, in JSON */
    bool of_branches;   /* the text counts those, in the place of lines */
};

/* gcovr's warnings go to the file `log`. */
const char *gcovr_report(const struct gathering *gathering, const struct reports *reports,
                         const char *log);

/* Keeps the sources that gcovr.cfg does not exclude, named as a report would name them. It uses up
 * the trace of a report. */
const char *gcovr_filter(string_list *sources, const struct gathering *gathering, const char *trace,
                         const char *log);

#endif
