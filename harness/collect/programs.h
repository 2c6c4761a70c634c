/* Programs: suites that have a `main` of their own, and a framework that an adapter knows. */
#ifndef HARNESS_COLLECT_PROGRAMS_H
#define HARNESS_COLLECT_PROGRAMS_H

#include "harness/collect/reading.h"

/* Finds the file's `main`, and the adapter whose framework its symbols show. */
void programs_recognise(struct reading *reading);

/* Gives it that adapter, and sees whether it is a program. */
void programs_read(struct reading *reading);

/* Once its other tests are known: a file that has none, and uses a framework, was meant as a
 * program. A framework's tests that no main can start are not dropped in silence. */
void programs_read_last(struct reading *reading);

#endif
