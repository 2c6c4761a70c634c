/* A teardown that cases share belongs to none of them, since which is the last depends on the
 * selection. Its failure is an error of its own. */
#ifndef HARNESS_JUDGE_TEARDOWN_H
#define HARNESS_JUDGE_TEARDOWN_H

#include "harness/judge/details.h"

/* Takes out what a program did after the case was over. Returns that if it holds a failure, and
 * otherwise NULL. It is valid for as long as `details` is. */
struct details *teardown_split_off(struct details *details);

/* All that a case's report would tell of details that hold a failure, with a summary as its first
 * line. `command` runs the case with that id again. */
const char *teardown_describe(const struct details *details, const char *command, const char *id);

#endif
