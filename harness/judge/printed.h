/* Some frameworks only print why a test has failed. Their adapters say how to pick that out. */
#ifndef HARNESS_JUDGE_PRINTED_H
#define HARNESS_JUDGE_PRINTED_H

#include "harness/harness.h"

/* Gives the finding the text that is the group of `message`, and the file and line that are the two
 * groups of `place`, as far as the output holds them. Either pattern may be "". */
void printed_pick(struct tine_finding *finding, struct arena *arena, const char *message,
                  const char *place, struct tine_text output);

#endif
