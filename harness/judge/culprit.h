/* The line of users' code at which a sanitizer found something. */
#ifndef HARNESS_JUDGE_CULPRIT_H
#define HARNESS_JUDGE_CULPRIT_H

#include "harness/judge/findings.h"

/* Makes it the finding's place, and puts it in the summary, if the report's stacks have one. */
void culprit_name(struct tine_finding *finding, struct arena *arena,
                  const struct report_context *context);

#endif
