/* Tests may leave a check to the end of their program, in a destructor. It can judge a case only if
 * that case has loaded the file for itself. */
#ifndef HARNESS_COLLECT_DESTRUCTORS_H
#define HARNESS_COLLECT_DESTRUCTORS_H

#include "harness/collect/reading.h"

/* Whether the sources of the file's tests have a destructor that can fail. It may err towards true.
 */
bool destructors_can_fail(struct reading *reading);

#endif
