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
    bool of_branches;   /* the text counts those, in the place of lines */
};

/* Reports on the sources in `measured`, a real path. gcovr's warnings go to the file `log`. */
const char *gcovr_report(const struct gathering *gathering, const char *measured,
                         const struct reports *reports, const char *log);

#endif
