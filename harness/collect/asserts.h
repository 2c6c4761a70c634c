/* Whether the `assert`s of a test were compiled. One that was leaves its text in the binary, unless
 * the compiler has proved it. */
#ifndef HARNESS_COLLECT_ASSERTS_H
#define HARNESS_COLLECT_ASSERTS_H

#include "harness/collect/reading.h"

#define LIBC_ASSERT "__assert_fail"

struct test_source {
    const char *path; /* absolute */
    bool can_fail;    /* its binary shows some way to */
};

/* A quick look, for a file that has only TESTs: whether a part may have been compiled under NDEBUG.
 */
bool asserts_may_be_off(const struct reading *reading);

/* Whether gcc's debug info tells of asserts, though all of them were proved. */
bool asserts_are_described(const struct reading *reading);

/* Refuses the module if those that the source's functions come to are off. Returns whether there
 * are any. */
bool asserts_require(struct reading *reading, struct test_source source);

#endif
