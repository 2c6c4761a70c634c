/* Reads a report from the host into findings: those in its journal, and those that follow from how
 * its process ended. Anything short of a completion record and a clean end gives one that fails. */
#ifndef HARNESS_JUDGE_FINDINGS_H
#define HARNESS_JUDGE_FINDINGS_H

#include "harness/judge/details.h"
#include "harness/settings/settings.h"

struct report_context {
    const struct module *module; /* whose sources the places are in */
    const struct settings *settings;
    double timeout;
};

/* Whether the report is of a clean pass with nothing to tell. */
bool report_is_quiet(const struct report *report);

void findings_read(struct details *details, const struct report *report,
                   const struct report_context *context);

#endif
