#ifndef PLUGINS_REPORT_MACHINE_H
#define PLUGINS_REPORT_MACHINE_H

#include "plugins/report/revision.h"

/* $TINE_MACHINE, or else the host name. */
const char *machine_name(void);

/* The commit that is checked out there: TINE_COMMIT, or else what git says. */
struct revision machine_revision(const char *root);

/* What all the shards of one run are told: $TINE_RUN, or the number of a CI pipeline; or "". */
const char *machine_run_name(void);

#endif
