/* The example with which each property last failed, as its code. */
#ifndef HARNESS_CACHE_EXAMPLES_H
#define HARNESS_CACHE_EXAMPLES_H

#include "harness/collect/model.h"
#include "harness/settings/settings.h"

/* NULL if there is none. It lasts for the run. */
const char *examples_recall(const struct settings *settings, const struct test_case *test);

/* NULL forgets it. A cache that cannot be written only loses its head start. */
void examples_remember(const struct settings *settings, const struct test_case *test,
                       const char *code);

#endif
