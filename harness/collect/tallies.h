/* A tally is a variable in which tests note their failures, as `failures++` does. */
#ifndef HARNESS_COLLECT_TALLIES_H
#define HARNESS_COLLECT_TALLIES_H

#include "harness/collect/routines.h"

/* Quick looks, which spare most sources the parsing. A local variable needs no judge but its
 * function, so only a declaration outside all functions counts. */
bool tallies_may_be_raised_in(const char *text);
bool tallies_may_be_declared_in(const char *text);

/* The names of those that a check adds to or sets. */
string_list tallies_of_check(const struct routine *check);

/* The same for a test. It may set any variable to prepare its input, so only adding counts. */
string_list tallies_of_test(const struct routine *test);

/* Whether the text does more with it than to declare, change or print it. */
bool tally_is_read(const char *tally, struct span text);

/* Whether a file's text declares it so that no other source can read it. */
bool tally_is_static(const char *tally, const char *text);

#endif
