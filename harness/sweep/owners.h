/* Whose code a frame is. A test and its library often share one binary, so the sources decide. */
#ifndef HARNESS_SWEEP_OWNERS_H
#define HARNESS_SWEEP_OWNERS_H

#include "harness/collect/model.h"
#include "harness/sweep/log.h"

enum owner {
    OWNER_SYSTEM,    /* the C or C++ library, or a sanitizer, which work for their caller */
    OWNER_FRAMEWORK, /* another test framework */
    OWNER_TEST,
    OWNER_LIBRARY /* the code under test */
};

enum owner owner_of(const struct tine_frame *frame, const struct test *test, const char *folder);

/* Whether a function of the test's, by its name, stands in for an allocator or another of libc's.
 */
bool owner_passes_calls_on(const struct tine_frame *frame);

/* The test itself if its source is known. Otherwise a copy, with the file that the log shows. */
const struct test *owners_locate(const struct test *test, struct sweep_log *log,
                                 const char *folder);

#endif
