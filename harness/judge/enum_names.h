/* The runtime knows an enum's value only as a number. Its name is found here, after a failure, so
 * that an assertion costs the compiler nothing for it. */
#ifndef HARNESS_JUDGE_ENUM_NAMES_H
#define HARNESS_JUDGE_ENUM_NAMES_H

#include "harness/judge/details.h"

/* Rewrites the text of a failed comparison of two integers, if either is of an enum. `frames` are
 * those of its entry in the journal. */
void enum_names_apply(struct tine_finding *finding, struct arena *arena, const char *frames,
                      const char *folder);

#endif
