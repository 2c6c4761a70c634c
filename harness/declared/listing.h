/* What the readers of the two build systems share. */
#ifndef HARNESS_DECLARED_LISTING_H
#define HARNESS_DECLARED_LISTING_H

#include "harness/declared/declared.h"

#include <jansson.h>

void ctest_read(struct declared_tests *out, const char *folder);
void meson_read(struct declared_tests *out, const char *folder);

/* What the command prints, as JSON. After NULL, `out` has the problem. */
json_t *listing_ask(struct declared_tests *out, const char *const *words);

/* Lasting copies. What is no string gives NULL, or is left out; a string alone is a list of one. */
const char *listing_string(const json_t *value);
string_list listing_strings(const json_t *values);

/* Adds a test with no properties yet. */
struct declared_test *listing_add(struct declared_tests *out, const json_t *name,
                                  const json_t *words, const char *folder);

/* Finds the test's program, once its folder and variables are known. */
void listing_find_program(struct declared_test *test);

#endif
