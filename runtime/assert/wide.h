#ifndef RUNTIME_ASSERT_WIDE_H
#define RUNTIME_ASSERT_WIDE_H

#include "runtime/assert/operand.h"

/* Makes a text of UTF-16 or UTF-32 into one of UTF-8, which lasts until the scope ends. Texts that
 * differ still do, even if they are malformed. Any other operand is left as it is. */
void wide_narrow(struct operand *operand);

#endif
