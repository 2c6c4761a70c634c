/* The sources of a binary that its tests are written in, as far as they are at hand. */
#ifndef HARNESS_COLLECT_TEST_SOURCES_H
#define HARNESS_COLLECT_TEST_SOURCES_H

#include "harness/collect/outline.h"

/* Follows the reading of all tests. Statics that are named as tests count too. */
source_list test_sources_of(struct reading *reading);

/* For a program that runs as one case. */
source_list test_sources_of_program(struct reading *reading);

#endif
