/* A test that does not expect a call to fail is allowed to stumble. The library is not. */
#ifndef HARNESS_SWEEP_BLAME_H
#define HARNESS_SWEEP_BLAME_H

#include "harness/judge/details.h"
#include "harness/sweep/trials.h"

enum blame {
    BLAME_TEST,
    BLAME_EITHER, /* the library tripped over a null pointer that the test may have given it */
    BLAME_LIBRARY
};

/* Judges a trial's failures, and drops those that are the test's. `backtrace` is that of the call
 * that failed. */
enum blame blame_trial(struct details *details, const struct sweep_scope *scope,
                       const char *backtrace);

#endif
