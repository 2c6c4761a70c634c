/* Output that Tine hands to a test as a `char *` may hold NULs, as when a program prints a whole
 * buffer. An assertion on it must not stop at the first. */
#ifndef RUNTIME_ASSERT_PRINTED_H
#define RUNTIME_ASSERT_PRINTED_H

#include "runtime/support/ctext.h"

/* It is remembered until the scope ends. */
void printed_note(struct span output);

/* The size of the output that starts at `text`, if that holds a NUL; else 0. */
size_t printed_size_with_nuls(const char *text);

#endif
