#ifndef HARNESS_CACHE_FINGERPRINT_H
#define HARNESS_CACHE_FINGERPRINT_H

#include "harness/collect/collect.h"

/* A number, never 0, for all that the verdicts of a suite's `cases` are known to depend on: its
 * file, providers and libraries, the rows of its PARAMS_FROM tables, and the options that judge. */
uint64_t fingerprint_of(const struct module *suite, const struct tine_case *const *cases,
                        size_t count);

/* The contents of their files, providers and own libraries alone. */
uint64_t fingerprint_of_binaries(const module_list *suites);

/* Whether the suite's files are still those that its fingerprint was taken of. */
bool fingerprint_holds(const struct module *suite);

#endif
