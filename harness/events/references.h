/* The runner's part in --update-refs. Cases only make drafts; these decide which take effect. */
#ifndef HARNESS_EVENTS_REFERENCES_H
#define HARNESS_EVENTS_REFERENCES_H

#include "harness/harness.h"

/* Notes what the case wants of each reference, if it has passed. Returns the result as reports are
 * to see it: with a TINE_UPDATED_REF only for a file that it is to change. */
struct tine_result references_note(const struct tine_result *result);

/* Writes each file on which the cases agree, and gives an error for each of the others. */
void references_write(void (*notify)(const struct tine_notice *notice));

#endif
