/* Tells a `main` that runs tests of its own from one that is part of the code under test. */
#ifndef HARNESS_COLLECT_MAINS_H
#define HARNESS_COLLECT_MAINS_H

#include "harness/collect/reading.h"

/* Makes a case of a `main` that drives tests with no framework. Returns false if the file is
 * refused, since its framework has no adapter. Follows programs_read(). */
bool mains_read(struct reading *reading);

/* After plain_tests_read(): a test_* function that `main` has forgotten may rely on it for its
 * set-up and its verdict, so it is neither run nor dropped in silence. */
void mains_refuse_uncalled(struct reading *reading);

/* As test_ring.c and ring_test.c are. */
bool mains_is_named_for_tests(const char *file);

#endif
