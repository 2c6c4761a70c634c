/* What the readers of the build systems share. */
#ifndef HARNESS_DECLARED_LISTING_H
#define HARNESS_DECLARED_LISTING_H

#include "harness/declared/declared.h"

#include <jansson.h>

void ctest_read(struct declared_tests *out, const char *folder, bool is_asked);
void meson_read(struct declared_tests *out, const char *folder);

/* Returns false if the folder has no Makefile of Automake's. */
bool automake_read(struct declared_tests *out, const char *folder, bool with_folders_below);

/* What the command prints, as JSON. After NULL, `out` has the problem. */
json_t *listing_ask(struct declared_tests *out, const char *const *words);

/* Lasting copies. What is no string gives NULL, or is left out; a string alone is a list of one. */
const char *listing_string(const json_t *value);
string_list listing_strings(const json_t *values);

/* Adds a test with no properties yet. */
struct declared_test *listing_add(struct declared_tests *out, const char *name, string_list words,
                                  const char *folder);

/* It must fail, but not by what Meson and Automake call an error: status 99, or broken TAP. */
void listing_expect_failure(struct declared_test *test, const char *reason);

/* Finds the test's program, once its folder and variables are known. */
void listing_find_program(struct declared_test *test);

#endif
