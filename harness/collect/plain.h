/* Plain test_* functions: collects those that can run, and lets none of the others pass unnoticed.
 */
#ifndef HARNESS_COLLECT_PLAIN_H
#define HARNESS_COLLECT_PLAIN_H

#include "harness/collect/reading.h"
#include "harness/collect/symbol_names.h"

#define PLAIN_PREFIX "test_"
#define NOT_TESTS_HINT "if it is a helper, add its name to not_tests in tine.ini"

/* Whether not_tests lists the name. */
bool plain_is_helper(const struct settings *settings, const char *name);

/* Returns false unless the symbol is named as a plain test is. */
bool plain_name_read(struct function_name *name, struct reading *reading, const char *symbol);

/* Follows the reading of TEST records. */
void plain_tests_read(struct reading *reading);

#endif
