/* Libraries whose functions take the place of a suite's own. */
#ifndef HARNESS_COLLECT_STAND_INS_H
#define HARNESS_COLLECT_STAND_INS_H

#include "harness/collect/reading.h"

typedef bool symbol_filter(const char *symbol, const void *context);

/* Has the library loaded with the module, and told where that defines the symbols which it needs.
 */
void stand_in_add(struct reading *reading, const char *path, symbol_filter *is_needed,
                  const void *context);

#endif
